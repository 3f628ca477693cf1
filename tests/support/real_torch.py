"""A real torch for the tests, and faults to put into it."""

import os
import textwrap
from pathlib import Path

import pytest

from resolver.machine.prefix import Prefix

SETTING = "ENVRESOLVE_TEST_TORCH"

# Python runs this at start. It calls `spoil(torch)` once torch is imported.
_HOOK = """
import os, signal, sys, time
from importlib.machinery import PathFinder

def spoil(torch):
{body}

class Finder:
    def find_spec(self, name, path, target=None):
        if name != "torch":
            return None
        spec = PathFinder.find_spec(name)
        run = spec.loader.exec_module
        spec.loader.exec_module = lambda module: ({before}, run(module), spoil(module))
        return spec

sys.meta_path.insert(0, Finder())
"""


@pytest.fixture
def torch_env(monkeypatch):
    if not os.environ.get(SETTING):
        pytest.skip(f"{SETTING} does not name an environment with torch")
    prefix = Prefix(Path(os.environ[SETTING]))
    assert prefix.executable, f"{SETTING} must be the full path of an environment"
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return prefix


@pytest.fixture
def spoil(torch_env, tmp_path, monkeypatch):
    """`body` runs after each import of torch, and the expression `before` ahead of it."""

    def put(body="pass", before="None"):
        folder = tmp_path / "faults"
        folder.mkdir(exist_ok=True)
        indented = textwrap.indent(textwrap.dedent(body), "    ")
        (folder / "sitecustomize.py").write_text(_HOOK.format(body=indented, before=before))
        monkeypatch.setenv("PYTHONPATH", str(folder))

    return put
