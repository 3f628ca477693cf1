"""Each format, read by its real consumers."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from environments import PYTHON, installs_here
from packaging.pylock import Pylock

pytestmark = pytest.mark.slow

PIP = [sys.executable, "-m", "pip", "install", "--no-cache-dir", "--disable-pip-version-check", "--no-compile"]
UV = [sys.executable, "-m", "uv", "pip", "install", "--no-cache", "--no-config", "--python", sys.executable]


@pytest.fixture
def locked(index, lock):
    """A GTX 1080 Ti's lock, on indexes that also offer every wrong file."""
    tag = "py3-none-manylinux_2_28_x86_64"
    index.add_torch("2.8.0+cu126", "jinja2", "fast[x]", tag=tag)
    index.add_torch("2.8.0+cu128", tag=tag)
    index.add_torch("2.8.0", tag=tag)
    index.add_torch("0.23.0+cu126", "torch==2.8.0", name="torchvision", tag=tag)
    index.add("torchcodec", "0.7.0", tag=tag, folder="cu126", wheel={"members": {"torchcodec/cuda.txt": ""}})
    index.add("torchcodec", "0.7.0", tag=tag)
    index.add("jinja2", "3.1.6", folder="cu126", at="/whl", wheel={"members": {"jinja2/stale.txt": ""}})
    index.add("jinja2", "3.1.6")
    index.add("fast", "1", "jinja2; extra == 'x'", tag=tag)
    index.add("fast", "1", tag="py3-none-manylinux_2_30_x86_64")
    return lock(gpu="GTX 1080 Ti", python=PYTHON, packages=["torchvision", "torchcodec"])


def install(command, name, *words):
    subprocess.run([*command, "-q", "--target", name, *words], check=True, timeout=120)
    found = (path for path in Path(name).rglob("*") if path.is_file() and path.suffix in (".py", ".txt"))
    return {path.relative_to(name).as_posix(): path.read_text() for path in found}


@installs_here
def test_pip_and_uv_install_the_same_files(locked, run):
    assert "torch==2.8.0+cu126 \\\n" in Path("requirements.txt").read_text()
    assert run("export", "spec.yaml", "--format", "pylock", "-o", "pylock.toml").code == 0
    assert "fast[x]==1 \\\n" in Path("requirements.txt").read_text()
    by_pip = install(PIP, "pip-site", "--require-hashes", "-r", "requirements.txt")
    assert install(UV, "uv-site", "--require-hashes", "-r", "requirements.txt") == by_pip
    assert install(UV, "pylock-site", "-r", "pylock.toml") == by_pip
    assert "2.8.0+cu126" in by_pip["torch/__init__.py"]
    assert "manylinux_2_28" in by_pip["fast/__init__.py"]
    assert [name for name in by_pip if name.endswith(".txt")] == ["torchcodec/cuda.txt"]


def test_pylock_holds_every_pin(index, lock, run):
    index.add_torch("2.8.0+cu128", "a")
    index.add("a", "1")
    pins = lock().json["packages"]
    document = Pylock.from_dict(tomllib.loads(run("export", "spec.yaml", "--format", "pylock").out))
    assert [(each.wheels[0].url, each.wheels[0].hashes["sha256"]) for each in document.packages] == [
        (pin["url"], pin["sha256"]) for pin in pins
    ]
    assert "3.11.9" in document.requires_python
    assert "3.12.0" not in document.requires_python


def test_export_needs_only_the_lock(basic, lock, run):
    assert run("export", "spec.yaml", "--format", "pylock", "--json").codes == ["no-lock"]
    lock()
    text = Path("requirements.txt").read_text()
    basic.fault = lambda handler: handler.answer(400)
    Path("spec.yaml").write_text("gpu: T4\n")
    stale = run("export", "spec.yaml", "--format", "requirements")
    assert stale.out == text
    assert "warning[stale-lock]" in stale.err
    Path("spec.yaml").unlink()
    assert run("export", "spec.lock.json", "--format", "requirements").out == text


def test_export_refuses(basic, lock, run):
    lock()
    Path("mine.txt").write_text("mine")
    assert run("export", "spec.yaml", "--format", "env", "-o", "env.yml").code == 1
    assert run("export", "spec.yaml", "--format", "pylock", "-o", "mine.txt").code == 2
    assert run("export", "spec.yaml", "--format", "pylock", "-o", "spec.lock.json", "--force").code == 2
    assert Path("mine.txt").read_text() == "mine"
    assert not Path("env.yml").exists()


@installs_here
def test_a_specs_name_stays_a_comment(index, run):
    index.add_torch("2.8.0+cu128", tag="py3-none-any")
    name = "coding=x\n--no-index \\.yaml"
    Path(name).write_text(f"torch: 2.8.0\ngpu: H100\npython: {PYTHON}\n")
    assert [run("lock", name, *flags).code for flags in ([], [], ["--check"])] == [0, 0, 0]
    assert list(install(PIP, "site", "--require-hashes", "-r", "requirements.txt")) == ["torch/__init__.py"]
