"""Reading a survey's settings, and reading and writing its table."""

from __future__ import annotations

import io
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from resolver.files import read_text, write_all
from resolver.matrix.loading import DATA, parse
from resolver.matrix.schema.document import read_document
from surveys.releases import list_torch_builds


def read_settings(name: str) -> Any:
    path = DATA / "survey" / f"{name}.yaml"
    return read_document(read_text(path), str(path))


def read_packages(path: Path) -> dict[str, Any]:
    """Return what an earlier survey found, if there was one."""
    return dict(parse(path.stem, read_text(path), str(path))["packages"]) if path.exists() else {}


def write_table(path: Path, heading: str, packages: Mapping[str, Mapping[str, Any]]) -> None:
    """Write each row on a line of its own, so that a renewal is easy to review."""
    torches = CommentedSeq(str(build.torch) for build in list_torch_builds())
    torches.fa.set_flow_style()
    rows = {name: {key: _lay_out(value) for key, value in row.items()} for name, row in sorted(packages.items())}
    yaml, text = YAML(), io.StringIO()
    yaml.width = 100_000
    yaml.representer.ignore_aliases = lambda _: True
    yaml.dump({"format": 1, "date": date.today(), "torch": torches, "packages": rows}, text)
    write_all({path: f"{heading}\n{text.getvalue()}".encode()})


def _lay_out(value: object) -> object:
    if isinstance(value, list):
        return list(map(_lay_out, value))
    if not isinstance(value, dict):
        return value
    flow = CommentedMap(value)
    flow.fa.set_flow_style()
    return flow


def has_new_torch(path: Path) -> bool:
    """Return whether the matrix has a release of torch that the table's survey lacked."""
    surveyed = parse(path.stem, read_text(path), str(path))["torch"] if path.exists() else []
    return str(list_torch_builds()[-1].torch) not in surveyed
