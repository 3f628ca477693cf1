"""Why no build fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from packaging.version import Version

from resolver.compat import jetson, suggestions
from resolver.compat.choice import BuildRequest, Option, find_best
from resolver.compat.rules import judge_driver_for_gpus
from resolver.findings import Finding, error, join_words, note, select_errors
from resolver.matrix import unknown_releases
from resolver.matrix.builds import Matrix
from resolver.target import Target

#: The code of the finding that stands for an answer where the spec's own wheel of torch is yet to be read.
UNREAD = "wheel-unread"


def explain_refusal(build_request: BuildRequest, ranked: Sequence[Option], matrix: Matrix) -> list[Finding]:
    """Return why nothing fits, with each nearest change that was found to work."""
    target = build_request.target
    if build_request.linked is not None:
        return [_explain_linked_refusal(build_request, ranked, matrix)]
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
    ways += _explain_jetson_wheels(target, matrix)
    if not ways:
        ways = list(suggestions.suggest_last_resort(build_request, matrix))
    torch = f"torch {allowed[0]}" if len(allowed) == 1 else f"torch{build_request.torch}"
    headline = f"no build of {torch} fits {_describe(target)}:"
    return [error("no-build", "\n".join([headline, *(reason.message for reason in reasons)]), "\n".join(ways))]


def _explain_linked_refusal(build_request: BuildRequest, ranked: Sequence[Option], matrix: Matrix) -> Finding:
    target = build_request.target
    if not ranked:
        message = "the wheel that `torch` gives is not judged, as no lock records what it holds"
        return note(UNREAD, message, "`envresolve lock` reads and judges it; with `--dry-run` it writes nothing.")
    reasons = select_errors(ranked[0].findings)
    ways = [*suggestions.suggest_fixes(build_request, matrix)]
    moved = replace(target, platform=ranked[0].build.platform)
    if not any(gpu.platform for gpu in target.gpus) and find_best(replace(build_request, target=moved), matrix):
        ways.append(f"`platform: {moved.platform}` allows {ranked[0].build}.")
    headline = f"the wheel that `torch` gives does not fit {_describe(target)}:"
    hint = "\n".join(
        ways or _explain_jetson_wheels(target, matrix) or ["Give another wheel, or a release, as `torch`."]
    )
    return error("no-build", "\n".join([headline, *(reason.message for reason in reasons)]), hint)


def _explain_jetson_wheels(target: Target, matrix: Matrix) -> list[str]:
    generations = matrix.hardware.get_generations(target)
    return [jetson.explain_wheels(gpu) for gpu, generation in generations.items() if generation.jetson][:1]


def _describe(target: Target) -> str:
    driver = f" with driver {target.driver}" if target.driver else ""
    return f"{join_words(target.gpus)}{driver} on {target.platform}"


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
