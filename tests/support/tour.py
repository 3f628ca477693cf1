"""One tour of every command and of the API, and what it shows of the interface.

tests/released/ holds what a release gave on this tour. To record another, run this file with that release's Python.
Install uv there first, so that `sync` makes an environment with no pip in it:

    path/to/release/.venv/bin/python tests/support/tour.py tests/released
"""

import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from loopback import Index

import resolver
from resolver import api

PYTHON = "{}.{}".format(*sys.version_info)
SPEC = """\
name: tour
torch: 2.8.0
gpu: [H100, lab-card]
driver: 570.26
python: "@PYTHON@"
packages: [torchvision, "tool[more]<2"]
constraints: [helper<2]
exclude-newer: 2026-01-01
allow: [two-nccl]
"""
TEAM = """\
format: 1
sources: {lab: Measured in our lab}
cards:
  - {capability: 8.9, names: [Lab Card], aliases: {lab-card: Lab Card}, evidence: reported, source: [lab]}
issues:
  - id: lab-hang
    effect: warn
    when: {torch: "==2.8.*", capabilities: [8.9]}
    symptom: our all-reduce hangs
    way_out: Use one GPU.
    references: [LAB-1]
    evidence: reported
"""
#: What the tour leaves in its folder, besides the environment.
STORED = ("spec.yaml", "envresolve-matrix.yaml", "spec.lock.json", "requirements.txt")
COMMAND_LINES = (
    "lock spec.yaml",
    "lock spec.yaml --check",
    "lock spec.yaml --upgrade",
    "explain spec.yaml",
    "explain --torch 2.8.0 --gpu K80",
    "export spec.yaml --format pylock -o pylock.toml",
    "dockerfile spec.yaml -o Dockerfile",
    "sync spec.yaml --dry-run",
    "sync spec.yaml",
    "verify spec.yaml --no-gpu",
    "check spec.yaml spec.lock.json requirements.txt Dockerfile",
    "check requirements.txt --gpu K80",
    "check absent.txt",
    "init --from requirements.txt --gpu H100 -o again.yaml",
    "matrix --torch 2.8.0",
    "matrix --gpu T4",
    "cache dir",
)


def publish(index):
    tag = "py3-none-manylinux_2_17_x86_64"
    index.add_torch("2.8.0+cu128", "helper", tag=tag)
    index.add_torch("0.23.0+cu128", "torch==2.8.0", name="torchvision", tag=tag)
    index.add("tool", "1.0", "extra-helper; extra == 'more'")
    index.add("extra-helper", "1.0")
    index.add("helper", "1.0")
    index.add("helper", "2.0")


def run(line):
    command = [sys.executable, "-m", "resolver", *line.split()]
    return subprocess.run(command, capture_output=True, text=True, check=False, env={**os.environ, "COLUMNS": "400"})


def list_keys(value, path=""):
    """Return the path of every key in a JSON value, with the type of what it holds."""
    found = set() if value is None else {f"{path} {type(value).__name__}"}
    if isinstance(value, dict):
        for key, item in value.items():
            found |= list_keys(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            found |= list_keys(item, f"{path}[]")
    return found


def list_attributes(value, path, depth=3):
    """Return the path of every public attribute that can be reached from one of envresolve's values."""
    if isinstance(value, list) or type(value) is tuple:
        return list_attributes(value[0], f"{path}[]", depth) if value else set()
    if not depth or not type(value).__module__.startswith("resolver") or isinstance(value, str):
        return set()
    found = set()
    for name in dir(value):
        if not name.startswith("_") and not hasattr(tuple, name):
            found.add(f"{path}.{name}")
            if name != "interpreter":
                found |= list_attributes(getattr(value, name), f"{path}.{name}", depth - 1)
    return found


def list_parameters(function):
    parameters = inspect.signature(function).parameters.values()
    return [f"{each.name} {each.kind.name} {each.default is each.empty}" for each in parameters]


def list_flags():
    commands = re.findall(r"^    ([a-z]+)\b", run("--help").stdout, re.MULTILINE)
    helps = {name: run(f"{name} --help").stdout for name in commands}
    return {
        name: sorted(set(re.findall(r"(?:^  |, )(--?[a-z][a-z-]*)", text, re.MULTILINE)))
        for name, text in helps.items()
    }


def list_codes():
    """Return the finding codes in the source. Some are reported only with a GPU, so no tour could meet them all."""
    source = "".join(path.read_text("utf-8") for path in Path(resolver.__file__).parent.rglob("*.py"))
    return sorted(
        set(re.findall(r'(?:\b(?:error|warning|note)\(|else warning\)\(|CODE = |RISK = )\s*"([a-z-]+)"', source))
    )


def take_tour(index):
    """Run everything in the working folder, against the index that the environment's settings name."""
    publish(index)
    Path("spec.yaml").write_text(SPEC.replace("@PYTHON@", PYTHON))
    Path("envresolve-matrix.yaml").write_text(TEAM)
    commands = {}
    for line in COMMAND_LINES:
        done = run(f"{line} --json")
        report = json.loads(done.stdout)
        codes = sorted({f"{each['severity']} {each['code']}" for each in report["findings"]})
        commands[line] = {"exit": done.returncode, "codes": codes, "keys": sorted(list_keys(report))}
    returned = {
        "lock": api.lock("spec.yaml", out="elsewhere"),
        "explain": api.explain("spec.yaml"),
        "check": api.check("requirements.txt", gpu="K80"),
    }
    attributes = set()
    for name, value in returned.items():
        attributes |= list_attributes(value, name)
    return {
        "commands": commands,
        "api": {name: list_parameters(getattr(api, name)) for name in returned},
        "exported": sorted(api.__all__),
        "attributes": sorted(attributes),
    }


def record(folder):
    """Write the interface, and the files that the tour left, with a placeholder for what differs between runs."""
    index = Index()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ |= {
            "ENVRESOLVE_INDEX_URL": f"{index.url}/simple",
            "ENVRESOLVE_TORCH_INDEX_URL": f"{index.url}/whl",
            "ENVRESOLVE_CACHE_DIR": f"{scratch}/cache",
            "ENVRESOLVE_DATA_DIR": f"{scratch}/data",
        }
        interface = {**take_tour(index), "flags": list_flags(), "codes": list_codes()}
        environment = [*Path(".venv/.envresolve-sync").glob("*.json"), *Path(".venv/lib").rglob("*")]
        paths = [*map(Path, STORED), *(path for path in environment if path.is_file() and path.suffix != ".pyc")]
        placeholders = {index.url: "@INDEX@", scratch: "@FOLDER@", PYTHON: "@PYTHON@"}
        stored = json.dumps({str(path): path.read_text() for path in sorted(paths)}, indent=1)
        for text, placeholder in placeholders.items():
            stored = re.sub(rf"(?<![0-9.-]){re.escape(text)}(?![0-9.]*[0-9-])", placeholder, stored)
        # The Pythons that a build has wheels for are the same whichever one runs the tour.
        stored = re.sub(r'\\"pythons\\": \[.*?\]', lambda listed: listed[0].replace("@PYTHON@", PYTHON), stored)
    (folder / "interface.json").write_text(json.dumps(interface, indent=1) + "\n")
    (folder / "stored.json").write_text(stored + "\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).absolute())
