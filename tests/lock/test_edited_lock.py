"""A lock that was edited by hand is refused with its cause, or stays text in every output."""

import copy
import json
import random
from pathlib import Path

import pytest
from loopback import source_tree

COMMANDS = [
    *(("export", "spec.lock.json", "--format", name) for name in ("requirements", "pylock", "env", "explicit")),
    ("dockerfile", "spec.yaml"),
    ("check", "spec.lock.json"),
    ("lock", "spec.yaml", "--check"),
    ("lock", "spec.yaml", "--offline"),
]
GONE = object()
VALUES = [GONE, None, True, 7, "", ".", "1", "x", "\ud800", "x\nRUN evil", [], [7], ["x"], {}, "https://[x/${EVIL}"]


@pytest.fixture
def document(basic, lock):
    basic.add("setuptools", "1")
    basic.add("wheel", "1")
    basic.add_source("kernels", "1", files={"setup.py": "import torch\n"})
    assert lock(packages=["kernels"]).code == 0
    return json.loads(Path("spec.lock.json").read_text())


def edit(document, place, value):
    edited = part = copy.deepcopy(document)
    for key in place[:-1]:
        part = part[key]
    if value is GONE:
        del part[place[-1]]
    else:
        part[place[-1]] = value
    Path("spec.lock.json").write_text(json.dumps(edited))


def places(part, above=()):
    for key, value in part.items() if isinstance(part, dict) else enumerate(part[:3]):
        yield (*above, key)
        if isinstance(value, dict | list):
            yield from places(value, (*above, key))


@pytest.mark.slow
def test_each_dangerous_edit_is_named(document, run):
    kernels, setuptools, torch, wheel = range(4)
    for place, value, phrase in [
        (("index",), "https://example.org/${AWS_SECRET_ACCESS_KEY}", "index: String should match"),
        (("index",), "https://example.org/simple\\", "index: String should match"),
        (("index",), "https://me:secret@example.org/simple", "no credentials"),
        (("packages", torch, "page"), "https://example.org/'", "page: String should match"),
        (("packages", kernels, "source", "env", "BASH_ENV"), "evil.sh", "BASH_ENV is not a setting"),
        (("packages", kernels, "source", "editable"), True, "no folder"),
        (("packages",), [*document["packages"], document["packages"][wheel]], "holds wheel twice"),
        (("packages", setuptools), GONE, "lacks setuptools"),
        (("build", "variant"), "cu126", "holds torch 2.8.0+cu128"),
        (("build", "variant"), "cpu", "GPUs are of another kind"),
        (("build", "source"), "conda-forge", "does not come from conda-forge"),
        (("target", "python"), "3.12", "does not install for Python 3.12"),
        (("target", "platform"), "win-64", "does not install for Python 3.11 on win-64"),
        (("build", "pins"), [7], "build.pins"),
        (("spec", "pip"), ["\ud800"], "spec.pip"),
        (("target", "gpus", 0, "capability"), None, "must have a compute capability"),
        (("spec", "output"), "../other.txt", "in or below"),
        (("spec", "packages"), ["kernels; os_name ~= 'x'"], "cannot be evaluated"),
    ]:
        edit(document, place, value)
        result = run("lock", "spec.yaml", "--json")
        assert result.code == 2, place
        assert phrase in result.finding("bad-lock")
        assert "secret" not in result.out


@pytest.mark.slow
@pytest.mark.parametrize("prefer", ["pip", "conda"])
def test_no_edit_ends_in_a_traceback_or_an_instruction(document, forge, lock, run, prefer):
    Path("tool").mkdir()
    Path("tool/pyproject.toml").write_text(source_tree("tool", "1")["pyproject.toml"])
    keys = {"pip": ["kernels", "-e ./tool"]} if prefer == "pip" else {"system": ["rsync"]}
    assert lock(prefer=prefer, **keys).code == 0
    document = json.loads(Path("spec.lock.json").read_text())
    edits = [(place, value) for place in places(document) for value in VALUES]
    for place, value in random.Random(0).sample(edits, 15):
        edit(document, place, value)
        for words in COMMANDS:
            result = run(*words)
            assert "\nRUN evil" not in result.out, (place, words)
            assert "${EVIL}" not in result.out or words[0] in ("check", "lock"), (place, words)
            if "bad-lock" in result.err:
                break
