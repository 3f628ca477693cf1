"""Locks of packages whose needs only the tables know. The wheels are hollow, under real names and versions."""

import subprocess
import sys
from pathlib import Path

import pytest
from environments import ANY, PYTHON, installed, installs_here

NEWER = "999.0"


def publish(index, name, *versions, requires=()):
    for version in versions:
        index.add(name, version, *requires)


def severities(result, code):
    return [each["severity"] for each in result.json["findings"] if each["code"] == code]


@pytest.fixture
def old_torch(index):
    index.add_torch("2.5.1+cu124")
    publish(index, "transformers", "5.18.0", "5.27.1")
    return index


def test_a_floor_on_torch_takes_an_older_release(old_torch, lock):
    result = lock(torch="2.5.1", packages=["transformers"])
    assert result.pins["transformers"] == "5.18.0"
    assert "5.27.1 needs torch>=2.6, not 2.5.1" in result.finding("older-package")


def test_the_floor_holds_for_a_dependency_too(old_torch, lock):
    old_torch.add("model", "1", "transformers")
    assert lock(torch="2.5.1", packages=["model"]).pins["transformers"] == "5.18.0"


def test_a_pin_below_its_floor_is_refused_with_a_torch_that_fits(old_torch, lock, run):
    refused = lock(torch="2.5.1", packages=["transformers==5.27.1"])
    assert refused.code == 1
    assert "That release fits torch 2." in refused.finding("conflict")
    assert "`allow: [transformers-needs-torch]`" in refused.finding("conflict")
    assert (run("explain", "spec.yaml").code, run("check", "spec.yaml").code) == (1, 1)


def test_allow_accepts_a_finding_by_its_id(old_torch, lock, run):
    result = lock(torch="2.5.1", packages=["transformers"], allow=["transformers-needs-torch"])
    assert result.pins["transformers"] == "5.27.1"
    assert severities(result, "needs-torch") == ["note"]
    assert run("check", "spec.yaml").code == 0
    assert lock(allow=["transformers-needs-nothing"]).code == 2


def test_a_ceiling_on_torch_moves_an_open_torch(index, lock):
    for build in ("2.16.0+cu132", "2.15.0+cu132"):
        index.add_torch(build)
    index.add("torch-geometric", "2.8.1")
    assert lock(torch=None, packages=["torch-geometric"]).pins["torch"] == "2.15.0+cu132"
    assert "fits torch 2.15.0" in lock("--out", "new", torch="2.16.0", packages=["torch-geometric"]).finding("conflict")


def test_a_release_newer_than_the_tables_is_never_refused_for_an_inherited_need(old_torch, lock):
    old_torch.add("transformers", NEWER)
    assert lock(torch="2.5.1", packages=["transformers"]).pins["transformers"] == "5.18.0"
    pinned = lock("--upgrade", torch="2.5.1", packages=[f"transformers=={NEWER}"])
    assert (pinned.pins["transformers"], severities(pinned, "needs-torch")) == (NEWER, ["warning"])

    old_torch.add_torch("2.16.0+cu132")
    publish(old_torch, "torch-geometric", "2.8.1", NEWER)
    result = lock("--upgrade", torch="2.16.0", packages=["torch-geometric"])
    assert result.pins["torch-geometric"] == NEWER
    assert "is newer than the tables" in result.finding("needs-torch")


def test_a_new_releases_floor_is_read_from_its_extra(basic, lock):
    basic.add("transformers", "5.27.1")
    basic.add("transformers", "998.0", "torch>=2.8,<2.8 ; extra == 'torch'")
    basic.add("transformers", NEWER, "torch>=2.9 ; extra == 'torch'")
    result = lock(packages=["transformers"])
    assert result.pins["transformers"] == "998.0"
    assert "its extra `torch` says so" in result.finding("older-package")


def test_a_limit_holds_only_where_the_other_package_is(basic, lock):
    publish(basic, "peft", "0.18.1", "0.19.0")
    publish(basic, "torchao", "0.15.0")
    basic.add("quantiser", "1", "torchao")
    assert lock(packages=["peft"]).pins == {"torch": "2.8.0+cu128", "peft": "0.19.0"}
    for packages in (["peft", "torchao"], ["peft", "quantiser"]):
        assert lock("--upgrade", packages=packages).pins["peft"] == "0.18.1"
    assert lock(packages=["peft==0.19.0", "torchao==0.15.0"]).code == 1
    overridden = lock(packages=["peft==0.19.0", "quantiser"], overrides=["torchao"])
    assert "`overrides` lets it in" in overridden.finding("needs-package")


def test_twins_get_one_version(basic, lock):
    publish(basic, "flashinfer-python", "0.6.13", "0.6.14")
    publish(basic, "flashinfer-cubin", "0.6.12", "0.6.13")
    pins = lock(packages=["flashinfer-python", "flashinfer-cubin"]).pins
    assert (pins["flashinfer-python"], pins["flashinfer-cubin"]) == ("0.6.13", "0.6.13")


def test_an_undeclared_dependency_is_added(basic, lock):
    basic.add("pytorch-lightning", "2.0.2")
    publish(basic, "setuptools", "81.0.0", "84.0.0")
    result = lock(packages=["pytorch-lightning"])
    assert result.pins["setuptools"] == "81.0.0"
    assert "setuptools 81.0.0 is added, as pytorch-lightning 2.0.2 needs" in result.finding("hidden-need")


