"""What the tests of `sync` and `dockerfile` share."""

import platform
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest
from loopback import source_tree

from resolver.machine.prefix import Prefix

PYTHON = "{}.{}".format(*sys.version_info)
ANY = "py3-none-manylinux_2_17_x86_64"

installs_here = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64") or sys.version_info >= (3, 14),
    reason="installs a linux-64 lock of torch 2.8.0, which ends at Python 3.13",
)


def installed(prefix=".venv"):
    return {each.name: each.version for each in Prefix(Path(prefix)).list_distributions() if each.name != "pip"}


def site(prefix=".venv"):
    [found] = Prefix(Path(prefix)).site_packages
    return found


def evaluate(code, prefix=".venv"):
    done = subprocess.run([f"{prefix}/bin/python", "-IB", "-c", code], capture_output=True, text=True, check=False)
    return (done.stdout or done.stderr).strip().splitlines()[-1]


def put(*words, prefix=".venv"):
    """Install something behind sync's back."""
    command = [sys.executable, "-m", "uv", "pip", "install", "-q", "--no-cache", "--no-config", "--no-deps"]
    subprocess.run([*command, "--python", f"{prefix}/bin/python", *words], check=True)


def lend_pip():
    """ensurepip takes seconds, and one test covers it."""
    venv.create(".venv", symlinks=True)
    (site() / "pip").symlink_to(Path(find_spec("pip").origin).parent)


def folder(path, name, version):
    Path(path).mkdir()
    for file, text in source_tree(name, version).items():
        Path(path, file).write_text(text)
    return path


def commit(path):
    """Commit all of a folder, and return its address."""
    git = ["git", "-C", path, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Change"]):
        subprocess.run([*git, *words], check=True)
    return Path(path).absolute().as_uri()


def tree(root):
    return {path: path.is_file() and path.read_bytes() for path in Path(root).rglob("*")}


def reasons(result):
    assert result.code == 0, result.out + result.err
    return {each["name"]: each["reason"] for each in result.json["changes"]}
