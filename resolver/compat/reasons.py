"""Why a build was chosen, and why others that fit were not."""

from __future__ import annotations

from collections.abc import Sequence

from resolver.build import Source
from resolver.compat.choice import CRITERIA, BuildRequest, Option
from resolver.compat.rules import Fit
from resolver.findings import Finding, join_words, note

#: Comes before the reason for a build, where a target has its release for the sake of the others.
SHARED = "the targets share this release, and "


def explain_choice(chosen: Option, build_request: BuildRequest, ranked: Sequence[Option]) -> str:
    """Return why this build was chosen, as the end of a sentence."""
    build = chosen.build
    if build.source is Source.LINK:
        return "`torch` gives this wheel"
    if build.toolkit is None:
        return f"`gpu: {chosen.target.gpus[0]}` asks for it"
    gpus = join_words(chosen.target.gpus)
    serves = f"it runs on {gpus}"
    if chosen.fit is Fit.UNKNOWN:
        serves = f"it has a CUDA that supports {gpus}" if build.cuda else f"it may run on {gpus}"
    if build_request.toolkit:
        return f"`{build_request.toolkit_key}` asks for it, and {serves}"
    rivals = [
        option
        for option in select_same_manager(chosen, ranked)
        if option.usable and option.build.torch == build.torch and option.rank != chosen.rank
    ]
    if not rivals:
        # Of a release that only a lock tells of, no other build is known.
        if build_request.wheels != "pypi" and sum(option.build.torch == build.torch for option in ranked) == 1:
            return serves
        where = " on PyPI" if build_request.wheels == "pypi" else ""
        if build.source.is_conda:
            where = " on the channel"
        return f"{serves}, and is the only build of {build.torch}{where} that fits"
    if rivals[0].rank < chosen.rank:
        return serves
    return f"{serves}, and of the builds of {build.torch} that fit, it {_name_advantage(chosen, rivals[0])}"


def explain_loss(option: Option, chosen: Option) -> Finding:
    """Return why a build that fits was not chosen."""
    if option.build.source.is_conda != chosen.build.source.is_conda:
        return note("outranked", f"torch {option.build} fits, but it is a wheel, and the spec prefers conda")
    if option.build.torch != chosen.build.torch:
        return note("older-release", f"torch {option.build} fits, but {chosen.build.torch} is newer")
    fits = "may fit" if option.fit is Fit.UNKNOWN else "fits"
    return note(
        "outranked", f"torch {option.build} {fits}, but {chosen.build.variant} {_name_advantage(chosen, option)}"
    )


def select_same_manager(chosen: Option, ranked: Sequence[Option]) -> list[Option]:
    """Return conda's builds if the chosen one is conda's, and else the wheels."""
    return [option for option in ranked if option.build.source.is_conda == chosen.build.source.is_conda]


def _name_advantage(winner: Option, loser: Option) -> str:
    return next(text for text, ours, theirs in zip(CRITERIA, winner.rank, loser.rank, strict=True) if ours != theirs)
