"""The order in which to try builds, given an earlier lock."""

from __future__ import annotations

from collections.abc import Sequence

from packaging.version import Version

from resolver.build import Source
from resolver.compat.choice import Option
from resolver.lock import Lock
from resolver.matrix.builds import Matrix
from resolver.plan.settings import LockSettings
from resolver.project.request import Request

# While these keys stand, the locked variant stays, even where a newer matrix would rank another first.
_CHOOSING_KEYS = {
    "gpu",
    "driver",
    "cuda",
    "rocm",
    "wheels",
    "allow",
    "platform",
    "glibc",
    "torch",
    "prefer",
    "channels",
}


def keeps_torch(settings: LockSettings) -> bool:
    return not settings.upgrade and settings.upgrade_packages.isdisjoint(("torch", "pytorch"))


def order_attempts(
    ranked: Sequence[Option], request: Request, previous: Lock | None, settings: LockSettings, matrix: Matrix
) -> list[Option]:
    """Return the builds that fit, in the order to try them: by rank, but with the earlier lock's release first."""
    usable = [option for option in ranked if option.usable]
    if previous is None or not keeps_torch(settings):
        return usable
    release = Version(previous.build["torch"])
    same_question = _CHOOSING_KEYS.isdisjoint(previous.changed_keys(request.spec.to_json()))
    # A wheel that stood in for conda's build stays while the question does. One that `pip` asked for was no stand-in.
    was_asked = not previous.asked_of_pip.isdisjoint(("torch", *matrix.companions.names))
    conda_first = not same_question or was_asked or Source(previous.build["source"]).is_conda
    return sorted(
        usable,
        key=lambda option: (
            option.build.source.is_conda != conda_first,
            option.build.torch != release,
            not (same_question and str(option.build) == previous.torch),
        ),
    )


def find_kept(
    ranked: Sequence[Option], request: Request, previous: Lock | None, settings: LockSettings, matrix: Matrix
) -> Option | None:
    """Return the build that is tried first because the earlier lock has its release, if there is one."""
    if previous is None or not keeps_torch(settings):
        return None
    attempts = order_attempts(ranked, request, previous, settings, matrix)
    return attempts[0] if attempts and attempts[0].build.torch == Version(previous.build["torch"]) else None
