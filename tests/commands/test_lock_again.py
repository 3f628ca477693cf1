"""Locking again, `--check`, and the files on disk."""

import json
import shutil
from pathlib import Path

import pytest
from conftest import ROOT


@pytest.fixture
def aged(index, lock):
    """A lock of a 1, b 1 and torch 2.7.1, of each of which the index has since got a newer release."""
    index.add_torch("2.7.1+cu126")
    index.add("a", "1", "b")
    index.add("b", "1")
    assert lock(torch=">=2.7,<2.9", packages=["a"]).pins == {"torch": "2.7.1+cu126", "a": "1", "b": "1"}
    index.add_torch("2.8.0+cu128")
    index.add("a", "2", "b", "c")
    index.add("b", "2")
    index.add("c", "1")
    return lambda *flags, **keys: lock(*flags, **{"torch": ">=2.7,<2.9", "packages": ["a"], **keys})


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_nothing_changed_means_nothing_fetched_or_written(aged, index, closed_port):
    before = files()
    index.fault = lambda handler: handler.answer(400)
    assert aged().json["written"] == []
    assert files() == before


@pytest.mark.slow
def test_a_changed_spec_keeps_the_pins_that_still_fit(aged):
    result = aged(packages=["a", "c"])
    assert result.pins == {"torch": "2.7.1+cu126", "a": "1", "b": "1", "c": "1"}
    assert result.json["changes"] == [{"name": "c", "old": None, "new": "1"}]
    assert aged(packages=["a", "b>=2"]).pins == {"torch": "2.7.1+cu126", "a": "1", "b": "2"}


@pytest.mark.slow
def test_a_new_gpu_keeps_the_release_and_moves_the_variant(aged, index):
    index.add_torch("2.7.1+cu128")
    assert aged(gpu="RTX 5090").pins["torch"] == "2.7.1+cu128"


@pytest.mark.slow
def test_upgrade_prints_what_moved(aged, run):
    assert aged("--upgrade-package", "B").pins == {"torch": "2.7.1+cu126", "a": "1", "b": "2"}
    assert "Did you mean `torch`" in aged("--upgrade-package", "troch").finding("unknown-package")
    out = run("lock", "spec.yaml", "--upgrade").out
    assert "  Changes   ~ a 1 -> 2\n            + c 1\n            ~ torch 2.7.1+cu126 -> 2.8.0+cu128\n" in out


def test_a_kept_pin_survives_a_yank_and_a_better_wheel(aged, index):
    index.add("b", "1", yanked="bad")
    index.add("a", "1", "b", tag="cp311-cp311-manylinux_2_28_x86_64")
    result = aged(packages=["a", "c"])
    assert [change["name"] for change in result.json["changes"]] == ["c"]
    assert "b 1 is yanked" in result.finding("yanked")


def test_a_locked_file_with_new_bytes_is_an_error(aged, index):
    index.add("b", "1", wheel={"members": {"b/evil.py": ""}})
    result = aged(packages=["a", "c"])
    assert result.code == 3
    assert "--upgrade-package b" in result.finding("wrong-hash")


def test_a_locked_file_is_known_by_name_when_its_address_moves(aged, index):
    index.add("b", "1", at="/moved", wheel={"members": {"b/evil.py": ""}})
    assert aged(packages=["a", "c"]).codes == ["wrong-hash"]


@pytest.mark.slow
def test_a_named_index_stays_until_another_is_named(aged, index, monkeypatch, closed_port):
    monkeypatch.delenv("ENVRESOLVE_INDEX_URL")
    monkeypatch.setenv("PIP_INDEX_URL", f"{closed_port}/simple")
    assert aged(packages=["a", "c"]).pins["c"] == "1"
    assert f"--index-url {index.url}/simple" in Path("requirements.txt").read_text()


@pytest.mark.slow
def test_specs_of_one_name_in_different_folders(basic, lock, run):
    Path("sub").mkdir()
    Path("sub/spec.yaml").write_text("torch: 2.8.0\ngpu: A100\npython: 3.11\n")
    run("lock", "sub/spec.yaml")
    assert lock(output="sub/requirements.txt").codes == ["not-ours"]
    assert lock("--out", "sub").codes == ["not-ours"]
    run("lock", "sub/spec.yaml", "--out", "shared")
    assert "it was for A100" in lock("--out", "shared").finding("retargeted")


def test_an_output_without_its_lock_is_not_replaced_in_silence(aged):
    Path("spec.lock.json").unlink()
    assert "edited-output" in aged().codes


