"""What a pyproject.toml says outside `[tool.envresolve]`, as entries of a spec."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from resolver.findings import BadValue, Finding, InvalidInput, error, join_words, note, warning
from resolver.matrix.loading import Knowledge
from resolver.spec.conflicts import Conflicts
from resolver.spec.document import SpecEntry
from resolver.spec.model import OwnProject, Spec
from resolver.spec.parts import DEPENDENCIES, Listed, Part, Parts
from resolver.spec.torch_value import parse_torch
from resolver.spec.uv_sources import UvSources
from resolver.spec.values import parse_moment
from resolver.target import Accelerator, Gpu, Platform, Target
from resolver.toml_text import TomlValue
from resolver.versions import Python

# How many series of Python are tried against a marker, from the oldest that the matrix has.
_PYTHONS = 20


@dataclass
class ProjectEntries:
    """What the project gives one target."""

    #: These are added to the table's own.
    added: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    #: These count where the table lacks the key.
    defaults: dict[str, SpecEntry] = field(default_factory=dict)
    groups: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    def add(self, key: str, text: str, line: int) -> None:
        self.added.setdefault(key, []).append((text, line))


class Pyproject:
    def __init__(self, root: TomlValue, folder: Path, known: Knowledge) -> None:
        self._root, self._known, self._uv = root, known, root.get("tool", "uv")
        project = root.get("project")
        self.name = str(canonicalize_name(project.get("name").text or root.get("tool", "poetry", "name").text))
        self.parts = Parts(root, self.name, folder, known)
        self._sources = UvSources(root, folder, folder)
        self._family = {"torch", *known.matrix.companions.names}
        is_dynamic = "dependencies" in (item.text for item in project.get("dynamic").items())
        is_poetrys = project.get("dependencies").value is None and root.get("tool", "poetry", "dependencies")
        #: Only its build backend can tell its dependencies, so it is locked as any other folder is.
        self._is_opaque = bool(is_dynamic or is_poetrys) and not root.get(
            "tool", "setuptools", "dynamic", "dependencies"
        )
        # As for uv, a project with no build system is only a list of requirements.
        stated = self._uv.get("package").value
        self._is_package = bool(self.name and (root.get("build-system") if stated is None else stated))

    @property
    def is_installed(self) -> bool:
        return self._is_package or self._is_opaque

    @property
    def own(self) -> OwnProject | None:
        if not self._is_package or self._is_opaque:
            return None
        return OwnProject(self.name, self._root.get("project", "version").text or None)

    @property
    def python_range(self) -> SpecifierSet:
        value = self._root.get("project", "requires-python")
        try:
            return SpecifierSet(value.text)
        except InvalidSpecifier:
            message = f"`{value.text}` is not a range of Python"
            raise InvalidInput(error("bad-value", message, 'Write it as ">=3.10".').at(*value.place)) from None

    def list_entries(self, stated: Spec, extras: Collection[str]) -> ProjectEntries:
        """Return the entries for one target, as its table states it. `extras` are always installed."""
        machines = self._list_machines(stated)
        target, variant = machines[0], next((each.variant for each in (stated.cuda, stated.rocm) if each), None)
        found, named = ProjectEntries(), [("extra", extra) for extra in sorted(extras)]
        conflicts = Conflicts(
            self._uv.get("conflicts"), self.name, self.parts.list_parts(), self._sources.find_variants()
        )
        settled = conflicts.settle(target.accelerator, variant, named)
        fitting, left_out = settled.fitting, settled.left_out
        found.findings += settled.findings
        always = [each for part in (DEPENDENCIES, *named) for each in self.parts.list_requirements(part)]
        always += self._list_common(fitting, found)
        self._lift_torch(always, machines, found)
        lists = {"": always}
        for part in self.parts.list_parts():
            if left_out.isdisjoint(each for each, _ in self.parts.list_reached(part)):
                lists.setdefault(part[1], []).extend(self.parts.list_requirements(part))
        lists |= {name: [] for _, name in fitting}

        names = {requirement.name for listed in lists.values() for requirement, _ in listed}
        # Beside a wheel that the table names, the companions come from where the project says.
        decided = {"torch"} if stated.torch_link else self._family
        linked = self._add_sources(names - decided, decided, lists.keys(), target.markers(), found)
        for name, listed in lists.items():
            texts = [(self._write(each, linked), each.line) for each in listed]
            if name:
                found.groups[name] = texts
            else:
                found.added["packages"] = texts
        self._add_itself(extras, found)
        self._add_uv_settings(found)
        return found

    def _list_machines(self, stated: Spec) -> list[Target]:
        """Return each platform and Python that the target may be locked for, the likeliest platform first."""
        gpus = stated.gpus or (Gpu("auto"),)
        platforms = [stated.platform or gpus[0].default_platform]
        if not stated.platform and (not stated.gpus or gpus[0].accelerator is Accelerator.CPU):
            platforms = list(Platform)
        first, allowed = self._known.matrix.oldest_python, self.python_range
        series = (Python(first.major, first.minor + later) for later in range(_PYTHONS))
        pythons = [stated.python] if stated.python else [each for each in series if each.is_within(allowed)]
        return [Target(platform, gpus, python=python) for platform in platforms for python in pythons or [first]]

    def _list_common(self, fitting: list[Part], found: ProjectEntries) -> Iterator[Listed]:
        """Yield what all of these parts ask for, such as `cu126` and `cu128`, with no range where theirs differ."""
        lists = [list(self.parts.list_requirements(part)) for part in fitting]
        texts = [{self._write(each, ()) for each in listed} for listed in lists]
        names = [{each.requirement.name for each in listed} for listed in lists]
        partial = {}
        for each in (each for listed in lists for each in listed):
            if not all(each.requirement.name in own for own in names):
                partial[each.requirement.name] = each.line
                continue
            if not all(self._write(each, ()) in own for own in texts):
                each.requirement.specifier = SpecifierSet()
            yield each
        if partial:
            parts = join_words(f"`{name}`" for _, name in fitting)
            message = f"only some of {parts} ask for {join_words(sorted(partial))}, which is left out"
            hint = f'Set `cuda`, or take one of them with `packages = [".[{fitting[-1][1]}]"]`.'
            found.findings.append(warning("left-out", message, hint).at(None, min(partial.values())))

    def _lift_torch(self, always: list[Listed], machines: list[Target], found: ProjectEntries) -> None:
        """Make the project's range on torch the default of `torch`. It stays among the packages, so it always binds."""
        for requirement, line in always:
            if requirement.name != "torch" or not requirement.specifier:
                continue
            if not requirement.marker or all(requirement.marker.evaluate(each.markers()) for each in machines):
                with contextlib.suppress(BadValue):
                    parse_torch(str(requirement.specifier), self._known)
                    found.defaults.setdefault("torch", SpecEntry(((str(requirement.specifier), line),), line))

    def _add_sources(
        self,
        names: set[str],
        decided: set[str],
        parts: Collection[str],
        markers: Mapping[str, str],
        found: ProjectEntries,
    ) -> set[str]:
        """Add the packages' sources, and return the names of those that come from a link.

        The target decides where those in `decided` come from.
        """
        linked = set()
        for source in self._sources.list_sources(names, parts, markers):
            if source.name not in (self.name, *decided):
                found.add(source.key, source.text, source.line)
                if source.key == "constraints" and ";" not in source.text:
                    linked.add(source.name)
        if passed_over := sorted(filter(self._sources.has_source, decided)):
            message = f"the target decides the build of {join_words(passed_over)}, so uv's source for it is not used"
            line = self._uv.get("sources").place.line
            hint = "`cuda` forces a variant, and `torch` takes a wheel by URL or path."
            found.findings.append(note("own-build", message, hint).at(None, line))
        found.findings += self._sources.warn_of_open_indexes()
        return linked

    def _write(self, listed: Listed, linked: Collection[str]) -> str:
        """Return a requirement's text. A link decides the release, and the target the variant of torch's family."""
        requirement = listed.requirement
        if requirement.name in linked:
            requirement.specifier = SpecifierSet()
        elif requirement.name in self._family:
            requirement.specifier = SpecifierSet(
                ",".join(str(part).partition("+")[0] for part in requirement.specifier)
            )
        return str(requirement)

    def _add_itself(self, extras: Collection[str], found: ProjectEntries) -> None:
        line, own = self._root.get("project").place.line, self.own
        if self._is_opaque:
            found.add("packages", f"{self.name}[{','.join(sorted(extras))}] @ .#editable", line)
        elif own:
            found.add("packages", f"{self.name} @ .#editable", line)
        if own and own.version is None:
            # Only a build could tell its version, so another package's range on it does not count.
            found.add("overrides", f"{self.name} @ .#editable", line)

    def _add_uv_settings(self, found: ProjectEntries) -> None:
        for key, setting in (("constraints", "constraint-dependencies"), ("overrides", "override-dependencies")):
            for item in self._uv.get(setting).items():
                found.add(key, item.text, item.place.line)
        for item in self._uv.get("exclude-dependencies").items():
            found.add("overrides", f'{item.text} ; sys_platform == "never"', item.place.line)
        if value := self._uv.get("exclude-newer"):
            text, line = str(value.value), value.place.line
            try:
                parse_moment(text, self._known)
                found.defaults["exclude-newer"] = SpecEntry(((text, line),), line)
            except BadValue:
                message = f"uv's `exclude-newer` is {text}, which is not a date, and so is not applied"
                found.findings.append(warning("exclude-newer", message, "Set it in [tool.envresolve].").at(None, line))
