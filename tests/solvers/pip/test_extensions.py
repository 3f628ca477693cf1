"""Compiled extensions, from loopback copies of their hosts with the real paths and file names."""

from dataclasses import replace
from pathlib import Path

import pytest
from packaging.version import Version

from resolver.build import Build, Source
from resolver.matrix import extensions
from resolver.matrix.toolchain import make_arch_settings
from resolver.target import Gpu, Platform, Target
from resolver.versions import Capability

PLAIN = "cp311-cp311-linux_x86_64"
FLASH = "/github/Dao-AILab/flash-attention/releases/download"


@pytest.fixture
def hosts(index, monkeypatch):
    for name in ("github", "pyg", "openmmlab"):
        monkeypatch.setenv(f"ENVRESOLVE_{name.upper()}_URL", f"{index.url}/{name}")
    for build in ("2.9.1+cu128", "2.8.0+cu128", "2.6.0+cu124"):
        index.add_torch(build)
    for name in ("setuptools", "wheel", "packaging", "psutil", "ninja", "einops"):
        index.add(name, "1")
    for version in ("1.0.9", "2.7.4.post1", "2.8.3", "2.8.3.post1"):
        index.add_source("flash-attn", version, "torch", "einops", says="egg-info")
    for version, labels in {
        "2.8.3": ("torch2.8cxx11abiTRUE", "torch2.8cxx11abiFALSE", "torch2.6cxx11abiFALSE"),
        "2.7.4.post1": ("torch2.6cxx11abiTRUE", "torch2.6cxx11abiFALSE"),
    }.items():
        for label in labels:
            where = {"at": f"{FLASH}/v{version}", "page": "/unlisted", "wheel": {"says": version}}
            index.add("flash-attn", f"{version}+cu12{label}", "torch", "einops", tag=PLAIN, **where)
    return index


def pin(result, name):
    assert result.code == 0, result.out
    return next(each for each in result.json["packages"] if each["name"] == name)


@pytest.mark.parametrize(
    ("keys", "version"),
    [
        ({}, "2.8.3+cu12torch2.8cxx11abitrue"),
        ({"wheels": "pypi"}, "2.8.3+cu12torch2.8cxx11abitrue"),
        ({"torch": "2.6.0+cu124"}, "2.7.4.post1+cu12torch2.6cxx11abifalse"),
    ],
)
def test_flash_attn_gets_the_wheel_for_the_torch_and_its_abi(hosts, lock, keys, version):
    hosts.add_torch("2.8.0")
    found = pin(lock(packages=["flash-attn"], **keys), "flash-attn")
    assert (found["version"], found["installs_as"]) == (version, version.partition("+")[0])
    assert found["sha256"] == hosts.files[found["url"].removeprefix(hosts.url).replace("%2B", "+")].sha256
    assert f"flash-attn @ {found['url']} " in Path("requirements.txt").read_text()


def test_a_locked_wheel_stays_and_is_not_downloaded_again(hosts, lock):
    before = pin(lock(packages=["flash-attn"]), "flash-attn")
    hosts.log.clear()
    assert pin(lock(packages=["flash-attn", "psutil"]), "flash-attn") == before
    assert not hosts.whole_downloads()
    assert pin(lock("--offline", "--upgrade", packages=["flash-attn"]), "flash-attn") == before


def test_a_kept_extension_asks_its_host_about_no_newer_release(hosts, lock):
    lock(packages=["flash-attn"])
    hosts.add_source("flash-attn", "2.8.4", "torch", "einops", says="egg-info")
    assert "older-package" not in lock(packages=["flash-attn", "psutil"]).codes
    assert not any("2.8.4" in path for _, path, _ in hosts.log)


def test_a_host_is_not_asked_for_a_release_that_needs_another_torch(hosts, lock):
    hosts.add("vllm", "0.11.0", "torch==2.8.0")
    hosts.add("vllm", "99.0", "torch==9.0.0")
    result = lock(packages=["vllm"])
    assert "vllm 0.11.0 is locked, because 99.0 needs torch==9.0.0" in result.finding("older-package")
    assert not any(path.startswith("/github") for _, path, _ in hosts.log)


def test_a_range_prefers_the_torch_with_a_wheel(hosts, lock):
    result = lock(torch=">=2.6,<2.10", packages=["flash-attn"])
    assert result.pins["torch"] == "2.8.0+cu128"
    assert "no prebuilt wheel of flash-attn" in result.finding("held-back")


def test_with_no_wheel_it_is_compiled_for_the_target(hosts, lock):
    result = lock(torch="2.9.1", gpu=["A100", "H100"], packages=["flash-attn"])
    found = pin(result, "flash-attn")
    assert found["version"] == "2.8.3.post1"
    assert found["source"]["env"] == {"TORCH_CUDA_ARCH_LIST": "8.0;9.0", "FLASH_ATTENTION_FORCE_BUILD": "TRUE"}
    assert found["source"]["nvcc"]
    assert {"ninja", "setuptools"} <= set(result.pins)
    assert "no prebuilt wheel for torch 2.9.1+cu128" in result.finding("built-from-source")


