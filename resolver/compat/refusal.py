"""Why no build fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from packaging.version import Version

from resolver.compat import suggestions
from resolver.compat.choice import Option, Wish
from resolver.compat.rules import JETPACK, gpus_against_driver
from resolver.findings import Finding, error, errors, listed
from resolver.matrix import unknown_releases
from resolver.matrix.builds import Matrix


def refusal(wish: Wish, considered: Sequence[Option], matrix: Matrix) -> list[Finding]:
    """Why nothing fits, with each nearest change that was found to work."""
    target = wish.target
    allowed = [release for release in matrix.releases if wish.torch.contains(release)]
    if not allowed:
        message = f"torch{wish.torch} is newer than the matrix of {matrix.date}, which ends at {matrix.releases[-1]}"
        return [
            error(
                unknown_releases.CODE,
                message,
                f"`envresolve lock` looks for it on the indexes. {unknown_releases.UPDATE}",
            )
        ]

    kinds = []
    if wish.conda is not None:
        kinds.append(replace(wish, wheels="none"))
    if wish.wheels != "none":
        kinds.append(wish)
    reasons = list(gpus_against_driver(target, matrix.hardware)) or [
        finding for kind in kinds for finding in obstacles(allowed[-1], kind, considered)
    ]
    ways = [*suggestions.other_releases(wish, allowed, matrix), *suggestions.changes(wish, matrix)]
    generations = matrix.hardware.of(target).values()
    if any(generation.jetson for generation in generations):
        ways.append(JETPACK)
    elif not ways:
        ways = list(suggestions.last_resort(wish, matrix))
    torch = f"torch {allowed[0]}" if len(allowed) == 1 else f"torch{wish.torch}"
    driver = f" with driver {target.driver}" if target.driver else ""
    headline = f"no build of {torch} fits {listed(target.gpus)}{driver} on {target.platform}:"
    return [error("no-build", "\n".join([headline, *(reason.message for reason in reasons)]), "\n".join(ways))]


def obstacles(release: Version, wish: Wish, considered: Sequence[Option]) -> list[Finding]:
    """Those of conda's builds where the wish takes no wheels, and else those of the wheels."""
    target, of_conda = wish.target, wish.wheels == "none"
    builds = [
        option
        for option in considered
        if option.build.torch == release
        and option.build.accelerator is target.accelerator
        and option.build.source.is_conda == of_conda
    ]
    asked = [option for option in builds if wish.toolkit in (None, option.build.toolkit)]
    if asked:
        found = dict.fromkeys(finding for option in asked for finding in errors(option.findings)[:2])
        whose = "conda's " if of_conda else ""
        return [finding._replace(message=whose + finding.message) for finding in found]
    kind = wish.toolkit.variant if wish.toolkit else target.accelerator.label
    places = {"pypi": "PyPI has", "pytorch": "PyTorch's index is known to have", "none": "the channels have"}
    where = places.get(wish.wheels, "the matrix knows")
    others = f", only {listed(option.build.variant for option in builds)}" if builds else ""
    return [error("no-build", f"{where} no {kind} build of torch {release} for {target.platform}{others}")]
