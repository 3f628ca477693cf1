"""What setup.py and setup.cfg say of a package: an environment for it alone, and one for each extra."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from resolver.readers import poetry
from resolver.readers.declared import DeclaredEnvironment, DeclaredFile, InstallStep, Tool, join_markers
from resolver.readers.pip_options import Word
from resolver.readers.requirements import PipRun


def describe_package(name: str, python: str, lists: Mapping[str, Sequence[Word]]) -> DeclaredFile:
    """`lists` has the lines of each extra, and under no name the package's own. `extra:marker` has a condition."""
    parts, findings = {"": PipRun()}, []
    for key, lines in lists.items():
        extra, _, marker = key.partition(":")
        run = PipRun()
        run.add_lines(lines)
        findings += run.findings
        part = parts.setdefault(extra, PipRun())
        part.indexes += run.indexes
        part.requirements += [
            line._replace(marker=join_markers(line.marker, marker) if marker else line.marker, own_line=False)
            for line in run.requirements
        ]
    own = parts[""]
    environments = []
    for extra, part in parts.items():
        requirements = dict.fromkeys((*own.requirements, *part.requirements))
        step = InstallStep(tuple(requirements), indexes=tuple(own.indexes), tool=Tool.PACKAGE)
        environments.append(
            DeclaredEnvironment((step,), extra and f"extra {extra}", poetry.convert_constraint(python) or "")
        )
    return DeclaredFile(tuple(environments), tuple(dict.fromkeys(findings)), name or None)
