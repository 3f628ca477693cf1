"""What targets share: the versions that are compared, the builds that may be taken for it, and what is said of it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from packaging.version import Version

from resolver.bounds import Bounds, to_public
from resolver.compat.choice import Option
from resolver.compat.libraries import get_pins
from resolver.findings import Finding, format_targets, join_words, note
from resolver.matrix.builds import Matrix
from resolver.matrix.conda_names import to_spec_name
from resolver.plan.agreement import Choice, Split
from resolver.plan.attempt import Solution
from resolver.spec.model import Spec

#: Each target's versions, by package.
Versions = Mapping[str, Mapping[str, Version]]


def list_shared_versions(solution: Solution, spec: Spec, matrix: Matrix) -> dict[str, Version]:
    """Return the versions of the Python projects, and of conda's other packages that the spec names.

    The libraries that a build pins belong to that build, as conda's system libraries do to their platform.
    """
    build, conda, pins = solution.option.build, solution.conda, solution.pins
    others = {to_spec_name(pin.name): pin.release for pin in conda if not pin.provides}
    versions = {each.name: others[each.name] for each in spec.packages if each.name in others}
    versions |= {name: pin.release for pin in conda for name in pin.provides}
    versions |= {pin.name: to_public(Version(pin.version)) for pin in pins}

    def is_the_builds(name: str) -> bool:
        is_cudas = re.fullmatch(matrix.conda.facts["cuda_wheels"], name) is not None
        return is_cudas or name in get_pins(build) or name in matrix.index_only

    return {name: version for name, version in versions.items() if not is_the_builds(name)} | {"torch": build.torch}


def list_versions(choices: Mapping[str, Choice[Any]]) -> Versions:
    return {name: choice.versions for name, choice in choices.items()}


def serves_as_well(option: Option, alone: Option, bounds: Bounds) -> bool:
    """Return whether a target may take this build, for the sake of the others, in place of the one it takes alone."""
    return (
        ("torch" not in bounds or bounds["torch"].accepts(option.build.torch))
        and option.build.source.is_conda == alone.build.source.is_conda
        and option.target.python == alone.target.python
        and (alone.uses_ptx or not option.uses_ptx)
    )


def explain_splits(versions: Versions, splits: Mapping[str, Split], companions: Collection[str]) -> Iterator[Finding]:
    """Yield a note on each package that has several versions. Companions follow torch, and need none."""
    for name in sorted({name for own in versions.values() for name in own}, key=lambda name: (name != "torch", name)):
        holders: dict[Version, list[str]] = {}
        for target, own in versions.items():
            if name in own:
                holders.setdefault(own[name], []).append(target)
        if len(holders) == 1 or (name in companions and name not in splits):
            continue
        each = "; ".join(f"{version} on {join_words(holders[version])}" for version in sorted(holders))
        message = f"{name} has several versions: {each}"
        if split := splits.get(name):
            forces = "forces" if len(split.forced_by) == 1 else "force"
            message = f"{format_targets(split.forced_by)} {forces} a split of {name}: {each}"
            if split.was_stopped:
                message += ". The search for one version was stopped at its limit"
        yield note("split", message, f"`envresolve why {name}` says what holds it back.")


def explain_sharing(alone: Versions, shared: Versions, named: Collection[str]) -> Iterator[Finding]:
    """Yield one note on the packages that are older than a target would have had by itself."""
    lines, others = [], []
    for name in sorted({name for own in shared.values() for name in own}, key=lambda name: (name != "torch", name)):
        had = {target: own[name] for target, own in alone.items() if name in own and name in shared[target]}
        lowered = [target for target, version in had.items() if shared[target][name] < version]
        if lowered and name in ("torch", *named):
            version = shared[lowered[0]][name]
            limiting = [target for target in had if had[target] == version]
            cause = f", as on {format_targets(limiting)}" if limiting else ""
            lines.append(f"{name} {version}{cause}; by itself, {lowered[0]} would have {had[lowered[0]]}")
        elif lowered:
            others.append(name)
    if others:
        lines.append(join_words(others))
    if lines:
        yield note("shared-version", "\n".join(["these are held back, so that the targets share one version:", *lines]))
