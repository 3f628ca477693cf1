"""Packages that must not be in one lock, though no metadata says so.

These are checked after the solve: as constraints they would quietly take whatever old release lacks the dependency.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from resolver.compat import known_issues
from resolver.findings import Conflict, error, listed
from resolver.matrix import extensions
from resolver.solvers.pip.graph import Candidate

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import IssueRow


def refuse_clashes(
    pins: Mapping[str, Candidate], edges: Mapping[str, set[str]], constraining: Iterable[IssueRow], spared: set[str]
) -> None:
    """`spared` holds the names of which the spec allows several."""

    def told(headline: str, names: Iterable[str]) -> str:
        needing = {name: [pins[parent] for parent in sorted(pins) if name in edges[parent]] for name in names}
        return "\n".join([headline, *(f"{listed(who) or 'the spec'} needs {name}" for name, who in needing.items())])

    for issue in constraining:
        present = [name for name in issue.get("one_of", ()) if name in pins]
        if len(present) > 1:
            raise Conflict(
                error(
                    known_issues.CODE,
                    told(f"{issue['symptom']} ({known_issues.cite(issue)}):", present),
                    issue["way_out"],
                )
            )
    copies: dict[str, dict[str, int]] = {}
    for name in sorted(pins.keys() - spared):
        if found := extensions.load().nvidia_library(name):
            copies.setdefault(found[0], {})[name] = found[1]
    for library, majors in copies.items():
        if len(set(majors.values())) > 1:
            headline = f"{library} would be there for CUDA {listed(sorted(set(majors.values())))}:"
            hint = "Choose releases of these packages, or a `cuda`, that agree on one CUDA major."
            raise Conflict(error("two-cudas", told(headline, majors), hint))
