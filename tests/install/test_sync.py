"""`sync` of pip locks, with the real uv and pip."""

import base64
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import venv
from pathlib import Path

import pytest
from conftest import ROOT, SIGKILL
from environments import PYTHON, evaluate, installed, installs_here, lend_pip, put, reasons, site, tree
from locked_project import LOCKED
from loopback import Index, make_wheel

from resolver.machine.prefix import Prefix

pytestmark = [pytest.mark.slow, installs_here]


def wheel(name, version, members=None, tag="py3-none-any"):
    filename, content, _ = make_wheel(name, version, tag, members=members)
    Path(filename).write_bytes(content)
    return filename


def edit_lock(change):
    document = json.loads(Path("spec.lock.json").read_text())
    change(document)
    Path("spec.lock.json").write_text(json.dumps(document))


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_an_environment_follows_its_lock(index, relock, sync, installer, monkeypatch):
    monkeypatch.setenv("PIP_TARGET", str(Path("elsewhere").absolute()))
    monkeypatch.setenv("UV_SYSTEM_PYTHON", "1")
    assert sync("--installer", installer).json["created"]
    assert installed() == LOCKED
    assert evaluate("import torch; print(torch.__version__)") == "2.8.0+cu128"
    assert not Path("elsewhere").exists()

    put(wheel("stray", "1"))
    index.add("jinja2", "3.1.5")
    index.add("tqdm", "4")
    relock(packages=["jinja2==3.1.5", "tqdm"])
    index.log.clear()
    assert reasons(sync("--installer", installer)) == {"jinja2": "version", "stray": "stray", "tqdm": "missing"}
    assert installed() == {**LOCKED, "jinja2": "3.1.5", "tqdm": "4"}
    assert "No module named 'stray'" in evaluate("import stray")
    assert not [path for _, path, _ in index.log if "torch" in path]


def test_nothing_to_do_touches_nothing(index, sync, run):
    assert run("sync", "spec.yaml", "-n").out.endswith("2 installed.\n  + jinja2 3.1.6\n  + torch 2.8.0+cu128\n")
    assert run("sync", "spec.yaml").out == ("Created .venv: 2 installed.\nNext:\n  envresolve verify spec.yaml\n")
    before = tree(".venv")
    index.log.clear()
    assert run("sync", "spec.lock.json").out == ".venv is equal to the lock.\n"
    assert (tree(".venv"), index.log) == (before, [])


def test_dry_run_and_keep(sync):
    assert reasons(sync("--dry-run")) == {"jinja2": "missing", "torch": "missing"}
    assert not Path(".venv").exists()
    sync()
    put(wheel("my_project", "1"), wheel("stray", "1"))
    assert reasons(sync("-n", "--keep", "My_Project")) == {"stray": "stray"}
    assert "stray" in installed()
    assert "kept: my-project" in sync("--keep", "my-project").finding("kept")
    assert installed() == {**LOCKED, "my-project": "1"}


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_other_bytes_are_refused_and_nothing_is_lost(index, relock, sync, installer):
    lend_pip()
    sync()
    put(wheel("stray", "1"))
    upload = index.add("jinja2", "3.2")
    relock(packages=["jinja2==3.2"])
    upload.content, upload.hashed = make_wheel("jinja2", "3.2", "py3-none-any", members={"x.py": ""})[1], False
    result = sync("--installer", installer)
    assert (result.code, result.codes) == (3, ["hash-mismatch"])
    assert installed() == {**LOCKED, "stray": "1"}


def test_the_same_version_from_another_file_is_replaced(sync):
    venv.create(".venv", symlinks=True)
    put(wheel("jinja2", "3.1.6", {"jinja2/other.py": ""}))
    assert reasons(sync()) == {"jinja2": "unproven", "torch": "missing"}
    assert not (site() / "jinja2/other.py").exists()
    put("--reinstall", wheel("jinja2", "3.1.6", {"jinja2/other.py": ""}))
    assert reasons(sync()) == {"jinja2": "damaged"}
    assert not (site() / "jinja2/other.py").exists()


def test_changed_files_are_restored_although_the_cache_shares_them(sync, monkeypatch):
    monkeypatch.setenv("UV_LINK_MODE", "hardlink")
    sync()
    (site() / "torch/__init__.py").write_text("broken(")
    (site() / "jinja2/__init__.py").unlink()
    assert reasons(sync()) == {"jinja2": "damaged", "torch": "damaged"}
    assert evaluate("import torch, jinja2; print(torch.__version__, jinja2.__version__)") == "2.8.0+cu128 3.1.6"
    assert reasons(sync()) == {}


