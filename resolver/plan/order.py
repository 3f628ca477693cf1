"""The order in which to try builds, given an earlier lock."""

from __future__ import annotations

from collections.abc import Sequence

from packaging.version import Version

from resolver.build import Source
from resolver.compat.choice import Option
from resolver.compat.refusal import refusal
from resolver.findings import Refusal
from resolver.lock import Lock
from resolver.matrix.builds import Matrix
from resolver.plan.settings import Settings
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


def keeps_torch(settings: Settings) -> bool:
    return not settings.upgrade and settings.upgrade_packages.isdisjoint(("torch", "pytorch"))


def order(
    request: Request, considered: Sequence[Option], previous: Lock | None, settings: Settings, matrix: Matrix
) -> tuple[list[Option], Option | None]:
    """The builds to try, with the earlier lock's release first; and the first of them if it is kept."""
    usable = [option for option in considered if option.usable]
    if not usable:
        raise Refusal(*refusal(request.wish, considered, matrix))
    if previous is None or not keeps_torch(settings):
        return usable, None
    release = Version(previous.build["torch"])
    changed = previous.changed_keys(request.spec.to_json())
    same_question = _CHOOSING_KEYS.isdisjoint(changed)
    # A wheel that stood in for conda's build stays while the question does. One that `pip` asked for was no stand-in.
    was_asked = not previous.asked_of_pip.isdisjoint(("torch", *matrix.companions.names))
    conda_first = not same_question or was_asked or Source(previous.build["source"]).is_conda
    usable.sort(
        key=lambda option: (
            option.build.source.is_conda != conda_first,
            option.build.torch != release,
            not (same_question and str(option.build) == previous.torch),
        )
    )
    return usable, usable[0] if usable[0].build.torch == release else None