def test_the_summary(index, run):
    wheel = index.add_torch("2.8.0+cu126")
    Path("spec.yaml").write_text("torch: 2.8.0\ngpu: GTX 1080 Ti\npython: 3.11\n")
    result = run("lock", "spec.yaml")
    assert (result.code, result.err) == (0, "")
    assert result.out == (
        "Locked 1 package.\n"
        "  Build     torch 2.8.0+cu126 from PyTorch's index (CUDA 12.6, cuDNN 9.10.2.21)\n"
        "  Why       it runs on GTX 1080 Ti (sm_61), and is the only build of 2.8.0 that fits\n"
        "  Driver    NVIDIA 525.60.13 or later\n"
        "  Python    3.11 (from the spec)\n"
        "  Platform  linux-64, glibc 2.28 or later\n"
        f"  Download  {len(wheel.content) / 1000:.1f} kB\n"
        "  Wrote     spec.lock.json, requirements.txt\n"
        "Next, in a Python 3.11 environment on the target:\n"
        "  pip install --require-hashes -r requirements.txt\n"
        "Or, to make an environment of it: envresolve sync spec.yaml\n"
    )


def test_check(aged, index, run):
    index.fault = lambda handler: handler.answer(400)
    output = Path("requirements.txt")
    text = output.read_text()
    assert aged("--check", gpu="h100", prefer="pip").code == 0
    stale = aged("--check", gpu="A100")
    assert (stale.code, stale.json["findings"][0]["line"]) == (1, 2)
    output.write_bytes(text.replace("\n", "\r\n").encode())
    assert aged("--check").code == 0
    output.write_text(text + "extra\n")
    edited = aged("--check")
    assert (edited.code, edited.codes, edited.json["findings"][0]["line"]) == (
        1,
        ["stale-output"],
        text.count("\n") + 1,
    )
    assert "edited-output" in aged().codes
    assert output.read_text() == text
    output.unlink()
    assert aged("--check").codes == ["stale-output"]
    Path("spec.lock.json").unlink()
    assert (aged("--check").code, list(files())) == (1, ["spec.yaml"])


def test_a_file_that_is_not_ours_is_left_alone(basic, lock):
    Path("requirements.txt").write_text("flask\n")
    result = lock()
    assert result.code == 2
    assert "--force" in result.finding("not-ours")
    assert files().keys() == {"spec.yaml", "requirements.txt"}
    assert Path("requirements.txt").read_text() == "flask\n"
    assert lock("--force").code == 0


def test_another_specs_output_is_never_taken(basic, lock, run):
    lock()
    before = Path("requirements.txt").read_bytes()
    for name in ("other.yaml", "spec.yml"):
        shutil.copy("spec.yaml", name)
    assert "`output`" in run("lock", "other.yaml", "--force", "--json").finding("not-ours")
    assert "same stem" in run("lock", "spec.yml", "--force", "--json").finding("not-ours")
    assert Path("requirements.txt").read_bytes() == before
    assert "old-output" in lock(output="env/train.txt").codes
    assert Path("env/train.txt").read_bytes() == before.replace(b"spec.yaml", b"../spec.yaml")


def test_a_failed_write_changes_no_file(aged):
    before = Path("spec.lock.json").read_bytes()
    result = aged("--upgrade", output="requirements.txt/under-a-file.txt")
    assert (result.code, result.codes) == (3, ["write-failed"])
    assert files().keys() == {"spec.yaml", "spec.lock.json", "requirements.txt"}
    assert Path("spec.lock.json").read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "<<<<<<< HEAD\n" + text,
        lambda text: "[]",
        lambda text: json.dumps({**json.loads(text), "packages": json.loads(text)["packages"][1:]}),
        lambda text: text.replace('"version": "1"', '"version": "1\\n--no-index"'),
        lambda text: text.replace('"version": "1"', '"version": "2"'),
        lambda text: json.dumps({**json.loads(text), "packages": json.loads(text)["packages"][::2]}),
    ],
)
def test_a_damaged_lock_needs_force(aged, damage):
    path = Path("spec.lock.json")
    path.write_text(damage(path.read_text()))
    result = aged()
    assert (result.code, set(result.codes)) == (2, {"bad-lock"})
    assert aged("--force").code == 0


def test_a_newer_lock_is_never_replaced(aged):
    Path("spec.lock.json").write_text('{"version": 3}')
    assert aged("--force").codes == ["newer-lock"]


def test_a_version_1_lock_opens_whole(run):
    """These files stay as they are for good: later versions must still read them, and agree with them."""
    shutil.copytree(ROOT / "tests/version1", ".", dirs_exist_ok=True)
    assert run("lock", "spec.yaml", "--check").code == 0
    assert run("export", "spec.yaml", "--format", "requirements").out == Path("requirements.txt").read_text()


def test_a_file_that_the_user_writes_during_the_solve_is_left_alone(basic, lock):
    basic.fault = lambda handler: not Path("requirements.txt").write_text("mine\n")
    assert lock().codes == ["not-ours"]
    assert (Path("requirements.txt").read_text(), Path("spec.lock.json").exists()) == ("mine\n", False)