def test_packages_that_share_a_file(index, relock, sync):
    """As nvidia-nccl-cu12 and -cu13 do."""
    for name, version, text in (("nccl-a", "1", "a"), ("nccl-b", "1", "bb"), ("other", "1", "bb"), ("other", "2", "")):
        index.add(name, version, wheel={"members": {"nccl/lib.so": text} if text else {}})
    for packages in (["nccl-a"], ["nccl-b"], ["nccl-b", "other==1"], ["nccl-b", "other==2"]):
        relock(packages=packages)
        assert sync().code == 0
        assert (site() / "nccl/lib.so").read_text() == ("a" if packages == ["nccl-a"] else "bb")
        assert reasons(sync()) == {}


def test_a_strays_record_cannot_delete_outside_the_prefix(sync):
    sync()
    put(wheel("stray", "1"))
    Path("mine.txt").write_text("mine")
    with (site() / "stray-1.dist-info/RECORD").open("a") as record:
        record.write(f"../../../../mine.txt,,\n{Path('spec.yaml').absolute()},,\n")
    assert reasons(sync()) == {"stray": "stray"}
    assert (Path("mine.txt").exists(), Path("spec.yaml").exists(), installed()) == (True, True, LOCKED)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (SIGKILL, -SIGKILL)])
def test_it_runs_again_after_an_interruption(index, sync, number, status):
    asked, release = threading.Event(), threading.Event()
    index.fault = lambda handler: handler.path.endswith(".whl") and (asked.set() or release.wait(30))
    command = [sys.executable, "-m", "resolver", "sync", "spec.yaml"]
    with subprocess.Popen(command, env={**os.environ, "PYTHONPATH": str(ROOT)}, start_new_session=True) as process:
        assert asked.wait(30)
        os.killpg(process.pid, number)
    release.set()
    assert (process.returncode, Prefix(Path(".venv")).is_unfinished) == (status, True)
    index.fault = lambda handler: False
    assert sync().code == 0
    assert (installed(), Prefix(Path(".venv")).is_unfinished) == (LOCKED, False)


def test_what_a_killed_installer_leaves(sync):
    sync()
    (site() / "torch-2.8.0+cu128.dist-info/RECORD").unlink()
    (site() / "jinja2-3.0.dist-info").mkdir()
    (site() / "~tray-1.dist-info").mkdir()
    (site() / "~tray").mkdir()
    assert sync().code == 0
    assert installed() == LOCKED
    assert not list(site().glob("~*"))


@pytest.mark.parametrize("left", [[], ["lib"], ["lib", "pyvenv.cfg"]], ids=len)
def test_a_venv_that_was_half_made(sync, left):
    venv.create(".venv", symlinks=True)
    for path in Path(".venv").iterdir():
        if path.name not in left:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    Path(".venv/.envresolve-sync").mkdir()
    Path(".venv/.envresolve-unfinished").touch()
    assert sync().code == 0
    assert installed() == LOCKED


def test_two_at_once(sync):
    command, env = [sys.executable, "-m", "resolver", "sync", "spec.yaml"], {**os.environ, "PYTHONPATH": str(ROOT)}
    processes = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    printed = sorted(process.communicate(timeout=60)[0].partition("\n")[0] for process in processes)
    assert printed == [".venv is equal to the lock.", "Created .venv: 2 installed."]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (["thesis.tex"], "neither a venv nor"),
        (["bin/python3", "lib/python3.11/site-packages/six.py"], "neither a venv nor"),
        (["conda-meta/conda-25.1.0-py_0.json"], "base environment"),
        (["conda-meta/frozen"], "not to be changed"),
    ],
)
def test_other_folders_are_left_alone(sync, files, cause):
    for name in files:
        Path("there", name).parent.mkdir(parents=True, exist_ok=True)
        Path("there", name).touch()
    before = tree("there")
    for prefix, told in (("there", cause), (f"there/{files[0]}", "neither a venv nor")):
        result = sync("--prefix", prefix)
        assert result.code == 2
        assert told in result.finding("not-an-environment")
    assert tree("there") == before


@pytest.mark.parametrize("prefix", [sys.prefix, sys.base_prefix], ids=["own", "base"])
def test_the_running_python_is_left_alone(sync, prefix):
    assert sync("--dry-run", "--prefix", prefix).codes == ["not-an-environment"]


def test_only_its_own_work_is_made_anew(sync):
    def break_python(prefix):
        for path in Path(prefix).glob("bin/python*"):
            path.unlink()
            path.symlink_to("/nonexistent/python")

    sync()
    break_python(".venv")
    Path(".venv/notes.txt").write_text("mine")
    assert "did not put notes.txt there" in sync().finding("wrong-environment")
    Path(".venv/notes.txt").unlink()
    assert "its Python does not run" in sync().finding("recreated")
    assert evaluate("import torch; print(torch.__version__)") == "2.8.0+cu128"

    venv.create("theirs", symlinks=True)
    break_python("theirs")
    before = tree("theirs")
    assert (sync("--prefix", "theirs").code, tree("theirs")) == (1, before)


