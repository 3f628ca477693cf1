"""`sync` after an edit, a move, a failure or a signal, and on a machine with little that can be written."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from conftest import ROOT
from environments import ANY, PYTHON, evaluate, installed, installs_here, lend_pip, reasons, site, tree
from locked_project import LOCKED
from loopback import Index

pytestmark = [pytest.mark.slow, installs_here]


def edit_in_place(path, old, new):
    with path.open("r+") as file:
        text = file.read().replace(old, new)
        file.seek(0)
        file.write(text)


def without_ledger(root):
    return {path: data for path, data in tree(root).items() if path.name != "ledger.json"}


@pytest.mark.parametrize("new", ["6.6.6", "6.6.6.6.6"], ids=["same size", "larger"])
@pytest.mark.parametrize("mode", ["hardlink", "copy", "symlink"])
def test_an_edit_does_not_reach_the_next_environment(index, sync, monkeypatch, new, mode):
    monkeypatch.setenv("UV_LINK_MODE", "hardlink")
    sync()
    edit_in_place(site() / "jinja2/__init__.py", "3.1.6", new)
    monkeypatch.setenv("UV_LINK_MODE", mode)
    index.log.clear()
    assert sync("--prefix", "next").code == 0
    assert evaluate("import jinja2; print(jinja2.__version__)", "next") == "3.1.6"
    assert [path for path in index.whole_downloads() if "torch" in path] == []
    assert (reasons(sync("--prefix", "next")), reasons(sync())) == ({}, {"jinja2": "damaged"})


def test_an_edit_with_an_older_time(sync):
    sync()
    edit_in_place(site() / "jinja2/__init__.py", "3.1.6", "6.6.6")
    os.utime(site() / "jinja2/__init__.py", (1e9, 1e9))
    assert sync("--prefix", "next").code == 0
    assert evaluate("import jinja2; print(jinja2.__version__)", "next") == "3.1.6"
    assert reasons(sync()) == {"jinja2": "damaged"}


def test_a_moved_environment_keeps_what_was_added_to_its_activation(sync):
    sync()
    Path(".venv/bin/activate.local").write_text("mine")
    script = Path(".venv/bin/activate")
    script.write_text(script.read_text() + "export MINE=1\n")
    os.utime(script, (script.stat().st_mtime + 5,) * 2)
    Path(".venv").rename("moved")
    assert sync("--prefix", "moved").finding("displaced").count("bin/activate") == 1
    assert "MINE" in Path("moved/.envresolve-sync/kept/bin/activate").read_text()
    assert (Path("moved/bin/activate.local").read_text(), "/moved" in Path("moved/bin/activate").read_text()) == (
        "mine",
        True,
    )


def test_a_moved_conda_environment_keeps_its_settings(forge, lock, run):
    assert (lock(prefer="conda").code, run("sync").code) == (0, 0)
    Path(".venv/conda-meta/pinned").write_text("numpy <2")
    Path(".venv").rename("moved")
    assert "recreated" in run("sync", "--json", "--prefix", "moved").codes
    assert Path("moved/conda-meta/pinned").read_text() == "numpy <2"


def test_a_failed_install_spares_what_a_job_writes_meanwhile(index, relock, sync):
    sync()
    index.add("jinja2", "3.2")
    relock(packages=["jinja2==3.2"])
    Path(".venv/runs").mkdir()
    index.fault = lambda handler: Path(".venv/runs/last.pt").touch() or handler.answer(404)
    assert (sync().code, Path(".venv/runs/last.pt").exists()) == (3, True)


def test_a_file_that_was_only_touched_is_no_damage(sync):
    sync()
    (site() / "jinja2/__init__.py").touch()
    assert reasons(sync()) == {}


def test_code_added_inside_a_package_is_not_called_equal(sync):
    sync()
    (site() / "jinja2/patch.py").touch()
    assert "stays as it is: jinja2/patch.py" in sync().finding("unrecorded")


def test_a_moved_environment_keeps_the_users_files(index, relock, sync):
    sync()
    mine = {"bin/train.sh": "mine", f"lib/python{PYTHON}/site-packages/jinja2/notes.txt": "also mine"}
    for name, text in mine.items():
        Path(".venv", name).write_text(text)
    Path(".venv/bin/data").symlink_to("/nonexistent")
    Path(".venv").rename("moved")
    assert "3 files of no package, such as bin/data, will stay" in sync("--prefix", "moved").finding("recreated")
    assert {name: Path("moved", name).read_text() for name in mine} == mine
    assert (Path("moved/bin/data").is_symlink(), installed("moved")) == (True, LOCKED)
    assert list(Path("moved/.envresolve-sync").glob("*/")) == []

    Path("moved").rename("again")
    index.add("jinja2", "3.2", wheel={"members": {"jinja2/notes.txt": "theirs"}})
    relock(packages=["jinja2==3.2"])
    kept = sync("--prefix", "again").json["findings"][-1]["message"].split()[-1]
    assert Path(kept).read_text() == "also mine"


def test_an_environment_that_cannot_be_made_anew_stays_as_it_was(index, sync):
    sync()
    Path(".venv/bin/train.sh").write_text("mine")
    Path(".venv").rename("moved")
    before = tree("moved")
    index.fault = lambda handler: handler.answer(404)
    assert sync("--prefix", "moved", "--cache-dir", "empty").code == 3
    assert tree("moved") == before


def test_a_link_to_a_folder_that_is_not_there_yet(sync, tmp_path):
    Path(".venv").symlink_to(tmp_path / "scratch/me/env")
    assert (sync("--dry-run").code, (tmp_path / "scratch").exists()) == (0, False)
    assert sync().json["created"]
    assert (Path(".venv").is_symlink(), installed(tmp_path / "scratch/me/env")) == (True, LOCKED)
    assert (sync().codes, reasons(sync())) == ([], {})


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_a_failed_download_leaves_nothing_behind(index, relock, sync, installer):
    lend_pip()
    sync()
    upload = index.add("jinja2", "3.2")
    relock(packages=["jinja2==3.2"])
    del index.files[upload.path]
    before = without_ledger(".venv")
    assert sync("--installer", installer).code == 3
    assert without_ledger(".venv") == before


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_a_wheel_that_fails_half_way_leaves_nothing_behind(index, relock, sync, installer):
    lend_pip()
    sync()
    members = {"jinja2/new.py": "", "extra/new.py": "", "jinja2-3.2.data/scripts/tool": "#!python\n"}
    index.add("jinja2", "3.2", wheel={"members": members})
    relock(packages=["jinja2==3.2"])
    Path(".venv/bin/tool").mkdir()
    Path(".venv/bin/tool/mine").touch()
    assert sync("--installer", installer).code == 3
    relock(packages=["jinja2==3.1.6"])
    assert sync("--installer", installer).code == 0
    assert (installed(), list(site().glob("*/new.py")), (site() / "extra").exists()) == (LOCKED, [], False)
    assert (Path(".venv/bin/tool/mine").exists(), sync().codes) == (True, [])


def test_sigterm_stops_the_installer_and_tidies_up(index, sync, tmp_path):
    asked, release = threading.Event(), threading.Event()
    index.fault = lambda handler: handler.path.endswith(".whl") and (asked.set() or release.wait(30))
    (tmp_path / "tmp").mkdir()
    env = {**os.environ, "PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path / "tmp")}
    command = [sys.executable, "-m", "resolver", "sync", "spec.yaml"]
    with subprocess.Popen(command, env=env, start_new_session=True, stderr=subprocess.PIPE, text=True) as process:
        assert asked.wait(30)
        process.send_signal(signal.SIGTERM)
        assert (process.communicate(timeout=30)[1], process.returncode) == ("error[interrupted] interrupted\n", 130)
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    release.set()
    assert list((tmp_path / "tmp").glob("envresolve-*")) == []


@pytest.fixture(params=["/proc/none", os.devnull])
def closed_home(monkeypatch, request):
    for name in ("ENVRESOLVE_CACHE_DIR", "ENVRESOLVE_DATA_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", request.param)


@pytest.mark.parametrize("flags", [[], ["--cache-dir", "/proc/none"], ["--installer", "pip"]], ids=str)
def test_a_home_that_cannot_be_written(sync, closed_home, flags):
    lend_pip()
    assert (sync(*flags).code, installed()) == (0, LOCKED)


def test_conda_with_a_home_that_cannot_be_written(forge, closed_home, lock, run):
    assert lock(prefer="conda").code == 0
    assert reasons(run("sync", "--json"))["pytorch"] == "missing"
    assert Path(".venv/share/pytorch.txt").exists()


def test_an_edit_does_not_reach_the_next_conda_environment(forge, lock, run):
    lock(prefer="conda")
    run("sync")
    edit_in_place(Path(".venv/share/pytorch.txt"), "2.8.0", "6.6.6")
    assert run("sync", "--prefix", "next").code == 0
    assert Path("next/share/pytorch.txt").read_text().startswith("2.8.0")
    assert reasons(run("sync", "--json")) == {"pytorch": "damaged"}


@pytest.mark.parametrize("place", ["/whl", "/packages/ab"])
def test_rocms_triton_comes_from_the_mirror(index, relock, run, place):
    mirror = Index()
    for server, at in ((index, "/whl"), (mirror, place)):
        server.add_torch("2.8.0+rocm6.4", "pytorch-triton-rocm==3.4.0", tag=ANY)
        server.add("pytorch-triton-rocm", "3.4.0", folder="rocm6.4", at=at)
    # The index links to it on another host, as PyTorch's does.
    triton = index.pages["/whl/rocm6.4/pytorch-triton-rocm/"][0]
    relock(gpu="MI300X")
    text = Path("spec.lock.json").read_text()
    Path("spec.lock.json").write_text(text.replace(index.url + triton.path, f"http://127.0.0.1:9{triton.path}"))
    index.log.clear()
    result = run("sync", "--torch-index-url", f"{mirror.url}/whl")
    mirror.close()
    assert (result.code, "pytorch-triton-rocm" in installed(), index.whole_downloads()) == (0, True, [])
