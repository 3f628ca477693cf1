"""What the channels have of the packages that the spec names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from packaging.version import Version

from resolver.bounds import Bound
from resolver.findings import join_words
from resolver.lock.conda import CondaPin, parse_release
from resolver.matrix.conda_names import to_spec_name
from resolver.solvers.conda.repository import Record, Repository, accepts, parse_needed_name
from resolver.solvers.conda.requirements import CondaRequirement, make_exact_spec, require_python
from resolver.solvers.named import NamedPackage
from resolver.versions import Python


def describe_named(
    name: str, requirement: CondaRequirement, kept: CondaPin | None, python: Python, repository: Repository
) -> NamedPackage:
    """Describe a package that comes from the channels. `name` is the spec's for it."""
    matching = repository.list_matching(requirement.spec)
    final = [record for record in matching if not _is_prerelease(record)]
    own_python = _find_python(python, repository)
    any_python = {package: repository.list_records(package) for package in own_python}
    newest = next((record for record in final if _runs_on(record, own_python)), None)
    elsewhere = next((record for record in final if _runs_on(record, any_python)), None)
    same = (record for record in matching if kept and str(record.version) == kept.version)
    locked = next((record for record in same if _runs_on(record, own_python)), None)
    goal = locked or newest
    late = [record for record in repository.list_late(requirement.name) if accepts(requirement.spec, record)]
    needs = [spec for spec in goal.depends if parse_needed_name(spec) not in own_python] if goal else []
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


def list_within(package: str, bound: Bound, repository: Repository) -> list[Record]:
    return [each for each in repository.list_records(package) if bound.accepts(parse_release(str(each.version)))]


def require_bound(name: str, package: str, bound: Bound, repository: Repository) -> CondaRequirement:
    """Return the bound as a limit on conda's package. Its versions need not be ordered as PyPI's are."""
    versions = sorted({str(record.version) for record in list_within(package, bound, repository)})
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


def explain_other_python(package: str, bound: Bound, python: Python, repository: Repository) -> str | None:
    """Return what the newest release within the bound asks of Python, if none within it is for the target's."""
    own_python = _find_python(python, repository)
    records = list_within(package, bound, repository)
    if not records or any(_runs_on(record, own_python) for record in records):
        return None
    needs = join_words(_list_unmet(records[0], own_python))
    return f"{records[0].version} needs {needs}, and the lock is for Python {python}"


def _find_python(python: Python, repository: Repository) -> Mapping[str, Sequence[Record]]:
    """Return the records of `python` and `python_abi` for the target. A build may name its Python by either."""
    return {each.name: repository.list_matching(each.spec) for each in require_python(python)}


def _runs_on(record: Record, pythons: Mapping[str, Sequence[Record]]) -> bool:
    return not _list_unmet(record, pythons)


def _list_unmet(record: Record, pythons: Mapping[str, Sequence[Record]]) -> list[str]:
    """Return the record's needs of Python that none of these records meets."""
    needs = (spec for spec in record.depends if parse_needed_name(spec) in pythons)
    return [spec for spec in needs if not any(accepts(spec, each) for each in pythons[parse_needed_name(spec)])]


def _get_release(records: Iterable[Record | None]) -> Version | None:
    return max((parse_release(str(record.version)) for record in records if record), default=None)


def _is_prerelease(record: Record) -> bool:
    return parse_release(str(record.version)).is_prerelease
