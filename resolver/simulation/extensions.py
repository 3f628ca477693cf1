"""Compiled extensions against the GPU, torch's CUDA, the pages that they come from and the image's compiler."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from resolver.findings import error, warning
from resolver.matrix import extensions
from resolver.matrix.extensions import Extension
from resolver.matrix.labels import built_for
from resolver.ranges import all_allow, members, within
from resolver.readers.declared import Role, Step, Wanted
from resolver.simulation.companions import against_label
from resolver.simulation.index_urls import Kind, offers
from resolver.simulation.problem import Problem, at
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.simulation.torch_dependents import foremost
from resolver.target import Platform


def check(scene: Scene, step: Step, supply: Supply) -> Iterator[Problem]:
    known = extensions.load()
    compiled = [each for each in step.wanted if each.opaque and step.compiles]
    for name in dict.fromkeys(each.name for each in step.wanted if known.get(each.name) and not each.constraint):
        asked = [each for each in step.wanted if each.name == name]
        wanted, extension = foremost(asked), known.by_name[name]
        yield from _against_gpu(scene, extension, asked)
        if step.conda or step.unsourced or wanted.wheels or wanted.label:
            continue
        pages = [each for each in step.indexes if each.role is Role.LINKS and name in known.served_by(each.url)]
        if not wanted.opaque:
            yield from _against_pages(wanted, [each.url for each in pages], supply)
        is_from_pypi = all(offer.kind is Kind.PYPI for offer in offers(step, wanted))
        if is_from_pypi and not wanted.opaque:
            yield from _against_cuda(scene, extension, asked, supply)
        has_wheels = bool(pages or extension.releases()) or any(
            offer.kind is Kind.UNKNOWN for offer in offers(step, wanted)
        )
        if extension.compile and extension.compile["nvcc"] and (wanted.opaque or not has_wheels):
            compiled.append(wanted)
    for wanted in compiled:
        yield from _against_compiler(scene, wanted, supply)


def _against_gpu(scene: Scene, extension: Extension, asked: list[Wanted]) -> Iterator[Problem]:
    wanted = foremost(asked)
    possible = members(asked, *(row["version"] for row in extension.row.get("floors", ())))
    if wanted.opaque or not possible or not (why := extension.unfit(possible[-1], scene.target())):
        return
    is_sure = all(extension.unfit(each, scene.target()) for each in possible)
    subject = f"{wanted.name} {wanted.exact}" if wanted.exact else f"the newest `{wanted.text}`"
    hint = "Remove it, or use a release that serves this GPU."
    yield Problem(
        (error if is_sure else warning)("extension-gpu", f"{subject} {why}", hint).at(*wanted.place), of_hardware=True
    )


def _against_pages(wanted: Wanted, pages: list[str], supply: Supply) -> Iterator[Problem]:
    """A page of links holds the builds for one torch. Of several, one that matches is enough."""
    found = [
        list(against_label(wanted, f"{wanted.name} from {url}", built, supply))
        for url in pages
        if (built := built_for(url)) and supply.releases
    ]
    if found and all(found):
        # A release that the page lacks is compiled from its source, for the torch that is there.
        yield from found[0] if wanted.name.startswith(("torch", "pyg")) or wanted.exact else [found[0][0].softened()]


def _against_cuda(scene: Scene, extension: Extension, asked: list[Wanted], supply: Supply) -> Iterator[Problem]:
    wanted, build = foremost(asked), supply.settled
    if build is None or scene.platform is Platform.MACOS:
        return
    releases = extension.releases()
    if releases:
        fitting = (
            version for version, torch, _ in releases if all_allow(asked, version) and within(str(build.torch), torch)
        )
        version = next(fitting, None)
    else:
        version = max(members(asked), default=None)
    if version is None or not (why := replace(extension.on_pypi(version), torch=None).unmet(build)):
        return
    subject = f"{wanted.name} {version}" if releases or wanted.exact else f"the newest `{wanted.text}`"
    # What does not link to torch can load its CUDA from the system instead.
    finding = error if releases and wanted.exact and supply.is_pinned else warning
    hint = "Take a release or build of it for the same CUDA as torch; `envresolve lock` finds one."
    yield at(wanted.place, finding("extension-abi", f"on PyPI, {subject} {why}", hint))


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
