"""A Dockerfile's base image against the torch installed on it, and against the target."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.build import Source
from resolver.findings import error, note
from resolver.readers.declared import Step, Wanted
from resolver.simulation.problem import Problem, at
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply, allowed_releases
from resolver.target import Platform


def own_torch(scene: Scene) -> tuple[Supply | None, list[Problem]]:
    """The torch that the image brings."""
    image, base = scene.image, scene.environment.base
    if image is None or base is None or not image.brings_torch or not base.keeps_packages:
        return None, []
    supply = Supply(Wanted("torch", str(image), base.place), Step(()))
    if image.torch is None or image.torch.is_prerelease or image.cuda is None:
        finding = note("not-checked", f"the torch of {image} is a build that the matrix lacks, not checked")
        return supply, ([at(base.place, finding)] if scene.aim.gpus or scene.aim.driver else [])
    if image.torch not in scene.matrix.releases:
        asked = supply.wanted._replace(versions=f"=={image.torch}")
        return supply, [each.softened() for each in allowed_releases([asked], scene.matrix)[1]]
    # These images held the pytorch channel's build for as long as there was one.
    conda = scene.matrix.conda.builds(Platform.LINUX, Source.CONDA_PYTORCH, image.torch)
    wheels = [each for each in scene.matrix.builds_of(image.torch, Platform.LINUX) if each.source is Source.PYTORCH]
    builds = [each for each in (*conda, *wheels) if each.cuda == image.cuda][:1]
    return supply._replace(releases=[image.torch], of=lambda _: builds, from_image=True), []


def against_torch(scene: Scene, supply: Supply) -> Iterator[Problem]:
    image, base = scene.image, scene.environment.base
    if image and base and image.musl and not supply.step.conda and not supply.wanted.opaque:
        message = f"torch's wheels need glibc, and {image} has musl, as Alpine does"
        yield at(
            base.place, error("base-image", message, "Start from a Debian or Ubuntu image, such as a `-slim` tag.")
        )


def judge_image_driver(scene: Scene) -> Iterator[Problem]:
    """Only the last stage is ever started with a GPU."""
    image, base = scene.image, scene.environment.base
    if image and base and base.keeps_driver and scene.environment.default:
        from resolver.compat.images import against_driver

        for finding in against_driver(image, scene.target(), scene.matrix.hardware):
            yield at(base.place, finding)
