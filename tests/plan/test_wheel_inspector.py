"""`lock` reads the wheel that it takes, and the wheel wins."""

import json
from pathlib import Path

from described import add_described

CU126 = "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90"
CU128 = "sm_70 sm_75 sm_80 sm_86 sm_90 sm_100 sm_120"


def reads(index):
    return [path for _, path, _ in index.log if path.endswith(".whl")]


def test_a_wheel_that_lacks_what_the_matrix_claims_is_refused(index, lock):
    add_described(index, "2.8.0+cu126", "sm_75 sm_80 sm_86 sm_90")
    result = lock(gpu="P100")
    assert result.code == 1
    assert "no kernels for P100 (Pascal, sm_60); it has sm_75 sm_80 sm_86 sm_90" in result.finding("no-build")
    assert "torch 2.8.0+cu126 contradicts the matrix, and wins: it lacks sm_50 sm_60 sm_70" in result.finding(
        "wheel-differs"
    )
    assert list(Path().iterdir()) == [Path("spec.yaml")]


def test_the_next_build_is_taken_and_then_kept_with_no_request(index, lock):
    add_described(index, "2.8.0+cu128", "sm_90")
    add_described(index, "2.8.0+cu128", "sm_90", on_pypi=True)
    add_described(index, "2.8.0+cu126", CU126)
    result = lock(gpu="V100")
    assert result.pins == {"torch": "2.8.0+cu126"}
    assert result.json["build"]["facts"]["archs"] == "wheel"
    assert "lacks sm_70" in result.finding("wheel-differs")
    index.log.clear()
    assert lock(gpu="V100").json["written"] == []
    assert index.log == []


def test_a_contradiction_that_does_not_matter_is_told_and_recorded(index, lock):
    add_described(index, "2.8.0+cu126", "sm_60 sm_61", cudnn="9.5.1")
    result = lock(gpu="P100")
    assert "also has sm_61 and has cuDNN 9.5.1, not 9.10.2.21" in result.finding("wheel-differs")
    build = json.loads(Path("spec.lock.json").read_text())["build"]
    assert (build["archs"], build["cudnn"], build["evidence"]) == (["sm_60", "sm_61"], "9.5.1", "wheel")


def test_the_wheels_cudnn_can_rule_it_out(index, lock):
    add_described(index, "2.8.0+cu126", CU126, cudnn="9.12.0")
    assert "has cuDNN 9.12.0, which starts at sm_75" in lock(gpu="P100").finding("no-build")


def test_a_wheel_that_agrees_is_read_once(index, lock):
    add_described(index, "2.8.0+cu128", CU128, cudnn="9.10.2")
    result = lock()
    assert (result.codes, result.json["build"]["evidence"], result.json["build"]["cudnn"]) == ([], "wheel", "9.10.2.21")
    index.log.clear()
    assert lock("--upgrade").json["written"] == []
    assert reads(index) == []


def test_where_the_wheel_is_silent_the_matrix_stands_with_weaker_evidence(basic, lock):
    build = lock().json["build"]
    assert (build["archs"], build["facts"]["archs"], build["evidence"]) == (CU128.split(), "documented", "documented")


def test_unknown_architectures_are_settled(index, lock):
    add_described(index, "2.7.1+cu118", "sm_80 sm_90")
    first, relocked = lock(torch="2.7.1+cu118"), lock(torch="2.7.1+cu118")
    assert (first.codes, relocked.codes) == ([], [])
    assert lock(torch="2.7.1+cu118", gpu="T4").code == 1


def test_a_mislabelled_wheel_is_passed_over(index, lock):
    add_described(index, "2.8.0+cu128", says="cpu")
    assert "says that it is a cpu build" in lock().finding("wheel-differs")
    add_described(index, "2.8.0+cu126", CU126)
    assert lock().pins == {"torch": "2.8.0+cu126"}


def test_an_index_without_ranges_leaves_the_matrix_standing(index, lock):
    add_described(index, "2.8.0+cu128", "sm_75", sidecar="advertised")
    index.ranges = False
    result = lock()
    assert "no range requests" in result.finding("wheel-unread")
    assert result.json["build"]["evidence"] == "documented"


def test_pypis_known_wheel_is_not_read_again(index, lock):
    add_described(index, "2.8.0+cu128", CU128, on_pypi=True, sidecar="advertised")
    assert lock(wheels="pypi").code == 0
    assert reads(index) == []


def test_the_wheel_that_stands_in_for_condas_build_is_read_too(forge, index, lock):
    add_described(index, "2.7.1+cu126", "sm_80")
    result = lock(torch="2.7.1", prefer="conda", gpu="P100", cuda="12.6")
    assert result.code == 1
    assert "lacks sm_50 sm_60" in result.finding("wheel-differs")


def test_a_damaged_record_in_the_lock_falls_back_to_the_matrix(index, lock):
    add_described(index, "2.8.0+cu128", CU128)
    assert lock().code == 0
    path = Path("spec.lock.json")
    whole = json.loads(path.read_text())
    for key, value in (("archs", ["sm_"]), ("pythons", []), ("facts", 7), ("companions", {"a": [1]})):
        path.write_text(json.dumps({**whole, "build": {**whole["build"], key: value}}))
        assert lock().code == 0, key
    path.write_text(json.dumps({**whole, "build": {**whole["build"], "cudnn": 9}}))
    assert lock().codes == ["bad-lock"]


def test_a_wheel_is_read_before_it_is_refused_on_hearsay(index, lock, run, closed_port):
    keys = {"torch": "2.9.1", "gpu": "gfx1151"}
    add_described(index, "2.9.1+rocm6.3", "gfx942")
    assert lock(**keys).code == 1
    add_described(index, "2.9.1+rocm6.4", "gfx942 gfx1151")
    assert lock("--torch-index-url", closed_port, **keys).code == 1
    result = lock(**keys)
    assert result.pins == {"torch": "2.9.1+rocm6.4"}
    assert "also has gfx1151" in result.finding("wheel-differs")
    assert (lock(**keys).json["written"], lock("--check", **keys).code, run("explain", "spec.yaml").code) == ([], 0, 0)
    index.add("six", "1.0")
    assert lock(**keys, packages=["six"]).pins["torch"] == "2.9.1+rocm6.4"