def test_a_folder_that_was_emptied_and_put_to_other_use(sync):
    """`rm -r .venv/*` leaves the ledger, which still lists `lib` as sync's own."""
    sync()
    subprocess.run("rm -r .venv/*; mkdir .venv/lib; echo mine > .venv/lib/mine.py", shell=True, check=True)
    assert (sync().codes, Path(".venv/lib/mine.py").exists()) == (["not-an-environment"], True)
    Path(".venv/lib/mine.py").unlink()
    assert (sync().code, installed()) == (0, LOCKED)


def test_packages_that_lie_elsewhere_are_left_alone(sync):
    venv.create(".venv", symlinks=True)
    Path("shared/six-1.dist-info").mkdir(parents=True)
    (place := site()).rmdir()
    place.symlink_to(Path("shared").absolute())
    assert "its packages lie outside it" in sync().finding("not-an-environment")
    assert list(tree("shared")) == [Path("shared/six-1.dist-info")]


def test_a_venv_that_was_copied_or_whose_python_was_upgraded(sync):
    sync()
    Path("link").symlink_to(".venv")
    assert sync("--prefix", "link").codes == []
    shutil.copytree(".venv", "copy", symlinks=True)
    put(wheel("mine", "1"), prefix="copy")
    assert "would not keep mine" in sync("--prefix", "copy", "--keep", "mine").finding("wrong-environment")
    assert "moved or copied from" in sync("--prefix", "copy").finding("recreated")
    assert sync("--prefix", "copy").codes == []
    site().parent.rename(".venv/lib/python3.7")
    assert "packages for python3.7" in sync().finding("recreated")
    assert evaluate("import torch; print(torch.__version__)") == "2.8.0+cu128"


def test_what_is_beside_the_lock_is_not_called_equal(sync, run):
    sync()
    for egg in ("torch-2.1-py3.11.egg", "kernels-1-py3.11.egg"):
        (site() / egg / egg.partition("-")[0]).mkdir(parents=True)
    assert reasons(sync()) == {"kernels": "stray", "torch": "version"}
    assert (installed(), list(site().glob("*.egg"))) == (LOCKED, [])
    (site() / "copied").mkdir()
    for name in ("copied/__init__.py", "hack.pth", "notes.txt"):
        (site() / name).touch()
    result = run("sync", "spec.yaml")
    assert result.out == ".venv has the lock's packages.\n"
    assert "stays as it is: copied and hack.pth" in result.err


def test_a_venv_that_sees_the_systems_packages(sync):
    venv.create(".venv", symlinks=True, system_site_packages=True)
    assert sync("--dry-run").codes == ["system-packages"]


def test_finding_python(sync, tmp_path, monkeypatch):
    assert "nothing is not a Python" in sync("--python", "nothing").finding("no-python")
    assert sync("--python", sys.executable, "--dry-run").code == 0
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    for name in ("HOME", "PYENV_ROOT"):
        monkeypatch.setenv(name, str(tmp_path))
    edit_lock(lambda document: document["target"].update(python=f"{PYTHON}.99"))
    assert f"uv python install {PYTHON}.99" in sync().finding("no-python")
    assert not Path(".venv").exists()


def test_another_machines_lock(index, relock, sync):
    index.add("new", "1", tag="py3-none-manylinux_2_99_x86_64")
    relock(glibc="2.99")
    assert sync("--dry-run").code == 0
    relock(glibc="2.99", packages=["new"])
    assert "new needs glibc 2.99" in sync().finding("wrong-host")
    index.add_torch("2.8.0+cu128", tag="py3-none-win_amd64")
    relock(platform="win-64")
    assert "is for win-64" in sync().finding("wrong-host")
    assert not Path(".venv").exists()


def test_a_missing_or_stale_lock(sync):
    Path("spec.yaml").write_text("gpu: T4\n")
    assert sync("--dry-run").codes == ["stale-lock"]
    Path("spec.lock.json").unlink()
    assert (sync().code, sync().codes) == (2, ["no-lock"])


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_a_mirror_that_wants_a_password(index, sync, installer):
    lend_pip()
    mirror = Index()
    mirror.pages, mirror.files = index.pages, index.files
    wanted = "Basic " + base64.b64encode(b"me:s3cret@!").decode()
    mirror.fault = lambda handler: handler.headers.get("Authorization") != wanted and handler.answer(401)
    index.log.clear()

    def with_password(password):
        url = mirror.url.replace("//", f"//me:{password}@")
        return sync("--installer", installer, "--index-url", f"{url}/simple", "--torch-index-url", f"{url}/whl")

    refused, accepted = with_password("s3cret"), with_password("s3cret%40%21")
    mirror.close()
    assert (refused.code, refused.codes, accepted.code) == (3, ["install-failed"], 0)
    assert "s3cret" not in refused.out
    assert (installed(), index.log) == (LOCKED, [])
    assert not [path for path, data in tree(".venv").items() if data and b"s3cret" in data]
