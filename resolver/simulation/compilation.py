"""Extensions that a Dockerfile compiles, against the compiler of its base image."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.findings import warning
from resolver.matrix import extensions
from resolver.readers.declared import Step, Wanted
from resolver.simulation.index_urls import Kind, list_own_pages, offers
from resolver.simulation.problem import Problem, at
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.simulation.torch_dependents import foremost


def check_compiler(scene: Scene, step: Step, supply: Supply) -> Iterator[Problem]:
    compiled = [each for each in step.wanted if each.opaque and step.compiles]
    for asked in step.group_by_name().values():
        if _needs_nvcc(step, foremost(asked)):
            compiled.append(foremost(asked))
    for wanted in compiled:
        yield from _against_compiler(scene, wanted, supply)


def _needs_nvcc(step: Step, wanted: Wanted) -> bool:
    """Return whether the line is an extension that has CUDA code and, as far as the file shows, no wheel."""
    extension = extensions.load().get(wanted.name)
    if extension is None or not (extension.compile and extension.compile["nvcc"]):
        return False
    if step.conda or step.unsourced or wanted.wheels or wanted.label:
        return False
    has_own_page = bool(list_own_pages(step, wanted.name))
    has_other_index = any(offer.kind is Kind.UNKNOWN for offer in offers(step, wanted))
    return wanted.opaque or not (has_own_page or has_other_index or extension.releases())


def _against_compiler(scene: Scene, wanted: Wanted, supply: Supply) -> Iterator[Problem]:
    image, base, build = scene.image, scene.environment.base, supply.settled
    if not (image and base and base.keeps_toolkit and build and build.cuda):
        return
    what = f"`{wanted.text}` is compiled from source"
    hint = f"Use a `devel` image with CUDA {build.cuda}, or a prebuilt wheel."
    if image.nvcc is False and extensions.load().get(wanted.name):
        yield at(wanted.place, warning("base-image", f"{what}, and {image} has no nvcc for its CUDA code", hint))
    elif image.nvcc and image.cuda and image.cuda.major != build.cuda.major:
        message = f"{what} with the image's nvcc {image.cuda}, which torch {build} refuses, as its CUDA is {build.cuda}"
        yield at(wanted.place, warning("base-image", message, hint))
