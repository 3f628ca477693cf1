"""What `check` takes from a lock: its target, its build, and what its spec accepts."""

from __future__ import annotations

from pathlib import Path

from resolver.findings import InvalidInput, error
from resolver.lock import Lock, read_lock
from resolver.matrix.builds import Matrix
from resolver.matrix.inspected_builds import restore_locked_build
from resolver.project.partial_target import PartialTarget


def read_lock_target(path: Path, matrix: Matrix) -> tuple[PartialTarget, Matrix]:
    """Return a lock's own target, and the matrix with what the lock records of its build. Raise InvalidInput."""
    lock = read_lock(path)
    target = lock.target
    if gpu := matrix.hardware.find_unknown_gpu(target.gpus):
        message = f"the matrix does not know the lock's {gpu}"
        raise InvalidInput(error("unknown-gpu", message, "Run `envresolve matrix update`.").at(str(path)))
    stated_target = PartialTarget(target.gpus, target.driver, target.platform, target.python, target.glibc)
    return add_what_lock_accepts(lock, stated_target, matrix)


def add_what_lock_accepts(lock: Lock, stated_target: PartialTarget, matrix: Matrix) -> tuple[PartialTarget, Matrix]:
    """Add what the lock's spec lets in against the rules, and the lock's record of its build."""
    stated_target = stated_target._replace(
        allow=(*stated_target.allow, *(lock.spec.get("allow") or ())),
        overridden=lock.overridden,
        compiled=tuple(lock.spec.get("compile", ())),
    )
    build = restore_locked_build(lock.build)
    return stated_target, matrix.with_build(build) if build else matrix
