"""torch and its companions: one variant, the matrix's versions, and the right source."""

from pathlib import Path

import pytest
from loopback import LINUX


def test_one_variant_and_nothing_else_from_pytorchs_index(index, lock):
    for variant in ("cu126", "cu128", "cpu"):
        index.add("torch", f"2.8.0+{variant}", "jinja2", tag=LINUX, folder="cu126", at=f"/whl/{variant}")
    index.add_torch("2.8.0")
    index.add_torch("0.23.0+cu126", "torch==2.8.0", name="torchvision")
    index.add_torch("0.23.0", "torch==2.8.0", name="torchvision")
    index.add("timm", "1", "torchvision")
    index.add("jinja2", "3.1.2", folder="cu126", at="/whl")
    index.add("jinja2", "3.1.6")
    pins = lock(gpu="GTX 1080 Ti", packages=["timm"]).pins
    assert pins == {"torch": "2.8.0+cu126", "torchvision": "0.23.0+cu126", "timm": "1", "jinja2": "3.1.6"}
    assert index.whole_downloads() == []


def test_companions_whose_metadata_names_no_torch(index, lock):
    index.add_torch("2.9.1")
    for name, versions in {"torchaudio": ["2.9.1", "2.11.0"], "torchcodec": ["0.9.1", "0.10.0", "1.0.0"]}.items():
        for version in versions:
            index.add_torch(version, name=name)
    pins = lock(torch="2.9.1", wheels="pypi", packages=["torchaudio", "torchcodec"]).pins
    assert pins == {"torch": "2.9.1", "torchaudio": "2.9.1", "torchcodec": "0.9.1"}
    assert not any(path.startswith("/whl") for _, path, _ in index.log)
    refused = lock(torch="2.9.1", packages=["torchaudio==2.11.0"])
    assert "takes torchaudio 2.9.1" in refused.finding("no-build")


def test_pypis_companion_must_be_of_torchs_cuda_major(index, lock):
    index.add_torch("2.14.1")
    index.add_torch("2.14.1+cu126")
    for version in ("0.29.1", "0.29.2"):
        index.add_torch(version, "torch>=2.14", name="torchvision")
    assert lock(torch="2.14.1", wheels="pypi", packages=["torchvision"]).pins["torchvision"] == "0.29.2"
    refused = lock("--out", "other", torch="2.14.1", gpu="V100", packages=["torchvision"])
    assert "cu126/torchvision/ lacks" in refused.finding("conflict")


@pytest.mark.slow
def test_pypis_companion_stands_in_unless_told_not_to(basic, lock):
    basic.add_torch("0.23.0", "torch==2.8.0", name="torchvision")
    result = lock(packages=["torchvision"])
    assert result.pins == {"torch": "2.8.0+cu128", "torchvision": "0.23.0"}
    assert "torchvision 0.23.0 comes from PyPI" in result.finding("stand-in")
    assert lock("--out", "other", packages=["torchvision"], wheels="pytorch", cuda="12.8").code == 1


def test_a_package_that_pins_torch_moves_the_choice(index, lock):
    for build in ("2.9.1+cu128", "2.9.1+cu126", "2.9.0+cu128", "2.8.0+cu128", "2.7.1+cu126"):
        index.add_torch(build)
    index.add("vllm", "0.11.0", "torch==2.8.0")
    result = lock(torch=">=2.7,<2.10", packages=["vllm"])
    assert result.pins["torch"] == "2.8.0+cu128"
    assert "vllm 0.11.0 needs torch==2.8.0" in result.finding("held-back")
    assert not any("torch-2.9.0" in path for _, path, _ in index.log)
    assert "with torch 2.9.1+cu128" in lock(torch="2.9", packages=["vllm"]).finding("conflict")


def test_a_torch_newer_than_exclude_newer(basic, lock):
    basic.add_torch("2.8.0", uploaded="2025-08-06T00:00:00Z")
    warned = lock(exclude_newer="2025-01-01")
    assert (warned.code, warned.codes) == (0, ["exclude-newer"])
    assert "newer than `exclude-newer`" in lock(exclude_newer="2025-01-01", wheels="pypi").finding("no-wheel")


def test_known_issues_constrain_without_adding(index, lock):
    index.add_torch("2.1.2+cu121")
    index.add("numpy", "1.26.4")
    index.add("numpy", "2.4.6")
    index.add("scipy", "1", "numpy")
    assert set(lock(torch="2.1.2").pins) == {"torch"}
    assert lock(torch="2.1.2", packages=["scipy"]).pins["numpy"] == "1.26.4"
    assert "known issue numpy2" in lock(torch="2.1.2", packages=["numpy>=2"]).finding("conflict")
    assert lock(torch="2.1.2", packages=["numpy>=2"], allow=["numpy2"]).pins["numpy"] == "2.4.6"


