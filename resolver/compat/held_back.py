"""Why the choice is not the newest allowed release, or not the conda build that was preferred."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from resolver.compat import suggestions
from resolver.compat.choice import Option, Wish, options
from resolver.compat.reasons import of_its_kind
from resolver.compat.refusal import obstacles
from resolver.findings import Finding, listed, warning
from resolver.matrix.builds import Matrix


def held_back(chosen: Option, wish: Wish, considered: Sequence[Option], matrix: Matrix) -> Iterator[Finding]:
    """What keeps conda's builds out, if they were wanted; and the newest allowed release, and the next one up."""
    if chosen.build.source.is_conda:
        wish = replace(wish, wheels="none")
    elif wish.conda is not None:
        yield _wheel_for_conda(chosen, wish, considered, matrix)
        wish = replace(wish, conda=None)
    considered = of_its_kind(chosen, considered)
    newer = [release for release in matrix.releases if release > chosen.build.torch and wish.torch.contains(release)]
    if not newer:
        return
    fitting = {option.build.torch for option in considered if option.usable}
    blocked = [release for release in dict.fromkeys((newer[0], newer[-1])) if release not in fitting]
    reasons = [finding.message for release in blocked for finding in obstacles(release, wish, considered)]
    unfit = wish.torch & ",".join([f">={newer[0]}", *(f"!={release}" for release in fitting)])
    if reasons:
        yield warning(
            "held-back",
            "\n".join([f"torch {chosen.build.torch} is chosen, though {newer[-1]} is the newest allowed:", *reasons]),
            "\n".join(suggestions.changes(replace(wish, torch=unfit), matrix)),
        )


def _wheel_for_conda(chosen: Option, wish: Wish, considered: Sequence[Option], matrix: Matrix) -> Finding:
    only_conda = replace(wish, wheels="none")
    offered = [option for option in considered if option.build.source.is_conda]
    if any(option.usable for option in offered):
        reasons = ["the builds that fit do not solve with the packages"]
    else:
        release = max((option.build.torch for option in offered), default=chosen.build.torch)
        reasons = [finding.message for finding in obstacles(release, only_conda, offered)]
    others = options(replace(only_conda, torch=SpecifierSet()), matrix)
    fitting = list(
        dict.fromkeys(each.build.torch for each in others if each.usable and each.build.torch not in wish.torch)
    )
    nearest = sorted(
        sorted(
            fitting, key=lambda each: abs(bisect(matrix.releases, each) - bisect(matrix.releases, chosen.build.torch))
        )[:6]
    )
    hints = [
        f"conda has a build that fits for torch {listed(nearest)}."
        if nearest
        else "No other torch has a conda build that fits.",
        "`wheels: none` insists on a conda build. `torch` under `pip` makes the wheel your choice.",
    ]
    headline = f"no conda build will do, so the wheel of torch {chosen.build} is taken, on conda's Python:"
    return warning("conda-fallback", "\n".join([headline, *reasons]), "\n".join(hints))
