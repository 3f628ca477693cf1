"""What `pin` needs to know of a project: its tool, its targets and its packages."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from resolver import readers
from resolver.findings import InvalidInput, error, select_errors
from resolver.matrix.loading import Knowledge
from resolver.readers import kinds
from resolver.readers.declared import DeclaredFile, DeclaredRequirement, Tool
from resolver.readers.locked_versions import list_locked_versions
from resolver.readers.pyproject import find_workspace
from resolver.selection import ByTarget
from resolver.spec.model import Spec
from resolver.spec.reader import read_specs, read_table_specs
from resolver.toml_text import TomlValue, load_toml


@dataclass(frozen=True)
class Project:
    file: str
    root: TomlValue
    declared: DeclaredFile
    tool: Tool
    #: The releases of each wheel in the lock beside it.
    locked: Mapping[str, Sequence[str]]

    @property
    def lines(self) -> list[DeclaredRequirement]:
        return list(dict.fromkeys(line for each in self.declared.environments for line in each.requirements))

    @property
    def needs(self) -> set[str]:
        """The packages that it is known to install."""
        return {*self.locked, *(line.name for line in self.lines if not line.constraint)}

    @property
    def takes_conda_torch(self) -> bool:
        return any(line.is_torch and line.name != "torch" for line in self.lines) and self.tool is Tool.PIXI


def read_project(file: str, text: str) -> Project:
    """Return the project that this text is of, or raise InvalidInput."""
    root = load_toml(file, text)
    kind = kinds.detect_kind(file, text)
    tables = (
        root.get("project"),
        root.get("dependency-groups"),
        *(root.get("tool", key) for key in ("uv", "poetry", "pixi")),
    )
    if kind != "pixi" and (kind != "pyproject" or not any(tables)):
        raise InvalidInput(error("wrong-format", "is not a project's pyproject.toml or pixi.toml").at(file))
    declared = readers.read_declared(kind, file, text)
    if faults := select_errors(declared.findings):
        raise InvalidInput(*faults)
    if workspace := find_workspace(file, root):
        message = "it is a member of a workspace, and uv takes constraints only from the root"
        raise InvalidInput(error("unsupported", message, f"Pin {workspace.place.file}.").at(file))
    if not declared.environments:
        raise InvalidInput(error("wrong-format", "has no environment for any platform").at(file))
    tool = declared.environments[0].steps[0].tool
    locked = {name: found for (is_conda, name), found in list_locked_versions(file, declared).items() if not is_conda}
    return Project(file, root, declared, tool if tool in (Tool.POETRY, Tool.PIXI) else Tool.UV, locked)


def read_targets(project: Project, flags: Mapping[str, Sequence[str]], known: Knowledge) -> ByTarget[Spec]:
    """Return what the flags and `[tool.envresolve]` ask for. A GPU among the flags stands for all targets."""
    path, table = Path(project.file), project.root.get("tool", "envresolve")
    if other := table.get("spec").text:
        own = {
            key: [*map(str, value.value if isinstance(value.value, list) else [value.value])]
            for key, value in table.entries()
            if key != "spec"
        }
        specs = read_specs(path.parent / other, known, {**own, **flags})
    elif table:
        kept = {key: value for key, value in table.value.items() if key != "targets" or "gpu" not in flags}
        specs = read_table_specs(path, table.with_value(kept), known, flags)
    else:
        specs = read_specs(None, known, flags)
    if "gpu" in flags:
        specs = {None: replace(next(iter(specs.values())), target_name=None)}
    if any(not spec.gpus for spec in specs.values()):
        hint = "Name the GPU, so that the project is the same on every machine."
        raise InvalidInput(error("bad-value", "`pin` does not ask this machine, so `auto` means nothing", hint))
    return specs


def add_packages(spec: Spec, project: Project, with_optional: bool, family: Iterable[str]) -> Spec:
    """Return the spec with the project's packages. One lock holds all its parts, so each limits torch's family."""
    exclusive = {
        each.get(key).text
        for listed in project.root.get("tool", "uv", "conflicts").items()
        for each in listed.items()
        for key in ("extra", "group")
    }
    first, *others = project.declared.environments
    lines = first.requirements
    for environment in others if project.tool is not Tool.PIXI else ():
        if environment.title.rpartition(" ")[2] not in exclusive:
            lines += [line for line in environment.requirements if with_optional or line.name in family]
    if project.tool is Tool.PIXI:
        lines = [line._replace(name="torch") if line.is_torch else line for line in lines]
    lines = [line for line in dict.fromkeys(lines) if line.name != "python"]
    brought = (Requirement(name) for name in family if name in project.locked)
    overridden = {name for step in first.steps for name in step.overridden}
    return replace(
        spec,
        packages=(*_convert(line for line in lines if not line.constraint), *brought),
        constraints=(*spec.constraints, *_convert(line for line in lines if line.constraint)),
        overrides=(*spec.overrides, *_convert(line for line in lines if line.name in overridden)),
        python_range=SpecifierSet(first.python if "|" not in first.python else ""),
        prefer="conda" if project.takes_conda_torch else "pip",
        wheels="none" if project.takes_conda_torch else "pytorch",
        pip=(),
    )


def _convert(lines: Iterable[DeclaredRequirement]) -> Iterator[Requirement]:
    for line in lines:
        if line.name and not line.opaque and not line.is_file:
            versions = "" if "|" in line.versions else line.versions
            label = f"+{line.label}" if line.label and line.exact else ""
            with contextlib.suppress(InvalidRequirement):
                yield Requirement(
                    f"{line.name}{line.extras}{versions}{label}" + (f"; {line.marker}" if line.marker else "")
                )
