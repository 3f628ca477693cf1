"""`sync` of conda locks, with the real rattler."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from channel import make_archive
from environments import ANY, PYTHON, evaluate, installed, installs_here, put, reasons, site, tree
from loopback import make_wheel

from resolver.machine.prefix import Prefix, PrefixKind

pytestmark = [pytest.mark.slow, installs_here]
SITE = f"lib/python{PYTHON}/site-packages"


def project(name, version):
    return {
        f"{SITE}/{name}/__init__.py": f"__version__ = 'conda {version}'\n",
        f"{SITE}/{name}-{version}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
    }


@pytest.fixture
def relock(forge, lock):
    forge.add_python(f"{PYTHON}.50")
    forge.add_torch("2.8.0", "cuda129", python=PYTHON)
    for version in ("1", "2"):
        forge.add_for_python("tqdm", version, files=project("tqdm", version))

    def command(**keys):
        result = lock(**{"prefer": "conda", "python": PYTHON, **keys, "packages": ["pip", *keys.get("packages", ())]})
        assert result.code == 0, result.out

    command(packages=["tqdm==1"])
    return command


@pytest.fixture
def sync(relock, run):
    return lambda *flags: run("sync", "spec.yaml", "--json", *flags)


def conda_installed():
    return {each.name: each.version for each in Prefix(Path(".venv")).list_conda_packages()}


def lend_python():
    """The channel's Python is empty, so the environment borrows this one, as a venv does."""
    Path(".venv/bin").mkdir()
    Path(".venv/bin/python").symlink_to(Path(sys.executable).resolve())
    Path(".venv/bin/pyvenv.cfg").write_text(f"home = {Path(sys.executable).resolve().parent}\n")


def test_an_environment_follows_its_lock(index, relock, sync):
    assert sync().json["created"]
    rows = json.loads(Path("spec.lock.json").read_text())["packages"]
    assert conda_installed() == {row["name"]: row["version"] for row in rows}
    index.log.clear()
    assert (reasons(sync()), index.log) == ({}, [])
    relock(packages=["tqdm==2"])
    assert reasons(sync()) == {"tqdm": "version"}
    assert installed() == {"tqdm": "2"}
    relock()
    assert reasons(sync()) == {"tqdm": "stray"}
    assert installed() == {}


def test_wheels_beside_conda(index, relock, sync):
    sync()
    lend_python()
    index.add("clearml", "1", "tqdm")
    relock(packages=["tqdm==1"], pip=["clearml"])
    assert reasons(sync()) == {"clearml": "missing"}
    assert evaluate("import clearml, tqdm; print(tqdm.__version__)") == "conda 1"

    # pip replaces conda's package without a word.
    shutil.rmtree(site() / "tqdm-1.dist-info")
    filename, content, _ = make_wheel("tqdm", "9", "py3-none-any")
    Path(filename).write_bytes(content)
    put(filename)
    changes = [(each["manager"], each["name"], each["reason"]) for each in sync().json["changes"]]
    assert changes == [("conda", "tqdm", "damaged"), ("pip", "tqdm", "stray")]
    assert evaluate("import tqdm; print(tqdm.__version__)") == "conda 1"
    assert (installed(), reasons(sync())) == ({"clearml": "1", "tqdm": "1"}, {})


def test_damage_is_mended_although_the_cache_shares_the_file(sync):
    sync()
    (site() / "tqdm/__init__.py").write_text("broken(")
    next(Path(".venv/conda-meta").glob("libtorch-*")).write_text('{"name": "lib')
    assert reasons(sync()) == {"libtorch": "missing", "tqdm": "damaged"}
    assert (site() / "tqdm/__init__.py").read_text() == "__version__ = 'conda 1'\n"


def test_other_bytes_are_refused_and_nothing_is_lost(index, relock, sync):
    sync()
    relock(packages=["tqdm==2"])
    upload = index.files["/conda/conda-forge/linux-64/tqdm-2-pyh0_0.tar.bz2"]
    upload.content = make_archive({"name": "tqdm", "version": "2", "build": "pyh0_0", "build_number": 0}, {"x": ""})
    result = sync()
    assert (result.code, result.codes) == (3, ["hash-mismatch"])
    assert installed() == {"tqdm": "1"}


def test_a_post_link_script_that_fails_is_run_again(forge, relock, sync):
    forge.add("tool", "1", files={"bin/.tool-post-link.sh": 'test -e "$PREFIX/../ready" && touch "$PREFIX/linked"'})
    relock(packages=["tool"])
    assert "post-link script of tool" in sync().finding("install-failed")
    Path("ready").touch()
    assert reasons(sync()) == {"tool": "missing"}
    assert Path(".venv/linked").exists()


def test_changing_the_kind_of_environment(index, relock, sync):
    sync()
    shutil.copytree(".venv", "theirs", ignore=shutil.ignore_patterns(".envresolve*"))
    assert reasons(sync("--prefix", "theirs")) == {}
    before = tree("theirs")
    index.add_torch("2.8.0+cu128", tag=ANY)
    index.add("pip", "25.0")
    relock(prefer="pip")
    assert (sync("--prefix", "theirs").codes, tree("theirs")) == (["wrong-environment"], before)
    assert (sync().codes, Prefix(Path(".venv")).kind) == (["recreated"], PrefixKind.VENV)
    relock()
    assert (sync().codes, Prefix(Path(".venv")).kind) == (["recreated"], PrefixKind.CONDA)
