"""The dependencies that a release has beyond its metadata.

Most hold only where the other package is installed anyway, which neither solver can express. So they count for the
packages that are known to be there, and a solve is repeated if its answer brings in another.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from resolver.compat import needs
from resolver.compat.tables import has_rows, is_guess
from resolver.compat.violations import make_id
from resolver.environment import Package, Provenance
from resolver.matrix.neighbours import Need, get_neighbour, get_newest_imported, list_replacements
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.sources import PackageSources


class HiddenNeeds:
    def __init__(self, sources: PackageSources) -> None:
        self._sources, self._spec, self._environment = sources, sources.main.spec, sources.environment
        self._asked = {requirement.name for requirement in (*self._spec.packages, *self._spec.pip)}
        self._present = self._asked | set(sources.provided.versions)

    def list_added(self, candidate: Candidate, declared: Sequence[Dependency]) -> Iterator[Dependency]:
        """Yield the needs that count beside those that the candidate declares."""
        names = self._present | {dependency.name for dependency in declared}
        for need in self._list_needs(candidate):
            # A package that the index lacks is left out, and the lock then warns of it.
            if need.name in names or (need.adds and self._sources.list_releases(need.name)):
                yield Dependency(need.name, SpecifierSet(need.allowed), why=need.why, only_limits=not need.adds)

    def find_torch_extra(self, candidate: Candidate) -> str | None:
        """Return the extra whose floor on torch counts for this release, which is newer than the survey."""
        extra, newest = get_neighbour(candidate.name).get("torch_extra"), get_newest_imported(candidate.name)
        if extra is None or newest is None or candidate.version <= newest or self._is_waived(candidate, "torch"):
            return None
        return None if is_guess(self._describe(candidate), candidate.version, newest, is_floor=True) else extra

    def replace_rival(self, dependency: Dependency) -> Dependency:
        """Return a need for the package that serves in this one's place, where both would write one folder."""
        keep = self._find_replacements().get(dependency.name)
        if keep is None or keep not in self._present:
            return dependency
        return replace(dependency, name=keep, extras=frozenset(), replaces=dependency.name)

    def notice(self, pins: Mapping[str, Candidate]) -> bool:
        """Take in an answer. Return whether it holds a package that a need had passed over, and so must be redone."""
        found = {keep for name, keep in self._find_replacements().items() if name in pins and keep in pins}
        for pin in pins.values():
            found.update(
                need.name
                for need in self._list_needs(pin)
                if need.name in pins and not SpecifierSet(need.allowed).contains(pins[need.name].version, True)
            )
        found -= self._present
        self._present |= found
        return bool(found)

    def _list_needs(self, candidate: Candidate) -> Iterable[Need]:
        if not has_rows(candidate.name) or candidate.extras or candidate.name in self._sources.provided.versions:
            return ()
        package = self._describe(candidate)
        return (
            need
            for need in needs.list_needs(package, candidate.version, self._environment)
            if need.name != "torch"
            and not self._is_waived(candidate, need.name)
            and not needs.is_weak(need, package, candidate.version)
        )

    def _describe(self, candidate: Candidate) -> Package:
        file = candidate.file
        package = Package.from_wheel(candidate.name, file.url, file.origin, candidate.page)
        if not file.is_wheel:
            package = Package(candidate.name, provenance=Provenance.SOURCE)
        return package._replace(ranges=self._spec.list_ranges(candidate.name))

    def _is_waived(self, candidate: Candidate, name: str) -> bool:
        is_overridden = not self._spec.overridden.isdisjoint([candidate.name, name])
        return is_overridden or make_id(candidate.name, name) in self._spec.allow

    def _find_replacements(self) -> dict[str, str]:
        """Without the replaced package, pip needs `--no-deps`, which conda cannot give it."""
        replacements = list_replacements() if self._spec.prefer != "conda" else {}
        return {name: keep for name, keep in replacements.items() if name not in self._asked}


def select_floor(specifiers: SpecifierSet) -> SpecifierSet:
    """Return the lower bounds of a requirement. An upper bound under an extra is most often only what was tested."""
    return SpecifierSet(",".join(str(part) for part in specifiers if part.operator in (">=", ">")))
