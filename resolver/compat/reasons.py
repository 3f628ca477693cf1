"""Why a build was chosen, and why others that fit were not."""

from __future__ import annotations

from collections.abc import Sequence

from resolver.compat.choice import CRITERIA, Option, Wish
from resolver.compat.rules import Fit
from resolver.findings import Finding, listed, note


def why_chosen(chosen: Option, wish: Wish, considered: Sequence[Option]) -> str:
    build = chosen.build
    if build.toolkit is None:
        return f"`gpu: {chosen.target.gpus[0]}` asks for it"
    gpus = listed(chosen.target.gpus)
    serves = f"it runs on {gpus}"
    if chosen.fit is Fit.UNKNOWN:
        serves = f"it has a CUDA that supports {gpus}" if build.cuda else f"it may run on {gpus}"
    if wish.toolkit:
        return f"`{wish.toolkit_key}` asks for it, and {serves}"
    rivals = [
        each
        for each in of_its_kind(chosen, considered)
        if each.usable and each.build.torch == build.torch and each.rank != chosen.rank
    ]
    if not rivals:
        # Of a release that only a lock tells of, no other build is known.
        if wish.wheels != "pypi" and sum(each.build.torch == build.torch for each in considered) == 1:
            return serves
        where = " on PyPI" if wish.wheels == "pypi" else ""
        if build.source.is_conda:
            where = " on the channel"
        return f"{serves}, and is the only build of {build.torch}{where} that fits"
    if rivals[0].rank < chosen.rank:
        return serves
    return f"{serves}, and of the builds of {build.torch} that fit, it {_advantage(chosen, rivals[0])}"


def why_not(option: Option, chosen: Option) -> Finding:
    """For a build that fits, and lost."""
    if option.build.source.is_conda != chosen.build.source.is_conda:
        return note("outranked", f"torch {option.build} fits, but it is a wheel, and the spec prefers conda")
    if option.build.torch != chosen.build.torch:
        return note("older-release", f"torch {option.build} fits, but {chosen.build.torch} is newer")
    fits = "may fit" if option.fit is Fit.UNKNOWN else "fits"
    return note("outranked", f"torch {option.build} {fits}, but {chosen.build.variant} {_advantage(chosen, option)}")


def of_its_kind(chosen: Option, considered: Sequence[Option]) -> list[Option]:
    return [each for each in considered if each.build.source.is_conda == chosen.build.source.is_conda]


def _advantage(winner: Option, loser: Option) -> str:
    return next(text for text, ours, theirs in zip(CRITERIA, winner.rank, loser.rank, strict=True) if ours != theirs)
