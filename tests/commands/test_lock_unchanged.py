"""An unchanged lock is answered with no index, and anything that could change the answer is seen."""

import subprocess
import sys
from pathlib import Path

import pytest
from reports import H100, Machine

pytestmark = pytest.mark.slow

pytest_plugins = ["stand_ins"]


def imported(*words):
    command = [sys.executable, "-X", "importtime", "-m", "resolver", *words]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


@pytest.fixture
def settled(basic, lock, run):
    lock(torch="2.8", driver="535.104.05")
    return run("lock", "spec.yaml")


@pytest.mark.parametrize("flags", [[], ["--check"]])
def test_nothing_changed_loads_no_solver_and_asks_no_index(settled, basic, flags):
    basic.log.clear()
    loaded = imported("lock", "spec.yaml", *flags)
    assert ("resolver.lock" in loaded, basic.log) == (True, [])
    assert loaded.isdisjoint({"resolvelib", "rattler", "requests", "rich"})


@pytest.mark.parametrize("flags", [[], ["--json"], ["--check"], ["--check", "--json"]])
def test_an_empty_cache_gives_the_same_answer(settled, run, flags):
    assert "minor-compatibility" in settled.err
    assert run("lock", "spec.yaml", *flags) == run("lock", "spec.yaml", *flags, "--cache-dir", "empty")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("spec.yaml", "H100", "A100"), ("spec.lock.json", '"H100"', '"A100"'), ("requirements.txt", "2.8.0", "2.9.0")],
)
def test_an_edit_is_seen(settled, run, name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))
    assert run("lock", "spec.yaml", "--check").code == 1
    assert run("lock", "spec.yaml", "--json").json["written"]


def test_a_new_team_matrix_or_index_is_seen(settled, run, closed_port, monkeypatch):
    Path("envresolve-matrix.yaml").write_text("[")
    assert run("lock", "spec.yaml", "--json").codes == ["bad-data"]
    Path("envresolve-matrix.yaml").unlink()
    monkeypatch.setenv("ENVRESOLVE_TORCH_INDEX_URL", closed_port)
    assert run("lock", "spec.yaml").code == 3


def test_a_new_driver_is_seen(settled, run, smi):
    Machine(run, smi).has(H100, driver="520.61.05")
    assert "host-driver" in run("lock", "spec.yaml", "--json").codes


def test_cache_dir_and_clean(settled, run, tmp_path):
    cache = tmp_path / "cache"
    assert run("cache", "dir").out == f"{cache}\n"
    (cache / "thesis").mkdir()
    (cache / "thesis" / "draft.txt").write_text("mine")
    assert run("cache", "clean", "--json").json["removed_bytes"] > 0
    assert sorted(cache.rglob("*")) == [cache / "thesis", cache / "thesis" / "draft.txt"]
    assert run("cache", "clean", "--cache-dir", "absent").code == 0
