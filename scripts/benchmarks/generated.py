"""Invented indexes.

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
