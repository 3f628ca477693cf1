"""Why no build fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from packaging.version import Version

from resolver.compat import suggestions
from resolver.compat.choice import BuildRequest, Option
from resolver.compat.rules import JETPACK, judge_driver_for_gpus
from resolver.findings import Finding, error, join_words, select_errors
from resolver.matrix import unknown_releases
from resolver.matrix.builds import Matrix


def explain_refusal(build_request: BuildRequest, ranked: Sequence[Option], matrix: Matrix) -> list[Finding]:
    """Return why nothing fits, with each nearest change that was found to work."""
    target = build_request.target
    allowed = [release for release in matrix.releases if build_request.torch.contains(release)]
    if not allowed:
        message = (
            f"torch{build_request.torch} is newer than the matrix of {matrix.date}, which ends at {matrix.releases[-1]}"
        )
        return [
            error(
                unknown_releases.CODE,
                message,
                f"`envresolve lock` looks for it on the indexes. {unknown_releases.UPDATE}",
            )
        ]

    kinds = []
    if build_request.conda is not None:
        kinds.append(replace(build_request, wheels="none"))
    if build_request.wheels != "none":
        kinds.append(build_request)
    reasons = list(judge_driver_for_gpus(target, matrix.hardware)) or [
        finding for kind in kinds for finding in list_obstacles(allowed[-1], kind, ranked)
    ]
    ways = [
        *suggestions.suggest_other_releases(build_request, allowed, matrix),
        *suggestions.suggest_fixes(build_request, matrix),
    ]
    generations = matrix.hardware.get_generations(target).values()
    if any(generation.jetson for generation in generations):
        ways.append(JETPACK)
    elif not ways:
        ways = list(suggestions.suggest_last_resort(build_request, matrix))
    torch = f"torch {allowed[0]}" if len(allowed) == 1 else f"torch{build_request.torch}"
    driver = f" with driver {target.driver}" if target.driver else ""
    headline = f"no build of {torch} fits {join_words(target.gpus)}{driver} on {target.platform}:"
    return [error("no-build", "\n".join([headline, *(reason.message for reason in reasons)]), "\n".join(ways))]


def list_obstacles(release: Version, build_request: BuildRequest, ranked: Sequence[Option]) -> list[Finding]:
    """Return why a release's builds do not fit: conda's if the request takes no wheels, and else the wheels."""
    target, of_conda = build_request.target, build_request.wheels == "none"
    builds = [
        option
        for option in ranked
        if option.build.torch == release
        and option.build.accelerator is target.accelerator
        and option.build.source.is_conda == of_conda
    ]
    asked = [option for option in builds if build_request.toolkit in (None, option.build.toolkit)]
    if asked:
        found = dict.fromkeys(finding for option in asked for finding in select_errors(option.findings)[:2])
        whose = "conda's " if of_conda else ""
        return [finding._replace(message=whose + finding.message) for finding in found]
    kind = build_request.toolkit.variant if build_request.toolkit else target.accelerator.label
    places = {"pypi": "PyPI has", "pytorch": "PyTorch's index is known to have", "none": "the channels have"}
    where = places.get(build_request.wheels, "the matrix knows")
    others = f", only {join_words(option.build.variant for option in builds)}" if builds else ""
    return [error("no-build", f"{where} no {kind} build of torch {release} for {target.platform}{others}")]
