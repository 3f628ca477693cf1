"""A Dockerfile's base image against the torch installed on it, and against the target."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.build import Source
from resolver.findings import error, note
from resolver.readers.declared import DeclaredRequirement, InstallStep
from resolver.simulation.problem import Problem, make_problem_at
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates, list_allowed_releases
from resolver.target import Platform


def find_image_torch(scenario: Scenario) -> tuple[TorchCandidates | None, list[Problem]]:
    """Return the torch that the image brings."""
    image, base = scenario.image, scenario.declared.base
    if image is None or base is None or not image.brings_torch or not base.keeps_packages:
        return None, []
    candidates = TorchCandidates(DeclaredRequirement("torch", str(image), base.place), InstallStep(()))
    if image.torch is None or image.torch.is_prerelease or image.cuda is None:
        finding = note("not-checked", f"the torch of {image} is a build that the matrix lacks, not checked")
        return candidates, (
            [make_problem_at(base.place, finding)]
            if scenario.stated_target.gpus or scenario.stated_target.driver
            else []
        )
    if image.torch not in scenario.matrix.releases:
        asked = candidates.requirement._replace(versions=f"=={image.torch}")
        return candidates, [problem.soften() for problem in list_allowed_releases([asked], scenario.matrix)[1]]
    # These images held the pytorch channel's build for as long as there was one.
    conda = scenario.matrix.conda.list_builds(Platform.LINUX, Source.CONDA_PYTORCH, image.torch)
    wheels = [
        build
        for build in scenario.matrix.list_release_builds(image.torch, Platform.LINUX)
        if build.source is Source.PYTORCH
    ]
    builds = [build for build in (*conda, *wheels) if build.cuda == image.cuda][:1]
    return candidates._replace(releases=[image.torch], list_builds=lambda _: builds, from_image=True), []


def check_libc(scenario: Scenario, candidates: TorchCandidates) -> Iterator[Problem]:
    image, base = scenario.image, scenario.declared.base
    if image and base and image.musl and not candidates.step.conda and not candidates.requirement.opaque:
        message = f"torch's wheels need glibc, and {image} has musl, as Alpine does"
        yield make_problem_at(
            base.place, error("base-image", message, "Start from a Debian or Ubuntu image, such as a `-slim` tag.")
        )


def check_image_driver(scenario: Scenario) -> Iterator[Problem]:
    """Report a base image that the driver cannot start. Only the last stage is ever started with a GPU."""
    image, base = scenario.image, scenario.declared.base
    if image and base and base.keeps_driver and scenario.declared.default:
        from resolver.compat.images import judge_image_driver

        for finding in judge_image_driver(image, scenario.make_target(), scenario.matrix.hardware):
            yield make_problem_at(base.place, finding)
