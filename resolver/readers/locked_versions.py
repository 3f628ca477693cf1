"""A project's ranges, narrowed to the releases that its lock holds. Its tool installs those, and not the newest."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from resolver import readers
from resolver.findings import InvalidInput
from resolver.ranges import allows
from resolver.readers.declared import DeclaredFile, DeclaredRequirement, InstallStep, Tool
from resolver.readers.text import read_source

_LOCKS = {Tool.UV: "uv", Tool.POETRY: "poetry", Tool.PIXI: "pixi"}


def narrow_to_lock(file: str, declared: DeclaredFile) -> DeclaredFile:
    """Return the project as the lock beside it has it. With no such lock, it stays as it is."""
    steps = [step for environment in declared.environments for step in environment.steps]
    name = next((_LOCKS[step.tool] for step in steps if step.tool in _LOCKS), None)
    path = Path(file).with_name(f"{name}.lock")
    if name is None or not path.is_file():
        return declared
    try:
        lock = readers.read_declared(f"{name}_lock", str(path), read_source(str(path)))
    except InvalidInput:
        # What is wrong with a lock is reported when the lock is checked.
        return declared
    held: dict[tuple[bool, str], dict[str, None]] = {}
    for step in (step for environment in lock.environments for step in environment.steps):
        for line in step.requirements:
            if line.exact:
                held.setdefault((step.conda, line.name), {})[line.exact] = None
    environments = (
        environment._replace(steps=tuple(_narrow_step(step, held) for step in environment.steps))
        for environment in declared.environments
    )
    return declared._replace(environments=tuple(environments))


def _narrow_step(step: InstallStep, held: Mapping[tuple[bool, str], Mapping[str, None]]) -> InstallStep:
    def list_held(line: DeclaredRequirement) -> list[str]:
        return [version for version in held.get((step.conda, line.name), ()) if allows(line.versions, version)]

    if not step.requirements or any(line.is_torch and not list_held(line) for line in step.requirements):
        # The lock is stale, and its tool will solve again.
        return step
    named, place = {line.name for line in step.requirements}, step.requirements[0].place
    others = (
        DeclaredRequirement(name, f"{name}, as it is locked", place, constraint=True)
        for is_conda, name in held
        if is_conda == step.conda and name not in named
    )
    narrowed = (
        line._replace(versions="|".join(f"=={each}" for each in found))
        if not line.opaque and not line.exact and (found := list_held(line))
        else line
        for line in (*step.requirements, *others)
    )
    return step._replace(requirements=tuple(narrowed))
