"""AMD's, Intel's and Apple's GPUs."""

import json
from pathlib import Path

import pytest
from described import add_described


@pytest.mark.parametrize(
    ("name", "arch"),
    [
        ("MI210", "gfx90a"), ("AMD Instinct MI250X/MI250", "gfx90a"), ("mi250", "gfx90a"), ("8x MI300X", "gfx942"),
        ("AMD Instinct MI300X OAM", "gfx942"), ("AMD Radeon RX 7900 XTX", "gfx1100"), ("7900xtx", "gfx1100"),
        ("RX 9070", "gfx1201"), ("R9700", "gfx1201"), ("gfx90a:sramecc+:xnack-", "gfx90a"),
        ("Intel(R) Arc(TM) A770 Graphics", None), ("Intel(R) Data Center GPU Max 1550", None),
    ],
)  # fmt: skip
def test_names(known, name, arch):
    gpu = known.catalogue.find(name)
    assert (gpu.accelerator, gpu.arch) == ("rocm" if arch else "xpu", arch)


@pytest.mark.parametrize(
    ("flags", "build"),
    [
        ("--gpu MI210 --torch 2.0.1", "2.0.1+rocm5.4.2"),
        ("--gpu MI300X --torch 2.3", "2.3.1+rocm6.0"),
        ("--gpu MI300X --torch <2.3", None),
        ("--gpu gfx1101 --torch 2.6", "2.6.0+rocm6.2.4"),
        ("--gpu MI250 --gpu gfx1100 --torch 2.8", "2.8.0+rocm6.4"),
        ("--gpu MI250 --torch 2.8.0+rocm6.3", "2.8.0+rocm6.3"),
        ("--gpu MI300X --torch 2.14", "2.14.1+rocm7.2"),
        ("--gpu gfx1031 --torch 2.14", "2.14.1+rocm7.14"),
        ("--gpu gfx906", "2.14.1+rocm7.2"),
        ("--gpu xpu --torch 2.7 --platform win-64", "2.7.1+xpu"),
        ("--gpu xpu --torch 2.5", None),
        ("--gpu mps --torch 2.7", "2.7.1+mps"),
    ],
)
def test_choices(run, flags, build):
    result = run("explain", "--json", *flags.split())
    chosen = result.json["chosen"]
    assert (chosen and f"{chosen['torch']}+{chosen['variant']}", result.code) == (build, 0 if build else 1)


def test_a_rocm_lock_takes_its_family_and_triton_from_its_folder(index, lock, run):
    index.add_torch("2.8.0+rocm6.4", "pytorch-triton-rocm==3.4.0")
    index.add_torch("0.23.0+rocm6.4", "torch==2.8.0", name="torchvision")
    index.add("pytorch-triton-rocm", "3.4.0", folder="rocm6.4")
    index.add("pytorch-triton-rocm", "3.4.0")
    result = lock(gpu="MI300X", packages=["torchvision"])
    assert all("/whl/rocm6.4/" in pin["url"] for pin in result.json["packages"])
    assert len(result.pins) == 3
    gpus = json.loads(Path("spec.lock.json").read_text())["target"]["gpus"]
    assert gpus == [{"name": "MI300X", "accelerator": "rocm", "capability": None, "gfx": "gfx942"}]
    assert lock(gpu="MI300X", packages=["torchvision"]).json["written"] == []


def test_amds_packages_never_come_from_the_main_index(index, lock):
    index.add_torch("2.15.0+rocm10.0", "rocm-sdk-core")
    index.add("rocm-sdk-core", "10.0")
    index.add_torch("2.14.1+rocm7.2")
    result = lock(gpu="MI300X", torch="latest")
    assert result.pins == {"torch": "2.14.1+rocm7.2"}
    assert "rocm-sdk-core" in result.finding("held-back")


def test_a_rocm_wheel_has_the_last_word(index, lock):
    add_described(index, "2.8.0+rocm6.4", "gfx90a gfx942")
    add_described(index, "2.8.0+rocm6.3", "gfx906 gfx90a")
    result = lock(gpu="MI50")
    assert result.pins == {"torch": "2.8.0+rocm6.3"}
    assert "torch 2.8.0+rocm6.4 contradicts the matrix, and wins: it lacks gfx900 gfx906" in result.finding(
        "wheel-differs"
    )