@pytest.mark.slow
def test_a_host_that_is_down_changes_no_choice(hosts, lock, monkeypatch, closed_port):
    monkeypatch.setenv("ENVRESOLVE_GITHUB_URL", closed_port)
    result = lock(packages=["flash-attn"])
    assert result.code == 3
    assert "ENVRESOLVE_GITHUB_URL" in result.finding("index-failed")
    assert pin(lock(packages=["flash-attn"], compile=["flash-attn"]), "flash-attn")["source"]["against_torch"]


@pytest.mark.parametrize("asked", ["flash-attn", "flash-attn==2.8.3", "model"])
def test_flash_attn_2_is_refused_on_a_t4(hosts, lock, asked):
    hosts.add("model", "1", "flash-attn")
    result = lock(gpu=["T4", "H100"], packages=[asked])
    assert result.code == 1
    assert "compute capability 8.0 or later, and the target has T4" in result.out


@pytest.mark.slow
def test_pygs_wheels_come_from_the_page_of_the_build(hosts, lock):
    hosts.add_source("torch-scatter", "2.1.2", says="egg-info")
    for page, label in (("2.8.0+cu128", "pt28cu128"), ("2.8.0+cu126", "pt28cu126"), ("2.9.0+cu128", "pt29cu128")):
        for name, version in (("torch-scatter", "2.1.2"), ("pyg-lib", "0.5.0")):
            where = {"at": f"/pyg/torch-{page}", "page": f"/pyg/torch-{page}.html", "hashed": False}
            hosts.add(name, f"{version}+{label}", tag=PLAIN, **where)
    asked = ["torch-scatter==2.1.2", "pyg-lib"]
    result = lock(packages=asked)
    assert (result.pins["torch-scatter"], result.pins["pyg-lib"]) == ("2.1.2+pt28cu128", "0.5.0+pt28cu128")
    assert lock(torch="2.9.1", packages=asked).pins["torch-scatter"] == "2.1.2+pt29cu128"
    assert "pyg-lib has no prebuilt wheel" in lock(torch="2.6.0", packages=asked).finding("conflict")


def test_only_its_address_tells_mmcvs_build(hosts, lock):
    hosts.add_source("mmcv", "2.2.0", says="egg-info")
    for variant in ("cu121", "cu118"):
        hosts.add_torch(f"2.4.1+{variant}")
        folder = f"/openmmlab/mmcv/dist/{variant}/torch2.4.0"
        where = {"at": folder, "page": f"{folder}/index.html", "wheel": {"members": {"mmcv/cuda": variant}}}
        hosts.add("mmcv", "2.2.0", tag="cp311-cp311-manylinux1_x86_64", hashed=False, **where)
    for variant in ("cu121", "cu118"):
        assert f"/{variant}/" in pin(lock(torch=f"2.4.1+{variant}", packages=["mmcv"]), "mmcv")["url"]


def test_xformers_comes_from_the_builds_folder_or_else_pypi(hosts, lock):
    for version, torch in (("0.0.32.post2", "2.8.0"), ("0.0.33.post2", "2.9.1")):
        hosts.add("xformers", version, f"torch=={torch}")
    hosts.add("xformers", "0.0.32.post2", "torch==2.8.0", folder="cu128")
    assert pin(lock(packages=["xformers"]), "xformers")["url"].startswith(f"{hosts.url}/whl/cu128/xformers-0.0.32")
    assert pin(lock(torch="2.9.1", packages=["xformers"]), "xformers")["url"].startswith(f"{hosts.url}/files/")
    hosts.add_torch("2.9.1+cu130")
    assert "is built for CUDA 12" in lock(torch="2.9.1+cu130", packages=["xformers>=0.0.33"]).finding("conflict")


@pytest.mark.slow
def test_vllm_moves_torch_and_takes_its_other_cuda_from_its_releases(hosts, lock):
    hosts.add("vllm", "0.2.5", "torch>=2.1.1")
    hosts.add("vllm", "0.14.0", "torch==2.9.1")
    assert lock(torch="latest", packages=["vllm"]).pins == {"torch": "2.9.1+cu128", "vllm": "0.14.0"}
    hosts.add_torch("2.9.1+cu130")
    where = {"at": "/github/vllm-project/vllm/releases/download/v0.14.0", "page": "/unlisted"}
    hosts.add("vllm", "0.14.0+cu130", "torch==2.9.1", tag="cp38-abi3-manylinux_2_35_x86_64", **where)
    assert "glibc: 2.35" in lock(torch="2.9.1+cu130", packages=["vllm"]).finding("conflict")
    assert lock(torch="2.9.1+cu130", glibc="2.35", packages=["vllm"]).pins["vllm"] == "0.14.0+cu130"


