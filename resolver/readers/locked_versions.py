"""A project's ranges, narrowed to the releases that its lock holds. Its tool installs those, and not the newest."""

from __future__ import annotations

import re
from pathlib import Path

from resolver import readers
from resolver.findings import InvalidInput
from resolver.ranges import allows
from resolver.readers.declared import DeclaredFile, DeclaredRequirement, InstallStep, Tool
from resolver.readers.text import read_source

#: These go with the variant of torch, which the project may have changed since.
_OF_ONE_BUILD = r"nvidia|cud|nccl|triton|mutex|cpuonly|libtorch"
_Held = dict[tuple[bool, str], list[str]]
_LOCKS = {Tool.UV: "uv", Tool.POETRY: "poetry", Tool.PIXI: "pixi"}


def list_locked_versions(file: str, declared: DeclaredFile) -> _Held:
    """Return the releases in the lock beside a project, by whether they are conda's and by name."""
    steps = [step for environment in declared.environments for step in environment.steps]
    name = next((_LOCKS[step.tool] for step in steps if step.tool in _LOCKS), None)
    path = Path(file).with_name(f"{name}.lock")
    if name is None or not path.is_file():
        return {}
    try:
        lock = readers.read_declared(f"{name}_lock", str(path), read_source(str(path)))
    except InvalidInput:
        # What is wrong with a lock is reported when the lock is checked.
        return {}
    held: _Held = {}
    for step in (step for environment in lock.environments for step in environment.steps):
        for line in step.requirements:
            if line.exact and line.exact not in held.setdefault((step.conda, line.name), []):
                held[step.conda, line.name].append(line.exact)
    return held


def narrow_to_lock(file: str, declared: DeclaredFile) -> DeclaredFile:
    """Return the project as the lock beside it has it. With no such lock, it stays as it is."""
    held = list_locked_versions(file, declared)
    environments = (
        environment._replace(steps=tuple(_narrow_step(step, held) for step in environment.steps))
        for environment in declared.environments
    )
    return declared._replace(environments=tuple(environments))


def _narrow_step(step: InstallStep, held: _Held) -> InstallStep:
    def list_held(line: DeclaredRequirement) -> list[str]:
        return [version for version in held.get((step.conda, line.name), ()) if allows(line.versions, version)]

    if (
        not held
        or not step.requirements
        or any(
            (step.conda, line.name) in held and not line.marker and not list_held(line) for line in step.requirements
        )
    ):
        # The lock is stale, and its tool will solve again.
        return step
    named, place = {line.name for line in step.requirements}, step.requirements[0].place
    others = (
        DeclaredRequirement(name, f"{name}, as it is locked", place, constraint=True)
        for is_conda, name in held
        if is_conda == step.conda and name not in named and not re.search(_OF_ONE_BUILD, name)
    )
    narrowed = (
        line._replace(versions="|".join(f"=={each}" for each in found))
        if not line.opaque and not line.exact and (found := list_held(line))
        else line
        for line in (*step.requirements, *others)
    )
    return step._replace(requirements=tuple(narrowed))
