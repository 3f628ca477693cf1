"""With torch left open, the packages that the spec names get their newest releases, and torch follows."""

from functools import partial
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def opened(index, lock):
    """Three releases of torch on the main index, and a spec that allows them all."""
    for version in ("2.9.1", "2.9.0", "2.8.0"):
        index.add_torch(version)
    return partial(lock, torch=">=2.8,<2.10", wheels="pypi")


def list_warnings(result):
    """torch 2.9 has a known issue of its own."""
    found = [each["code"] for each in result.json["findings"] if each["severity"] == "warning"]
    return [code for code in found if code != "known-issue"]


def test_a_package_decides_torch_and_the_summary_says_so(index, opened, run):
    index.add("serve", "0.2", "torch")
    index.add("serve", "0.11", "torch==2.8.0")
    index.add("mild", "1", "torch<2.9.1")
    result = opened(packages=["mild", "serve"])
    assert result.pins == {"torch": "2.8.0", "serve": "0.11", "mild": "1"}
    assert result.json["why"].startswith("serve 0.11 decided torch")
    assert "the spec asks for serve; serve 0.11 needs torch==2.8.0" in result.finding("held-back")
    assert list_warnings(result) == []
    assert not any("serve-0.2" in path for _, path, _ in index.log)
    assert "serve 0.11 decided torch" in run("lock", "spec.yaml", "--out", "other").out


def test_the_need_of_torch_may_be_indirect(index, opened):
    index.add("app", "1")
    index.add("app", "2", "core>=2")
    index.add("core", "2", "torch<2.9.1")
    result = opened(packages=["app"])
    assert result.pins == {"torch": "2.9.0", "app": "2", "core": "2"}
    assert result.json["why"].startswith("app 2 decided torch")


def test_a_bounded_or_exact_torch_still_limits_the_packages(index, opened):
    index.add("serve", "1")
    index.add("serve", "2", "torch==2.9.0")
    index.add("serve", "3", "torch==2.7.1")
    result = opened(packages=["serve"])
    assert result.pins == {"torch": "2.9.0", "serve": "2"}
    assert result.json["why"].startswith("serve 2 decided torch")
    assert "serve 2 is locked, because 3 needs torch==2.7.1" in result.finding("older-package")
    exact = opened("--out", "exact", torch="2.9.1", packages=["serve"])
    assert exact.pins == {"torch": "2.9.1", "serve": "1"}
    assert "Without `torch`" in exact.finding("older-package")


def test_torch_is_explained_by_the_release_that_is_locked(index, opened):
    index.add("serve", "1")
    index.add("serve", "2", "torch==2.9.0")
    index.add("serve", "3", "torch==2.9.1", "gone")
    result = opened(packages=["serve"])
    assert result.finding("held-back").endswith("the spec asks for serve; serve 2 needs torch==2.9.0\n")
    assert "torch" not in result.finding("older-package")


def test_a_package_that_only_follows_torch_down_did_not_decide_it(index, opened):
    index.add("xformers", "0.0.32.post2", "torch==2.8.0")
    index.add("xformers", "0.0.33.post2", "torch==2.9.1")
    index.add("app", "1")
    index.add("app", "2", "torch<2.9")
    assert opened(packages=["xformers", "app"]).json["why"].startswith("app 2 decided torch")


def test_a_companion_follows_torch_and_holds_no_package_back(index, opened):
    for vision, torch in (("0.24.1", "2.9.1"), ("0.23.0", "2.8.0")):
        index.add_torch(vision, f"torch=={torch}", name="torchvision")
    index.add("zoo", "1")
    index.add("zoo", "2", "torch<2.9")
    result = opened(packages=["torchvision", "zoo"])
    assert result.pins == {"torch": "2.8.0", "torchvision": "0.23.0", "zoo": "2"}
    assert "older-package" not in result.codes


@pytest.mark.parametrize("packages", [["array", "zoo"], ["zoo", "array"]])
def test_a_package_comes_before_what_it_needs(index, opened, packages):
    index.add("array", "1")
    index.add("array", "2")
    index.add("zoo", "0.1", "array")
    index.add("zoo", "5", "array<2")
    result = opened(packages=packages)
    assert result.pins == {"torch": "2.9.1", "zoo": "5", "array": "1"}
    assert "array 1 is locked, not 2, as another package needs array<2 (zoo 5)" in result.finding("older-package")
    assert list_warnings(result) == []


