"""A real process that is killed, runs out of disk, or meets another."""

import itertools
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")]

NAMES = ("spec.lock.json", "requirements.txt")
# Signals itself just before its nth step that changes the project's folder.
STOPPED = """
import os, signal, sys
from resolver.cli import entry

number, left = int(sys.argv.pop(1)), [int(sys.argv.pop(1))]
signal.signal(signal.SIGINT, signal.default_int_handler)

def hook(event, args):
    if event in ("open", "os.rename", "os.chmod") and str(args[0]).endswith(".tmp") and "project" in str(args[0]):
        left[0] -= 1
        if left[0] == 0:
            os.kill(os.getpid(), number)

sys.addaudithook(hook)
entry()
"""


def start(*words, code="from resolver.cli import entry; entry()"):
    command = [sys.executable, "-c", code, *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def finish(process):
    return process.communicate(timeout=120)[0], process.returncode


def files():
    return {name: Path(name).read_bytes() for name in NAMES}


@pytest.fixture
def versions(basic, lock):
    """The files before and after an upgrade, with the earlier ones in place."""
    basic.add("a", "1")
    lock(packages=["a"])
    old = files()
    basic.add("a", "2")
    lock("-U", packages=["a"])
    new = files()
    restore(old)
    return old, new


def restore(contents):
    for name, content in contents.items():
        Path(name).write_bytes(content)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", None)])
def test_stopped_at_each_step(versions, run, number):
    old, new = versions
    for step in itertools.count(1):
        restore(old)
        said, code = finish(start(int(number), step, "lock", "spec.yaml", "-U", code=STOPPED))
        if code == 0:
            break
        assert (code, "Traceback" in said) == (130 if number in (signal.SIGINT, signal.SIGTERM) else -number, False)
        assert all(content in (old[name], new[name]) for name, content in files().items())
        assert run("lock", "spec.yaml", "--check").code == (0 if files() in (old, new) else 1)
    assert step > len(NAMES) * 2
    assert (files(), sorted(path.name for path in Path().iterdir())) == (new, sorted([*NAMES, "spec.yaml"]))


def test_a_full_disk(versions):
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700)); import resolver.__main__"
    said, code = finish(start("lock", "spec.yaml", "-U", "--cache-dir", "../new", code=limited))
    assert (code, "spec.lock.json: error[write-failed] cannot be written: File too large" in said) == (3, True), said
    assert (files(), len(list(Path().iterdir()))) == (versions[0], 3)


def test_two_runs_at_once_share_a_cold_cache(versions, run):
    both = [start("lock", "spec.yaml", "-U", "--cache-dir", "../shared") for _ in range(2)]
    assert [finish(process)[1] for process in both] == [0, 0]
    assert (files(), run("lock", "spec.yaml", "--check").code) == (versions[1], 0)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:9] + b"\xff" + data[10:], None])
def test_a_damaged_cache_heals(versions, run, basic, tmp_path, damage):
    for path in [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]:
        if damage:
            path.write_bytes(damage(path.read_bytes()))
        else:
            path.unlink()
            path.mkdir()
    assert (run("lock", "spec.yaml", "-U").code, files()) == (0, versions[1])
    restore(versions[0])
    assert (run("lock", "spec.yaml", "-U", "--offline").code, files()) == (0, versions[1])


def test_a_cache_that_cannot_be_written(versions, run):
    assert (run("lock", "spec.yaml", "-U", "--cache-dir", "/proc/none").code, files()) == (0, versions[1])
