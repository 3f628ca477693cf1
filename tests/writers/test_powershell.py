"""The commands that are printed for Windows, run by PowerShell with programs that tell what they were given."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
needs_powershell = pytest.mark.skipif(not shutil.which("pwsh") or os.name == "nt", reason="needs pwsh, on POSIX")

WINDOWS = "cp311-cp311-win_amd64"
TELLER = """
import json, os, sys
names = ("CONDA_OVERRIDE_CUDA", "PIP_NO_DEPS", "TORCH_CUDA_ARCH_LIST")
print(json.dumps([sys.argv[-1], {name: os.environ[name] for name in names if name in os.environ}]))
sys.exit(int(os.environ["STATUS"]))
"""


def paste(line, status=0):
    """Return the last argument and the variables of each program that the line starts."""
    Path("programs").mkdir(exist_ok=True)
    for name in ("pip", "conda"):
        Path("programs", name).write_text(f"#!{sys.executable}{TELLER}")
        Path("programs", name).chmod(0o755)
    path = os.pathsep.join([str(Path("programs").absolute()), os.environ["PATH"]])
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    env = {**os.environ, **quiet, "PATH": path, "STATUS": str(status)}
    done = subprocess.run(["pwsh", "-NoProfile", "-c", line], env=env, capture_output=True, text=True, check=False)
    assert done.stderr == ""
    return list(map(json.loads, done.stdout.splitlines()))


@pytest.fixture
def compiling(index, lock):
    index.add_torch("2.8.0+cu128", tag=WINDOWS)
    for name in ("setuptools", "wheel", "ninja"):
        index.add(name, "80")
    index.add_source("kernels", "1", files={"setup.py": "CUDAExtension"})
    keys = {"platform": "win-64", "gpu": ["A100", "H100"], "packages": ["kernels"], "compile": ["kernels"]}
    return lambda *flags: lock(*flags, **keys)


@needs_powershell
def test_pips_steps(compiling):
    out = "it's \u2019$mine; (1)"
    line = compiling("--out", out).json["next"]
    first = [f"{out}/requirements.txt", {}]
    second = [f"{out}/requirements.compile.txt", {"TORCH_CUDA_ARCH_LIST": "8.0;9.0"}]
    assert "&&" not in line
    assert paste(f"{line}; pip later") == [first, second, ["later", {}]]
    assert paste(line, status=1) == [first]


@needs_powershell
def test_condas_step(index, forge, lock):
    forge.add_python("3.11.9", subdir="win-64")
    forge.add_torch("2.8.0", "cuda128", subdir="win-64")
    index.add("tool", "1")
    line = lock(prefer="conda", platform="win-64", pip=["tool"]).json["next"]
    assert paste(line) == [["env.yml", {"CONDA_OVERRIDE_CUDA": "12.8", "PIP_NO_DEPS": "1"}]]
    assert line.replace("env.yml", "<this file>") in Path("env.yml").read_text()


def test_an_output_with_a_command_for_cmd_is_still_current(compiling, run):
    compiling()
    path = Path("requirements.compile.txt")
    text = path.read_text()
    head, _, rest = text.partition(" with: ")
    settings = json.loads(Path("spec.lock.json").read_text())["packages"][0]["source"]["env"]
    command = "pip install --no-deps --require-hashes --no-build-isolation -r <this file>"
    earlier = "".join(f'set "{name}={value}" && ' for name, value in sorted(settings.items())) + command
    path.write_text(f"{head} with: {earlier}\n" + rest.partition("\n")[2])
    assert run("lock", "--check").code == 0
    assert (compiling().code, path.read_text()) == (0, text)