def test_the_package_with_more_limits_comes_first(index, opened):
    index.add("addon", "1", "torch")
    index.add("addon", "2", "torch>=2.9")
    index.add("serve", "0.1")
    index.add("serve", "9", "torch==2.8.0")
    assert opened(packages=["addon", "serve"]).pins == {"torch": "2.8.0", "serve": "9", "addon": "1"}


def test_an_existing_lock_keeps_its_pins(index, opened):
    index.add("serve", "1", "lib")
    index.add("lib", "1")
    before = opened(packages=["serve"]).pins
    index.add("serve", "2", "torch==2.8.0")
    index.add("lib", "2")
    index.add("added", "1")
    index.add("added", "2", "torch==2.9.0")
    result = opened(packages=["serve", "added"])
    assert result.pins == {**before, "added": "1"}
    assert "`--upgrade` chooses afresh" in result.finding("older-package")
    assert "serve" not in result.finding("older-package")
    assert opened("--upgrade", packages=["serve"]).pins == {"torch": "2.8.0", "serve": "2"}


def test_upgrading_torch_alone_sinks_no_package(index, opened):
    index.add("serve", "1")
    index.add("serve", "2", "torch<2.9.1")
    opened(torch="2.8.0", packages=["serve"])
    assert opened("-P", "torch", packages=["serve"]).pins == {"torch": "2.9.0", "serve": "2"}


def test_a_cause_that_no_build_mends_tries_no_other(index, opened):
    index.add("app", "1")
    index.add("app", "2", "gone")
    result = opened(packages=["app"])
    assert result.pins == {"torch": "2.9.1", "app": "1"}
    assert "2 needs gone, and the index has no project named gone" in result.finding("older-package")
    assert not any("torch-2.9.0" in path or "torch-2.8.0" in path for _, path, _ in index.log)


def test_the_reason_comes_from_the_build_that_the_release_asks_for(index, opened):
    index.add_torch("2.8.0", "nccl==1")
    index.add("nccl", "1")
    index.add("nccl", "2")
    index.add("app", "1")
    index.add("app", "2", "torch==2.8.0", "nccl>=2")
    told = opened(packages=["app"]).finding("older-package")
    assert "with torch 2.8.0+cu128, app 2 needs nccl>=2, and torch 2.8.0+cu128 needs nccl==1" in told


def test_a_stand_in_for_an_unreachable_index_serves_the_search_too(index, opened, monkeypatch, closed_port):
    monkeypatch.setenv("ENVRESOLVE_TORCH_INDEX_URL", f"{closed_port}/whl")
    index.add("app", "1")
    index.add("app", "2", "core")
    index.add("core", "1", "torch<2.9")
    result = opened(wheels="auto", packages=["app"])
    assert (result.pins["torch"], result.pins["app"]) == ("2.8.0", "2")
    assert list_warnings(result) == ["stand-in"]
    assert opened("--upgrade", wheels="auto", packages=["app"]).pins == result.pins


def test_a_newer_release_is_no_reason_to_change_the_python(index, lock):
    index.add_torch("2.9.1", tag="py3-none-any")
    index.add_torch("2.8.0", tag="py3-none-any")
    index.add("app", "1")
    index.add("app", "2", "torch==2.8.0")
    Path(".python-version").write_text("3.14")
    result = lock(torch=">=2.8,<2.10", wheels="pypi", python=None, packages=["app"])
    assert (result.json["target"]["python"], result.pins["app"]) == ("3.14", "1")


@pytest.fixture
def conda(forge, lock):
    forge.add_torch("2.9.1", "cuda129")
    return partial(lock, prefer="conda", torch=">=2.8,<2.10")


def test_a_conda_package_decides_torch(forge, conda):
    forge.add_for_python("serve", "1", "pytorch")
    forge.add_for_python("serve", "2", "pytorch 2.8.*")
    result = conda(packages=["serve"])
    assert (result.pins["pytorch"], result.pins["serve"]) == ("2.8.0", "2")
    assert result.json["why"].startswith("serve 2 decided torch")
    assert list_warnings(result) == []
    exact = conda("--out", "exact", torch="2.9.1", packages=["serve"])
    assert exact.pins["serve"] == "1"
    assert "serve 2 needs pytorch 2.8.*" in exact.finding("older-package")