@pytest.mark.parametrize(
    ("gpu", "version", "archs", "tag"),
    [
        ("RX 9070", "9.0.0+rocm6.9", "gfx1201", "manylinux_2_28_x86_64"),
        ("Arc B580", "9.0.0+xpu", "", "linux_x86_64"),
    ],
)
@pytest.mark.slow
def test_an_unseen_release_for_another_accelerator(index, lock, gpu, version, archs, tag):
    add_described(index, version, archs, tag=f"cp311-cp311-{tag}")
    add_described(index, "9.0.0+cu132", "sm_90")
    result = lock(gpu=gpu, torch="latest")
    assert (result.pins, result.json["build"]["archs"]) == ({"torch": version}, archs.split())


@pytest.mark.parametrize("folder", ["cpu", None])
def test_an_unseen_release_for_a_mac(index, lock, folder):
    members = {"torch/version.py": "__version__ = '9.0.0'\ncuda = None\n", "torch/backends/mps/__init__.py": ""}
    index.add("torch", "9.0.0", tag="cp311-none-macosx_14_0_arm64", folder=folder, wheel={"members": members})
    result = lock(gpu="mps", torch="latest")
    assert (result.pins, result.json["build"]["variant"]) == ({"torch": "9.0.0"}, "mps")


def test_amds_source_package_is_taken_from_the_builds_folder(index, lock):
    index.add_torch("2.15.0+rocm10.0", "rocm==10.0.0")
    index.add_source("rocm", "10.0.0", "rocm-sdk-core", page="/whl/rocm10.0/rocm/")
    index.add("rocm-sdk-core", "10.0.0", folder="rocm10.0")
    result = lock(gpu="RX 6700", torch="2.15.0")
    assert result.pins == {"rocm": "10.0.0", "rocm-sdk-core": "10.0.0", "torch": "2.15.0+rocm10.0"}
    assert not [path for _, path, _ in index.log if path.startswith("/simple/rocm")]


@pytest.mark.parametrize(("gpu", "version"), [("MI300X", "2.8.0+rocm6.4"), ("xpu", "2.8.0+xpu")])
def test_the_other_commands_take_the_lock(index, lock, run, gpu, version):
    index.add_torch(version)
    assert lock(gpu=gpu).code == 0
    assert run("dockerfile", "spec.yaml").code == 0
    assert run("check", "requirements.txt", "spec.yaml", "--gpu", gpu, "--strict").code == 0
    assert run("check", "requirements.txt", "--gpu", "gfx1031").code == 1


@pytest.mark.parametrize(
    ("gfx", "without", "first"),
    [
        ("gfx1101", "2.5.1", "2.6.0"),
        ("gfx1102", "2.6.0", "2.7.0"),
        ("gfx1201", "2.6.0", "2.7.0"),
        ("gfx1151", "2.9.1", "2.10.0"),
        ("gfx1103", "2.12.1", "2.13.0"),
    ],
)
def test_a_gfx_target_comes_with_a_release_of_torch(run, gfx, without, first):
    assert [run("explain", "--gpu", gfx, "--torch", torch).code for torch in (without, first)] == [1, 0]


def test_rocms_triton_is_not_lost_to_the_time_at_which_a_mirror_copied_it(index, lock):
    copied = "2026-12-01T00:00:00Z"
    index.add_torch("2.8.0+rocm6.4", "pytorch-triton-rocm==3.4.0", uploaded=copied)
    index.add("pytorch-triton-rocm", "3.4.0", folder="rocm6.4", uploaded=copied)
    assert lock(gpu="MI300X", exclude_newer="2025-09-01").pins["pytorch-triton-rocm"] == "3.4.0"


def test_rocms_triton_stays_on_a_mirror_whose_page_links_to_pytorchs_host(index, lock, monkeypatch):
    # Should the link be followed, the request ends at this proxy.
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:9")
    index.add_torch("2.8.0+rocm6.4", "pytorch-triton-rocm==3.4.0")
    triton = index.add("pytorch-triton-rocm", "3.4.0", folder="rocm6.4", at="/whl")
    page = f'<a href="https://download-r2.pytorch.org{triton.path}#sha256={triton.sha256}">{triton.filename}</a>'
    index.fault = lambda handler: (
        handler.path.endswith("/pytorch-triton-rocm/") and handler.answer(200, page.encode(), Content_Type="text/html")
    )
    assert lock(gpu="MI300X").code == 0
    assert f"pytorch-triton-rocm @ {index.url}{triton.path} " in Path("requirements.txt").read_text()
