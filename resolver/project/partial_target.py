"""The target that files are checked against: from flags or a spec, and never from the host."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from resolver.findings import BadValue, Finding, InvalidInput, error, join_words
from resolver.matrix.loading import Knowledge
from resolver.selection import ByTarget
from resolver.target import Gpu, Platform
from resolver.versions import Cuda, Driver, Glibc, Python

if TYPE_CHECKING:
    from resolver.spec.model import Spec

KEYS = ("gpu", "driver", "platform", "python", "glibc", "allow")


class PartialTarget(NamedTuple):
    """A target of which any part may be unsaid."""

    gpus: tuple[Gpu, ...] = ()
    driver: Driver | Cuda | None = None
    platform: Platform | None = None
    python: Python | None = None
    glibc: Glibc | None = None
    allow: tuple[str, ...] = ()
    #: The GPUs were named for these very files, and not for whatever a repository holds.
    is_for_file: bool = False
    #: The packages that a lock's spec names under `overrides`, and under `compile`.
    overridden: frozenset[str] = frozenset()
    compiled: tuple[str, ...] = ()

    def fill_from(self, other: PartialTarget) -> PartialTarget:
        """Return this target, with each part that it leaves unsaid taken from the other."""
        return PartialTarget(*(own or theirs for own, theirs in zip(self, other, strict=True)))  # type: ignore[arg-type]

    def add_allowed(self, other: PartialTarget) -> PartialTarget:
        """Return this target, which also accepts what the other does."""
        return self._replace(allow=(*self.allow, *other.allow))

    @property
    def usual_platform(self) -> Platform:
        return self.platform or next((gpu.platform for gpu in self.gpus if gpu.platform), Platform.LINUX)


def parse_target(texts: Mapping[str, Sequence[str]], known: Knowledge, prefix: str = "--") -> PartialTarget:
    """Return the target that flags or keys describe, or raise InvalidInput."""
    if not texts:
        return PartialTarget()
    from resolver.spec.keys import KEYS as SPEC_KEYS

    parsed: dict[str, list[Any]] = {key: [] for key in KEYS}
    problems: list[Finding] = []
    for key, given in texts.items():
        for text in given:
            try:
                parsed[key].append(SPEC_KEYS[key].parse(text.strip(), known))
            except BadValue as fault:
                problems.append(error(fault.finding.code, f"{prefix}{key}: {fault}", fault.finding.hint))
    if None in parsed["gpu"]:
        hint = "Name the GPU, so that the answer is the same on every machine."
        problems.append(
            error("bad-value", f"{prefix}gpu: this machine is not asked here, so `auto` means nothing", hint)
        )
    elif len({gpu.accelerator for gpu in parsed["gpu"]}) > 1:
        problems.append(
            error("contradiction", f"no one build serves {join_words(parsed['gpu'])}", "Check for each in turn.")
        )
    if problems:
        raise InvalidInput(*problems)
    single = {key: found[-1] for key, found in parsed.items() if found and key not in ("gpu", "allow")}
    return PartialTarget(tuple(parsed["gpu"]), allow=tuple(parsed["allow"]), **single)


def get_spec_target(spec: Spec) -> PartialTarget:
    """Return the spec's target. For `gpu: auto` its lock, if there is one, has what was found."""
    from resolver.project.workspace import Workspace

    stated_target = PartialTarget(spec.gpus, spec.driver, spec.platform, spec.python, spec.glibc, spec.allow)
    lock = Workspace(Path(spec.file)).read_locks().get(spec.target_name) if spec.file and not spec.gpus else None
    return (
        stated_target.fill_from(PartialTarget(lock.target.gpus, lock.target.driver, lock.target.platform))
        if lock
        else stated_target
    )


def read_spec_targets(path: Path, known: Knowledge) -> ByTarget[PartialTarget]:
    from resolver.spec.reader import read_specs

    return {name: get_spec_target(spec) for name, spec in read_specs(path, known).items()}
