"""Invented indexes, and an invented lock.

/generated/<n>/ has n packages of 20 releases each, and p0 needs them all through a tree with cross links.
/worlds/<name>/ has the packages of that file in tests/worlds/. Each has a torch 2.9.1 that needs nothing.
"""

from __future__ import annotations

import hashlib
import json
import re
from functools import cache
from pathlib import Path

WORLDS = Path(__file__).resolve().parents[2] / "tests" / "worlds"
_SYSTEMS = (
    "manylinux_2_28_x86_64",
    "manylinux_2_28_aarch64",
    "musllinux_1_2_x86_64",
    "macosx_11_0_arm64",
    "win_amd64",
    "win32",
)

#: For each package, the requirements of each release.
Packages = dict[str, dict[str, list[str]]]


def serve(path: str) -> bytes | None:
    match = re.fullmatch(r"/(generated|worlds)/([\w-]+)/(\w+)/(?:\w+-([\d.]+)-py3-none-any\.whl\.metadata)?", path)
    if match is None:
        return None
    kind, which, name, version = match.groups()
    packages = _make_tree(int(which)) if kind == "generated" else _read_world(which)
    releases = {"2.9.1": []} if name == "torch" else packages.get(name)
    if releases is None:
        return None
    if version:
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        return "\n".join([*lines, *(f"Requires-Dist: {line}" for line in releases[version]), ""]).encode()
    rows = []
    for release in releases:
        file = f"{name}-{release}-py3-none-any.whl"
        digest = hashlib.sha256(f"{which}/{file}".encode()).hexdigest()
        rows.append({"filename": file, "url": file, "hashes": {"sha256": digest}, "size": 1000, "core-metadata": True})
    return json.dumps({"meta": {"api-version": "1.1"}, "name": name, "files": rows}).encode()


@cache
def _make_tree(count: int) -> Packages:
    packages = {}
    for number in range(count):
        children = (*range(4 * number + 1, 4 * number + 5), 4 * number + 7, 9 * number + 11)
        needs = [f"p{child}>=1.5" for child in children if child < count]
        packages[f"p{number}"] = {f"1.{minor}": needs for minor in range(20)}
    return packages


@cache
def _read_world(name: str) -> Packages:
    packages: Packages = json.loads((WORLDS / f"{name}.json").read_text())["packages"]
    return packages


def make_uv_lock(count: int) -> str:
    """Return a uv.lock of torch and invented packages in a tree. Every third is compiled, and has 24 wheels."""
    tags = [f"cp3{minor}-cp3{minor}-{system}" for minor in range(10, 14) for system in _SYSTEMS]
    parts = [
        'version = 1\nrequires-python = ">=3.10"\n',
        '[[package]]\nname = "demo"\nsource = { virtual = "." }',
        'dependencies = [{ name = "torch" }, { name = "p0" }]\n',
    ]
    releases = {"torch": "2.8.0", **{f"p{number}": "1.0" for number in range(count - 2)}}
    for number, (name, version) in enumerate(releases.items(), -1):
        children = (each for each in (2 * number + 1, 2 * number + 2) if 0 < each < count - 2)
        markers = {0: ", marker = \"sys_platform == 'linux'\"", 1: ", marker = \"python_full_version < '3.11'\""}
        needs = "".join(f'    {{ name = "p{each}"{markers.get(each % 20, "") * (each > 20)} }},\n' for each in children)
        digest = hashlib.sha256(name.encode()).hexdigest()
        wheels = "".join(
            f'    {{ url = "https://example.org/{digest}/{name}-{version}-{tag}.whl", '
            f'hash = "sha256:{digest}", size = 1 }},\n'
            for tag in (tags if number % 3 == 2 else ["py3-none-any"])
        )
        parts.append(
            f'[[package]]\nname = "{name}"\nversion = "{version}"\n'
            f'source = {{ registry = "https://example.org/simple" }}\n'
            f"dependencies = [\n{needs}]\nwheels = [\n{wheels}]\n"
        )
    return "\n".join(parts)
