"""What `check` takes from a lock: its target, its build, and what its spec accepts."""

from __future__ import annotations

import contextlib
from pathlib import Path

from resolver.findings import InvalidInput, error
from resolver.lock import Lock
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import restore_locked_build
from resolver.matrix.loading import Knowledge
from resolver.project.partial_target import PartialTarget, read_spec_targets
from resolver.project.workspace import find_source_lock, find_spec


def get_lock_target(lock: Lock, file: str, matrix: Matrix) -> tuple[PartialTarget, Matrix]:
    """Return a lock's own target, and the matrix with what the lock records of its build. Raise InvalidInput."""
    target = lock.target
    if gpu := matrix.hardware.find_unknown_gpu(target.gpus):
        message = f"the matrix does not know the lock's {gpu}"
        raise InvalidInput(error("unknown-gpu", message, "Run `envresolve matrix update`.").at(file))
    stated_target = PartialTarget(target.gpus, target.driver, target.platform, target.python, target.glibc)
    return add_what_lock_accepts(lock, stated_target, matrix)


def find_own_target(file: str, name: str, known: Knowledge) -> tuple[PartialTarget, Matrix] | None:
    """Return the target that a file was generated for: from its lock, or else from its spec, if either is there."""
    if lock := find_source_lock(Path(file)):
        return get_lock_target(lock, file, known.matrix)
    with contextlib.suppress(InvalidInput, KeyError):
        return read_spec_targets(find_spec(Path(file)), known)[name], known.matrix
    return None


def add_what_lock_accepts(lock: Lock, stated_target: PartialTarget, matrix: Matrix) -> tuple[PartialTarget, Matrix]:
    """Add what the lock's spec lets in against the rules, and the lock's record of its build."""
    stated_target = stated_target._replace(
        allow=(*stated_target.allow, *lock.allow),
        overridden=lock.overridden,
        compiled=tuple(lock.spec.get("compile", ())),
    )
    build = restore_locked_build(lock.build)
    return stated_target, matrix.with_build(build) if build else matrix
