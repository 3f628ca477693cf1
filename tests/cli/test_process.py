"""The command as a process: installed from a wheel, on a terminal, interrupted, and what it imports."""

import os
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest
from conftest import ROOT

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "resolver"]
SPEC = "torch: 2.8.0\ngpu: H100\npython: 3.11\n"
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and terminals")


def test_a_built_wheel_locks_outside_the_checkout(basic, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("torch_envresolve-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    Path("spec.yaml").write_text(SPEC)
    code = "import resolver.matrix.loading as d, resolver.cli as c; print(d.DATA); c.entry()"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    out = subprocess.check_output([sys.executable, "-c", code, "lock", "spec.yaml"], env=environment, text=True)
    assert out.startswith(str(tmp_path / "site/resolver/data"))
    assert "torch==2.8.0+cu128" in Path("requirements.txt").read_text()


def test_equal_inputs_give_equal_bytes_in_other_processes(basic):
    for name in "abcdef":
        basic.add(name, "1", "a[x,y]", "f; extra == 'x'", "e; extra == 'y'")
    Path("spec.yaml").write_text(SPEC + "packages: [b, c, d]\n")
    for seed in "12":
        subprocess.run(
            [*COMMAND, "lock", "spec.yaml", "--out", seed], env={**os.environ, "PYTHONHASHSEED": seed}, check=True
        )
    for name in ("spec.lock.json", "requirements.txt"):
        assert Path("1", name).read_bytes() == Path("2", name).read_bytes()


@pytest.mark.parametrize("words", [["explain", "--gpu", "H100"], ["matrix"]])
def test_offline_commands_load_no_heavy_library(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *words], capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "resolver" in loaded
    assert loaded.isdisjoint({"requests", "urllib3", "pydantic", "rich", "resolvelib"})


def test_an_offline_solve_loads_no_http_library(basic, lock):
    lock()
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "lock", "spec.yaml", "--offline", "--out", "again"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert loaded & {"resolvelib", "requests", "pydantic", "rattler", "rich"} == {"resolvelib"}


@posix
def test_an_interrupt_exits_130_and_writes_nothing(basic):
    asked, done = threading.Event(), threading.Event()
    basic.fault = lambda handler: asked.set() or done.wait(30)
    Path("spec.yaml").write_text(SPEC)
    with subprocess.Popen(
        [*COMMAND, "lock", "spec.yaml"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509 (a shell's background job ignores it)
    ) as process:
        assert asked.wait(30)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=10)[1] == "error[interrupted] interrupted\n"
    done.set()
    assert (process.returncode, list(Path().iterdir())) == (130, [Path("spec.yaml")])


@posix
def test_progress_shows_on_a_terminal(basic):
    Path("spec.yaml").write_text(SPEC)
    ours, theirs = os.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    out = subprocess.check_output([*COMMAND, "lock", "spec.yaml"], stderr=theirs, env=environment, text=True)
    assert b"Choosing a build" in os.read(ours, 1 << 16)
    assert out.startswith("Locked 1 package.\n")
    os.close(ours)
    os.close(theirs)


@posix
def test_a_closed_pipe_does_not_change_the_exit_code():
    reading, writing = os.pipe()
    os.close(reading)
    words = ["explain", "--torch", "2.6.0", "--gpu", "5090", "--json"]
    done = subprocess.run([*COMMAND, *words], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
