"""A repository, an address or a path that a file names, as a spec spells it."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path

from resolver.findings import BadValue
from resolver.readers.declared import DeclaredRequirement
from resolver.spec.links import Link
from resolver.spec.paths import read_project_name


def spell_link(requirement: DeclaredRequirement, source: Path | None, home: Path) -> str:
    """Return `name @ link`, or raise BadValue.

    `source` is the folder at which the file's paths start, if that is known, and `home` the spec's.
    """
    parts = re.fullmatch(r"(.*?)(\[[\w, .-]*\])?", requirement.location.strip())
    if parts is None or not parts[1]:
        raise BadValue("where it lies is unknown: add it to the packages as `NAME @ PATH`")
    extras = requirement.extras or parts[2] or ""
    link = Link.parse(parts[1])
    if link.is_local:
        if source is None:
            raise BadValue("the path is one inside the image")
        path = link.locate(source)
        if not path.exists():
            raise BadValue(f"{os.path.normpath(path)} does not exist")
        if link.url.startswith("."):
            link = replace(Link.parse(f"./{Path(os.path.relpath(path, home)).as_posix()}"), sha256=link.sha256)
        link = replace(link, editable=link.is_folder and (requirement.editable or link.editable))
    name = requirement.name or read_project_name(link, home)
    if not name:
        raise BadValue("it names no project: add it to the packages as `NAME @ URL`")
    return f"{name}{extras} @ {link}" + (f" ; {requirement.marker}" if requirement.marker else "")