def test_two_nccl_majors_move_to_another_variant(index, lock):
    index.add_torch("2.11.0+cu130", "nvidia-nccl-cu13")
    index.add_torch("2.11.0+cu126", "nvidia-nccl-cu12")
    index.add("nvidia-nccl-cu12", "1")
    index.add("nvidia-nccl-cu13", "1")
    index.add("xgboost", "1")
    index.add("xgboost", "3", "nvidia-nccl-cu12")
    result = lock(torch="2.11.0", packages=["xgboost"])
    assert (result.pins["torch"], result.pins["xgboost"]) == ("2.11.0+cu126", "3")
    assert "xgboost 3 needs nvidia-nccl-cu12" in result.finding("held-back")


def test_the_folder_names_an_unlabelled_build(index, lock):
    tag = "cp311-cp311-linux_aarch64"
    index.add("torch", "2.5.1", tag="cp311-cp311-manylinux2014_aarch64", folder="cu124", at="/whl")
    assert lock(torch="2.5.1", gpu="GH200").codes == ["no-wheel"]
    wheel = index.add("torch", "2.5.1", "pytorch-triton", tag=tag, folder="cu124")
    index.add("pytorch-triton", "3.1.0+abc", tag=tag, folder="cu124")
    index.add("pytorch-triton", "9")
    assert lock(torch="2.5.1", gpu="GH200").pins == {"torch": "2.5.1", "pytorch-triton": "3.1.0+abc"}
    assert (
        f"torch @ {index.url}{wheel.path} \\\n    --hash=sha256:{wheel.sha256}" in Path("requirements.txt").read_text()
    )


@pytest.mark.slow
def test_pypi_stands_in_where_the_index_has_none_and_then_stays(index, lock):
    index.add_torch("2.8.0")
    index.add("a", "1")
    first = lock()
    assert (first.json["build"]["source"], first.codes) == ("pypi", ["stand-in"])
    index.add_torch("2.8.0+cu128")
    assert lock(packages=["a"]).pins["torch"] == "2.8.0"
    assert lock("--upgrade").pins["torch"] == "2.8.0"
    assert lock(wheels="pytorch").pins["torch"] == "2.8.0+cu128"


@pytest.mark.slow
def test_an_unreachable_index(basic, lock, monkeypatch, closed_port):
    basic.add_torch("2.8.0")
    basic.add_torch("2.7.1")
    assert lock().json["build"]["source"] == "pytorch"
    before = Path("spec.lock.json").read_bytes()
    monkeypatch.setenv("ENVRESOLVE_TORCH_INDEX_URL", f"{closed_port}/whl")

    assert lock("--upgrade").code == 3
    assert Path("spec.lock.json").read_bytes() == before
    assert lock("--out", "never", wheels="pytorch").code == 3
    only_there = lock("--out", "pascal", gpu="P100", torch=">=2.7,<2.9")
    assert only_there.code == 3
    assert f"{closed_port}/whl/cu126/torch/ cannot be reached" in only_there.finding("index-failed")
    first = lock("--out", "first")
    assert first.json["build"]["source"] == "pypi"
    assert [(each["code"], each["severity"]) for each in first.json["findings"]] == [("stand-in", "warning")]


@pytest.mark.parametrize("status", [400, 401])
def test_a_failing_index_selects_nothing_else(basic, lock, status):
    basic.add_torch("2.8.0")
    basic.add_torch("2.8.0+cu126")
    basic.fault = lambda handler: "cu128" in handler.path and handler.answer(status)
    assert lock().code == 3


def test_an_index_that_lost_the_locked_build(basic, lock):
    basic.add_torch("2.8.0")
    basic.add("a", "1")
    lock()
    del basic.pages["/whl/cu128/torch/"]
    assert "the lock took it from there" in lock(packages=["a"]).finding("index-failed")
    assert lock("--upgrade").code == 3


def test_mps_takes_the_macos_wheel(index, lock):
    index.add("torch", "2.8.0", tag="cp311-none-macosx_11_0_arm64", folder="cpu")
    build = lock(gpu="mps").json["build"]
    assert (build["variant"], build["platform"], build["min_driver"]) == ("mps", "osx-arm64", None)


@pytest.mark.slow
def test_the_real_page(index, lock, saved_page):
    """Its links lead to a tiny stand-in for the one wheel that should be asked for."""
    wheel = index.add_torch("2.7.1+cu126")
    index.fault = lambda handler: handler.path.endswith("/torch/") and handler.answer(200, saved_page)
    (pin,) = lock(torch="2.7.1", gpu="GTX 1080 Ti").json["packages"]
    assert pin["url"] == f"{index.url}/whl/cu126/torch-2.7.1%2Bcu126-{LINUX}.whl"
    assert f"{wheel.filename.replace('+', '%2B')}#sha256={pin['sha256']}".encode() in saved_page
