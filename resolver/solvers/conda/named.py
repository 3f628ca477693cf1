"""What the channels have of the packages that the spec names."""

from __future__ import annotations

import re
from collections.abc import Iterable

from packaging.version import Version

from resolver.lock.conda import CondaPin, parse_release
from resolver.matrix.conda_names import to_spec_name
from resolver.solvers.conda.repository import Record, Repository, accepts, parse_needed_name
from resolver.solvers.conda.requirements import CondaRequirement, make_exact_spec, require_python
from resolver.solvers.named import Bound, NamedPackage
from resolver.versions import Python


def describe_named(
    name: str, requirement: CondaRequirement, kept: CondaPin | None, python: Python, repository: Repository
) -> NamedPackage:
    """Describe a package that comes from the channels. `name` is the spec's for it."""
    matching = repository.list_matching(requirement.spec)
    final = [record for record in matching if not _is_prerelease(record)]
    own_python = repository.list_matching(next(require_python(python)).spec)[:1]
    newest = next((record for record in final if _runs_on(record, own_python)), None)
    elsewhere = next((record for record in final if _runs_on(record, repository.list_records("python"))), None)
    same = (record for record in matching if kept and str(record.version) == kept.version)
    locked = next((record for record in same if _runs_on(record, own_python)), None)
    goal = locked or newest
    late = [record for record in repository.list_late(requirement.name) if accepts(requirement.spec, record)]
    needs = [spec for spec in goal.depends if parse_needed_name(spec) != "python"] if goal else []
    return NamedPackage(
        name,
        _get_release([goal]),
        kept=_get_release([locked]),
        needs=frozenset(to_spec_name(parse_needed_name(spec)) for spec in needs),
        upper_bounds=sum(bool(re.search(r"<|==| \d", spec)) for spec in needs),
        newest=_get_release([newest]),
        newest_for_any_python=_get_release([elsewhere]),
        newest_late=_get_release(record for record in late if not _is_prerelease(record)),
    )


def require_bound(name: str, package: str, bound: Bound, repository: Repository) -> CondaRequirement:
    """Return the bound as a limit on conda's package. Its versions need not be ordered as PyPI's are."""
    records = repository.list_records(package)
    versions = sorted({str(record.version) for record in records if bound.accepts(parse_release(str(record.version)))})
    spec = f"{package} {'|'.join(f'=={version}' for version in versions)}" if versions else make_exact_spec(package, [])
    why = (
        f"{name} is held to {bound.version}"
        if bound.operator == "=="
        else f"{name}{bound.operator}{bound.version} is sought"
    )
    return CondaRequirement(spec, why, installs=False)


def find_cap(package: str, version: Version, dependents: Iterable[CondaPin], repository: Repository) -> str | None:
    """Return how one of these pins rules out a release of the package, if one does."""
    records = [record for record in repository.list_records(package) if parse_release(str(record.version)) == version]
    for pin in dependents:
        for spec in pin.depends:
            if parse_needed_name(spec) == package and not any(accepts(spec, record) for record in records):
                return f"another package needs {spec} ({pin.name} {pin.version})"
    return None


def _runs_on(record: Record, pythons: Iterable[Record]) -> bool:
    specs = [spec for spec in record.depends if parse_needed_name(spec) == "python"]
    return not specs or any(all(accepts(spec, python) for spec in specs) for python in pythons)


def _get_release(records: Iterable[Record | None]) -> Version | None:
    return max((parse_release(str(record.version)) for record in records if record), default=None)


def _is_prerelease(record: Record) -> bool:
    return parse_release(str(record.version)).is_prerelease