def test_the_cuda_major_chooses_the_release_or_the_name(hosts, lock, run):
    for name, version in (("onnxruntime-gpu", "1.26.0"), ("onnxruntime-gpu", "1.32.0"), ("cupy-cuda12x", "14.0")):
        hosts.add(name, version)
    pins = lock(packages=["onnxruntime-gpu", "cupy"]).pins
    assert pins == {"torch": "2.8.0+cu128", "onnxruntime-gpu": "1.26.0", "cupy-cuda12x": "14.0"}
    assert run("lock", "spec.yaml", "--check").code == 0
    assert "is built for CUDA 13" in lock(packages=["onnxruntime-gpu>=1.27"]).finding("conflict")
    forced = lock(packages=["onnxruntime-gpu"], overrides=["onnxruntime-gpu>=1.27"])
    assert forced.pins["onnxruntime-gpu"] == "1.32.0"
    assert "`overrides` lets it in" in forced.finding("extension-mismatch")


@pytest.mark.slow
def test_a_wheel_by_address_must_fit_the_torch(hosts, lock):
    url = f"{hosts.url}{FLASH}/v2.8.3/flash_attn-2.8.3+cu12torch2.8cxx11abiFALSE-{PLAIN}.whl"
    assert "the other C++ ABI" in lock(packages=[url]).finding("conflict")
    assert lock(torch="<2.10", packages=[url.replace("FALSE", "TRUE")]).pins["torch"] == "2.8.0+cu128"


def test_two_cuda_majors_of_one_library_name_who_brought_each(index, lock):
    index.add_torch("2.8.0+cu128", "nvidia-cudnn-cu12")
    index.add("nvidia-cudnn-cu12", "9.10.2.21")
    index.add("nvidia-cudnn-cu13", "9.13")
    index.add("other", "1", "nvidia-cudnn-cu13")
    told = lock(packages=["other"]).finding("two-cudas")
    assert "torch 2.8.0+cu128 needs nvidia-cudnn-cu12\nother 1 needs nvidia-cudnn-cu13" in told


@pytest.mark.parametrize(
    ("variant", "archs", "gpu", "wanted"),
    [
        ("cu128", "sm_86 sm_90", "8.9", "8.9"),
        ("cu117", "sm_80 sm_86", "8.9", "8.6"),
        ("cu117", "sm_80 sm_86 compute_86", "9.0", "8.6+PTX"),
        ("cu128", "sm_100 sm_120", "12.0", "12.0"),
    ],
)
def test_the_compiler_is_given_only_architectures_that_it_knows(known, variant, archs, gpu, wanted):
    build = Build(Version("2.0.1"), variant, Platform.LINUX, Source.PYPI, (), tuple(archs.split()))
    target = Target(Platform.LINUX, (Gpu("card", capability=Capability.parse(gpu)),))
    assert make_arch_settings(build, target, known.matrix.hardware) == {"TORCH_CUDA_ARCH_LIST": wanted}
    assert make_arch_settings(replace(build, variant="cpu"), target, known.matrix.hardware) == {}


def test_the_data_names_only_its_own_hosts_and_extensions():
    known = extensions.load_extensions()
    rows = [row for extension in known.by_name.values() for row in extension.row.get("wheels", ())]
    assert {row["host"] for row in rows} == {*known.hosts, "pytorch"}
    assert known.aliases.keys() <= known.by_name.keys()


def test_the_release_for_this_torch_is_the_one_that_is_blamed(basic, lock):
    for version in ("0.0.36", "0.0.35", "0.0.35.dev1", "0.0.32.post2", "0.0.30"):
        basic.add("xformers", version, tag=PLAIN)
    told = lock(gpu="V100", packages=["xformers"]).finding("conflict")
    assert "0.0.32.post2, the newest for torch 2.8.0+cu128, needs a GPU of compute capability 7.5" in told


def test_a_floor_holds_where_conda_brings_the_extension(forge, lock):
    forge.add_for_python("flash-attn", "2.8.3", "pytorch")
    forge.add_for_python("model", "1", "flash-attn")
    result = lock(prefer="conda", gpu="T4", packages=["model"])
    assert result.code == 1
    assert "2.8.3, needed by model, needs a GPU of compute capability 8.0" in result.finding("extension-gpu")
    let_in = lock(prefer="conda", gpu="T4", packages=["model"], overrides=["flash-attn"])
    assert (let_in.pins["flash-attn"], let_in.codes) == ("2.8.3", ["extension-gpu"])
    assert lock(prefer="conda", packages=["model"]).codes == []


def test_condas_build_of_an_extension_is_held_to_its_own_label(forge, lock):
    forge.add_for_python("torch-sparse", "0.6", "pytorch", build="py311_torch_2.8.0_cu118")
    result = lock(prefer="conda", wheels="none", packages=["torch-sparse"])
    assert "is built for CUDA 11" in result.finding("extension-mismatch")


def test_pips_extension_is_held_to_the_cuda_of_condas_torch(forge, index, lock):
    for name in ("cupy-cuda12x", "cupy-cuda13x"):
        index.add(name, "14", tag=PLAIN)
    assert "is built for CUDA 13" in lock(prefer="conda", wheels="none", pip=["cupy-cuda13x"]).finding("conflict")
    assert "cupy-cuda12x" in lock(prefer="conda", pip=["cupy"]).pins