def test_a_pip_package_decides_condas_torch(index, conda):
    index.add("serve", "1", "torch")
    index.add("serve", "2", "torch<2.9")
    result = conda(pip=["serve"])
    assert (result.pins["pytorch"], result.pins["serve"]) == ("2.8.0", "2")
    assert result.json["why"].startswith("serve 2 decided torch")


def test_no_package_moves_torch_from_conda_to_a_wheel(index, conda):
    index.add_torch("2.9.0+cu128")
    index.add("serve", "1")
    index.add("serve", "2", "torch==2.9.0")
    result = conda(pip=["serve"])
    assert (result.pins["pytorch"], result.pins["serve"]) == ("2.9.1", "1")


def test_a_conda_package_comes_before_what_it_needs(forge, conda):
    forge.add_for_python("array", "1")
    forge.add_for_python("array", "2")
    forge.add_for_python("zoo", "0.1", "array")
    forge.add_for_python("zoo", "5", "array <2")
    result = conda(packages=["array", "zoo"])
    assert (result.pins["zoo"], result.pins["array"]) == ("5", "1")
    assert list_warnings(result) == []


def test_a_pip_package_that_limits_a_conda_one_gets_a_note(index, forge, conda):
    forge.add_for_python("array", "1")
    forge.add_for_python("array", "2")
    index.add("zoo", "5", "array<2")
    result = conda(packages=["array"], pip=["zoo"])
    assert "array 1 is locked, not 2, as another package needs array<2 (zoo 5)" in result.finding("older-package")
    assert list_warnings(result) == []


def test_conda_keeps_a_pin_that_reads_as_a_pre_release(forge, conda):
    forge.add("tz", "2025a")
    forge.add("added", "1")
    conda(packages=["tz"])
    forge.add("tz", "2026.1")
    assert conda(packages=["tz", "added"]).pins["tz"] == "2025a"


def test_conda_names_the_key_that_holds_a_package(forge, conda):
    forge.add_python("3.12.1")
    for name in ("bylibc", "bypython", "bydate"):
        forge.add(name, "1")
    forge.add("bylibc", "2", "h0_0", "__glibc >=2.34")
    forge.add("bypython", "2", "h0_0", "python >=3.12")
    forge.add("bydate", "2", day="2026-06-01")
    told = conda(packages=["bylibc", "bypython", "bydate"], exclude_newer="2026-01-01").finding("older-package")
    assert "set `glibc`" in told
    assert "Another `python` lifts this" in told
    assert "`exclude-newer` allows nothing after bydate 1" in told
    refused = conda("--out", "other", packages=["bydate>=2"], exclude_newer="2026-01-01")
    assert "A later `exclude-newer`" in refused.finding("conflict")


@pytest.mark.parametrize("torch", ["2.9.1", ">=2.8,<2.10"])
def test_a_conda_build_may_name_its_python_by_the_abi_alone(forge, conda, torch):
    forge.add_python("3.12.1")
    forge.add("array", "1", "py311h0_0", "python", "python_abi 3.11.* *_cp311")
    forge.add("array", "2", "py312h0_0", "python", "python_abi 3.12.* *_cp312")
    result = conda(torch=torch, packages=["array"])
    assert (result.pins["pytorch"], result.pins["array"]) == ("2.9.1", "1")
    told = result.finding("older-package")
    assert "array 1 is locked, because 2 needs python_abi 3.12.* *_cp312, and the lock is for Python 3.11" in told
    assert "Another `python` lifts this" in told
    assert list_warnings(result) == []


def test_a_package_that_conda_has_only_for_another_python_still_decides_torch(index, forge, conda):
    forge.add_python("3.12.1")
    forge.add("serve", "2", "py312h0_0", "python", "python_abi 3.12.* *_cp312")
    index.add("serve", "1", "torch")
    index.add("serve", "2", "torch<2.9")
    result = conda(packages=["serve"])
    assert (result.pins["pytorch"], result.pins["serve"]) == ("2.8.0", "2")