def test_a_library_that_torch_lacks_is_added(index, lock):
    index.add_torch("2.16.0+cu132")
    index.add("onnxruntime-gpu", "1.32.0")
    without = lock(torch="2.16.0", packages=["onnxruntime-gpu"])
    assert "needs nvidia-curand==10.*" in without.finding("missing-library")

    index.add("nvidia-curand", "10.4.5")
    result = lock("--upgrade", torch="2.16.0", packages=["onnxruntime-gpu"])
    assert "nvidia-curand" in result.pins
    assert "preload_dlls()" in result.finding("unloaded-library")


def test_a_library_of_another_cuda_is_added_only_for_a_gpu(index, lock):
    index.add_torch("2.16.0+cu132", "nvidia-cublas")
    index.add_torch("2.16.0+cpu")
    index.add("ctranslate2", "4.9.4")
    index.add("nvidia-cublas", "13.4.3.11")
    index.add("nvidia-cublas-cu12", "12.9.3")
    assert {"nvidia-cublas", "nvidia-cublas-cu12"} < lock(torch="2.16.0", packages=["ctranslate2"]).pins.keys()
    assert lock("--upgrade", torch="2.16.0", gpu="cpu", packages=["ctranslate2"]).pins.keys() == {
        "torch",
        "ctranslate2",
    }


@pytest.mark.parametrize(
    ("gpu", "driver", "wanted"), [("A100", 535, "4.8.5"), ("H100", 570, "4.8.5"), ("H100", 550, "4.6.2")]
)
def test_ptx_counts_only_where_the_driver_compiles_it(basic, lock, gpu, driver, wanted):
    publish(basic, "ctranslate2", "4.6.2", "4.8.5")
    assert lock(gpu=gpu, driver=driver, packages=["ctranslate2"]).pins["ctranslate2"] == wanted


@pytest.mark.parametrize(("gpu", "wanted"), [("H100", "1.32.0"), ("B200", "1.28.0"), ("RTX 5090", "1.32.0")])
def test_gpu_code_is_a_set_with_holes(index, lock, gpu, wanted):
    index.add_torch("2.14.0+cu130")
    publish(index, "onnxruntime-gpu", "1.28.0", "1.32.0")
    assert lock(torch="2.14.0", gpu=gpu, packages=["onnxruntime-gpu"]).pins["onnxruntime-gpu"] == wanted


def test_a_wheel_from_elsewhere_is_not_held_to_pypis_facts(basic, lock):
    basic.add("faiss-gpu-cu12", "1.13.2")
    basic.add("faiss-gpu-cu12", "1.13.2", at="/own", page="/own/faiss-gpu-cu12/")
    assert "has no kernels for H100" in lock(packages=["faiss-gpu-cu12"]).finding("conflict")
    assert lock(packages=["faiss-gpu-cu12"], indexes={"faiss-gpu-cu12": f"{basic.url}/own"}).code == 0


def test_symbols_choose_the_release(basic, lock):
    publish(basic, "fbgemm-gpu", "1.2.0", "1.3.0", "1.9.0")
    assert lock(packages=["fbgemm-gpu"]).pins["fbgemm-gpu"] == "1.3.0"


def test_a_placeholder_is_refused(basic, lock):
    basic.add("mslk", "0.0.0")
    basic.add("attention", "1", "mslk")
    assert "mslk 0.0.0 is a placeholder" in lock(packages=["attention"]).finding("conflict")


@pytest.mark.slow
@installs_here
def test_one_rival_is_kept_and_pip_still_installs_it(index, lock, run):
    index.add_torch("2.8.0+cu128", tag=ANY)
    index.add("onnxruntime", "1.22.0")
    index.add("onnxruntime-gpu", "1.22.0")
    index.add("listener", "1", "onnxruntime>=1.14")
    result = lock(python=PYTHON, packages=["listener", "onnxruntime-gpu"])
    assert "onnxruntime" not in result.pins
    assert "--no-deps" in Path("requirements.txt").read_text()
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--dry-run",
        "--no-deps",
        "--require-hashes",
        "-r",
        "requirements.txt",
    ]
    subprocess.run([*pip, "--index-url", f"{index.url}/simple"], check=True)
    assert run("sync", "spec.yaml").code == 0
    assert {"listener", "onnxruntime-gpu"} < set(installed())

    index.add("direct", "1", "onnxruntime-gpu")
    assert lock("--out", "direct", python=PYTHON, packages=["direct"]).code == 0
    assert "--no-deps" not in Path("direct/requirements.txt").read_text()

    both = lock("--out", "both", python=PYTHON, packages=["onnxruntime", "onnxruntime-gpu"])
    assert severities(both, "same-folder") == ["warning"]


def test_the_lock_names_system_libraries_and_the_dockerfile_installs_them(basic, lock, run):
    basic.add("opencv-python", "4.11.0.86")
    result = lock(packages=["opencv-python"])
    assert severities(result, "system-library") == ["note"]
    assert "libgl1 libglib2.0-0" in run("dockerfile", "spec.yaml").out


def test_a_jax_with_no_plugin_is_warned_of(basic, lock):
    basic.add("jax", "0.6.0", "jax-cuda12-plugin==0.6.0 ; extra == 'cuda12'")
    basic.add("jax-cuda12-plugin", "0.6.0")
    assert "Ask for `jax[cuda12]`" in lock(packages=["jax"]).finding("cpu-only")
    assert lock("--upgrade", packages=["jax[cuda12]"]).codes == []
