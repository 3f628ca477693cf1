"""`sync` of packages that are built where they are installed."""

import json
import os
import shutil
from pathlib import Path

import pytest
from environments import ANY, PYTHON, commit, folder, installed, installs_here, lend_pip, reasons, site
from loopback import make_wheel

pytestmark = [pytest.mark.slow, installs_here]


@pytest.fixture
def sync(index, lock, run):
    for version in ("2.8.0+cu128", "2.8.0+cu126"):
        index.add_torch(version, tag=ANY)
    for name in ("setuptools", "wheel", "ninja"):
        index.add(name, "80")

    def command(*flags, **keys):
        locked = lock(python=PYTHON, **keys)
        assert locked.code == 0, locked.out
        # Paths start from the spec's folder, wherever the command runs.
        here = Path.cwd()
        os.chdir(here.parent)
        result = run("sync", here / "spec.yaml", "--json", *flags)
        os.chdir(here)
        return result

    return command


def saw(name):
    return json.loads((site() / name / "saw.json").read_text())


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_every_kind_of_pin(index, sync, installer):
    lend_pip()
    index.add_source("plain", "1")
    index.add_source("kernels", "1")
    linked = index.add("linked", "1+cu12torch2.8", wheel={"says": "1"})
    filename, content, _ = make_wheel("local", "1", "py3-none-any")
    Path(filename).write_bytes(content)
    repository = commit(folder("repository", "cloned", "1"))
    links = [f"linked @ {index.url}{linked.path}", f"cloned @ git+{repository}", f"./{filename}"]
    keys = {"packages": ["plain", "kernels", folder("./mine", "mine", "1"), *links], "compile": ["kernels"]}

    assert sync("--installer", installer, **keys).code == 0
    assert installed().items() >= dict.fromkeys(("plain", "kernels", "linked", "local", "cloned", "mine"), "1").items()
    assert (saw("plain"), saw("kernels")) == ({"torch": False, "archs": None}, {"torch": True, "archs": "9.0"})
    assert reasons(sync("--installer", installer, **keys)) == {}


def test_a_build_follows_torch_and_the_gpu(index, sync):
    index.add_source("kernels", "1")
    keys = {"packages": ["kernels"], "compile": ["kernels"]}
    sync(**keys)
    assert reasons(sync(gpu="A100", **keys)) == {"kernels": "rebuild"}
    assert saw("kernels")["archs"] == "8.0"
    assert reasons(sync(gpu="A100", cuda="12.6", **keys)) == {"kernels": "rebuild", "torch": "version"}


def test_a_folder_and_a_repository_that_change(sync):
    keys = {"packages": [folder("./mine", "mine", "1"), f"cloned @ git+{commit(folder('repository', 'cloned', '1'))}"]}
    sync(**keys)
    Path("mine/new.py").touch()
    Path("repository/new.py").touch()
    commit("repository")
    assert reasons(sync(**keys)) == {"mine": "rebuild"}
    Path("spec.lock.json").unlink()
    assert reasons(sync(**keys)) == {"cloned": "version"}
    keys["packages"][0] = "-e ./mine"
    assert reasons(sync(**keys)) == {"mine": "rebuild"}
    Path("mine/newer.py").touch()
    assert reasons(sync(**keys)) == {}


def test_a_failed_build_costs_only_itself(index, sync):
    index.add_source(
        "kernels", "1", files={"backend.py": "raise SystemExit('nvcc: not found')", "setup.py": "CUDAExtension"}
    )
    keys = {"packages": ["kernels"], "compile": ["kernels"]}
    told = sync(**keys).finding("install-failed")
    assert "nvcc: not found" in told
    assert "toolkit of torch 2.8.0+cu128" in told
    assert reasons(sync("--dry-run", **keys)) == {"kernels": "missing"}


def test_an_editable_leads_to_the_checkout_that_was_synced(sync, run):
    sync(packages=[f"-e {folder('./mine', 'mine', '1')}"])
    shutil.copytree("mine", "other/mine")
    shutil.copy("spec.lock.json", "other")
    assert reasons(run("sync", "other/spec.lock.json", "--prefix", ".venv", "--json")) == {"mine": "rebuild"}


def test_a_hooks_repository_is_not_the_installers(sync, monkeypatch):
    packages = [f"mine @ git+{commit(folder('mine', 'mine', '1'))}"]
    lend_pip()
    monkeypatch.setenv("GIT_INDEX_FILE", str(Path("users-index").absolute()))
    assert sync("--installer", "pip", packages=packages).code == 0
    assert not Path("users-index").exists()
