"""The completion script, in a real bash."""

import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not on the PATH")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", ["explain", "export"]),
        ("lock --upgrade-", ["--upgrade-package"]),
        ("export x --format py", ["pylock"]),
        ("lock sp", ["spec.yaml"]),
    ],
)
def test_bash(run, typed, offered):
    Path("spec.yaml").touch()
    ask = f"""
        COMP_WORDS=(envresolve {typed}) COMP_CWORD={len(typed.split())} COMP_LINE="envresolve {typed}"
        $(complete -p envresolve | sed 's/.*-F //; s/ .*//')
        echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(
        ["bash", "-c", run("completion", "bash").out + ask], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == offered
