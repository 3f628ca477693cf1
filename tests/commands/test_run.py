"""`run`, as a process of its own."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from environments import PYTHON, installed, installs_here, put, site

pytestmark = [pytest.mark.slow, installs_here]

RUN = [sys.executable, "-m", "resolver", "run"]
ODD = " $HOME `id` \"a\" 'b' \\ é"


def start(*words, **settings):
    return subprocess.run([*RUN, *words], capture_output=True, text=True, check=False, **settings)


@pytest.fixture
def locked(index, team):
    for name in ("app", "tester"):
        index.add(name, "1")
    keys = {"packages": ["app"], "groups": {"dev": ["tester"]}, "env": {"THREADS": 4, "ODD": ODD, "EMPTY": ""}}
    assert team(**keys).code == 0
    return keys


def test_it_makes_the_environment_and_passes_on_input_output_variables_and_the_exit_code(locked):
    code = "import os, sys, torch; print(torch.__version__, input(), *sys.argv[1:]); sys.exit(7)"
    done = start("--", "python", "-c", code, "--json", "--", "--target", input="typed")
    assert (done.returncode, done.stdout) == (7, "2.8.0+cpu typed --json -- --target\n")
    assert "target ci is taken" in done.stderr
    code = "import json, os; print(json.dumps(dict(os.environ)))"
    for words in (["spec.yaml", "--target", "ci", "--"], ["--spec", "spec.lock.json"], []):
        variables = json.loads(start(*words, "python", "-c", code).stdout)
        assert [variables[name] for name in ("THREADS", "ODD", "EMPTY")] == ["4", ODD, ""]
    assert variables["VIRTUAL_ENV"] == str(Path(".venv").absolute())


def test_with_json_stdout_is_one_object(locked):
    done = start("--json", "--", "python", "-c", "print('out'); exit(3)")
    result = json.loads(done.stdout)
    assert (done.returncode, result["exit_code"], result["target"], done.stderr) == (3, 3, "ci", "out\n")
    assert {change["name"] for change in result["changes"]} == {"app", "torch"}


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, getattr(signal, "SIGUSR1", None)])
def test_signals_reach_the_program(locked, flags, number):
    code = f"import signal, sys, time; signal.signal({int(number)}, lambda *_: sys.exit(42)); "
    code += "print('ready', file=sys.stderr, flush=True); time.sleep(60)"
    words = [*RUN, *flags, "--", "python", "-c", code]
    with subprocess.Popen(words, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as process:
        assert "ready\n" in iter(process.stderr.readline, "")
        process.send_signal(number)
        assert process.wait(30) == 42


def test_the_program_starts_with_no_signal_ignored(locked):
    assert start("--", "sh", "-c", "kill -PIPE $$").returncode == -signal.SIGPIPE


def test_a_group_comes_when_it_is_asked_for_and_then_stays(locked, run):
    assert start("python", "-c", "import tester").returncode == 1
    assert start("--group", "dev", "python", "-c", "import tester").returncode == 0
    assert start("true").returncode == 0
    assert "tester" in installed()
    assert run("sync").code == 0
    assert start("--group", "dev", "python", "-c", "import tester").returncode == 0


def test_an_environment_that_drifted_is_mended(index, locked, team):
    start("true")
    index.add("app", "2")
    index.add("stray", "1")
    put("--default-index", f"{index.url}/simple", "app==2", "stray")
    assert "~ app 2 -> 1" in start("true").stderr
    assert installed() == {"app": "1", "torch": "2.8.0+cpu"}
    shutil.rmtree(site() / "app")
    assert start("python", "-c", "import app").returncode == 0
    assert team("-U", **locked).code == 0
    assert start("python", "-c", "import app; print(app.__version__)").stdout == "2\n"


def test_an_environment_that_is_up_to_date_needs_no_installer_and_no_index(index, locked):
    start("python", "-c", "import torch")
    index.log.clear()
    done = subprocess.run(
        [sys.executable, "-Ximporttime", *RUN[1:], "true"], capture_output=True, text=True, check=True
    )
    assert [name for name in ("resolver.install", "requests", "rattler") if name in done.stderr] == []
    assert index.log == []


def test_nothing_runs_on_a_stale_lock_or_without_a_program(locked):
    Path("script").write_text("#!/no/such/shell\n")
    Path("script").chmod(0o755)
    assert [start(*words).returncode for words in ([], ["--"], ["no-such-program"], ["./script"])] == [2] * 4
    with Path("spec.yaml").open("a") as file:
        file.write("glibc: 2.31\n")
    done = start("touch", "ran")
    assert (done.returncode, "stale-lock" in done.stderr) == (1, True)
    Path("spec.lock.json").unlink()
    assert start("touch", "ran").returncode == 1
    assert not Path("ran").exists()


def test_a_conda_environment_is_activated(forge, lock):
    files = {"bin/python": "#!/bin/sh\n", "etc/conda/activate.d/tool.sh": "echo noise; export TOOL=$CONDA_PREFIX/tool"}
    forge.add_python(f"{PYTHON}.50")
    forge.add_torch("2.8.0", "cpu", python=PYTHON)
    forge.add("tool", "1", files=files)
    assert lock(prefer="conda", gpu="cpu", python=PYTHON, conda=["tool"]).code == 0
    assert start("printenv", "TOOL").stdout == f"{Path('.venv').absolute()}/tool\n"
