"""Why the choice is not the newest allowed release, or not the conda build that was preferred."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from resolver.compat import suggestions
from resolver.compat.choice import BuildRequest, Option, rank_builds
from resolver.compat.reasons import select_same_manager
from resolver.compat.refusal import list_obstacles
from resolver.findings import Finding, join_words, note, warning
from resolver.matrix.builds import Matrix


def explain_held_back(
    chosen: Option, build_request: BuildRequest, ranked: Sequence[Option], matrix: Matrix, by_packages: bool = False
) -> Iterator[Finding]:
    """Yield why conda's builds were passed over, if they were wanted, and why newer allowed releases were.

    `by_packages` says that the spec's packages ruled out better builds. If those were of a newer release, what rules
    out the newest calls for no action.
    """
    if chosen.build.source.is_conda:
        build_request = replace(build_request, wheels="none")
    elif build_request.conda is not None:
        yield _explain_wheel_fallback(chosen, build_request, ranked, matrix)
        build_request = replace(build_request, conda=None)
    ranked = select_same_manager(chosen, ranked)
    newer = [
        release for release in matrix.releases if release > chosen.build.torch and build_request.torch.contains(release)
    ]
    if not newer:
        return
    fitting = {option.build.torch for option in ranked if option.usable}
    blocked = [release for release in dict.fromkeys((newer[0], newer[-1])) if release not in fitting]
    reasons = [finding.message for release in blocked for finding in list_obstacles(release, build_request, ranked)]
    unfit = build_request.torch & ",".join([f">={newer[0]}", *(f"!={release}" for release in fitting)])
    if reasons:
        is_moot = by_packages and any(release > chosen.build.torch for release in fitting)
        yield (note if is_moot else warning)(
            "held-back",
            "\n".join([f"torch {chosen.build.torch} is chosen, though {newer[-1]} is the newest allowed:", *reasons]),
            "\n".join(suggestions.suggest_fixes(replace(build_request, torch=unfit), matrix)),
        )


def _explain_wheel_fallback(
    chosen: Option, build_request: BuildRequest, ranked: Sequence[Option], matrix: Matrix
) -> Finding:
    only_conda = replace(build_request, wheels="none")
    offered = [option for option in ranked if option.build.source.is_conda]
    if any(option.usable for option in offered):
        reasons = ["the builds that fit do not solve with the packages"]
    else:
        release = max((option.build.torch for option in offered), default=chosen.build.torch)
        reasons = [finding.message for finding in list_obstacles(release, only_conda, offered)]
    others = rank_builds(replace(only_conda, torch=SpecifierSet()), matrix)
    fitting = list(
        dict.fromkeys(
            option.build.torch for option in others if option.usable and option.build.torch not in build_request.torch
        )
    )
    nearest = sorted(
        sorted(
            fitting,
            key=lambda version: abs(bisect(matrix.releases, version) - bisect(matrix.releases, chosen.build.torch)),
        )[:6]
    )
    hints = [
        f"conda has a build that fits for torch {join_words(nearest)}."
        if nearest
        else "No other torch has a conda build that fits.",
        "`wheels: none` insists on a conda build. `torch` under `pip` makes the wheel your choice.",
    ]
    headline = f"no conda build will do, so the wheel of torch {chosen.build} is taken, on conda's Python:"
    return warning("conda-fallback", "\n".join([headline, *reasons]), "\n".join(hints))
