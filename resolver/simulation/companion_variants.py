"""Whether a companion is built for the same accelerator and CUDA as the torch beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.findings import error, warning
from resolver.simulation import indexes
from resolver.simulation.conda_flavour import settled_variant
from resolver.simulation.index_urls import Kind, folder_variant, offers
from resolver.simulation.problem import Problem, at, repin
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.simulation.torch_dependents import Bond
from resolver.target import Platform
from resolver.versions import Cuda


def check(scene: Scene, bond: Bond, supply: Supply, build: Build) -> Iterator[Problem]:
    wanted, companions = bond.wanted, scene.matrix.companions
    release = next(each for each in bond.releases if each.fits(build.torch))
    named = (
        settled_variant(wanted.build or "")
        or wanted.label
        or (folder_variant(wanted.wheels[0]) if wanted.wheels else None)
    )
    variant = named or _unlabelled(scene, bond, supply, build)
    if not variant or not re.fullmatch(WHEEL_VARIANT, variant) or scene.platform is Platform.MACOS:
        return
    if any(each.wheel_variant == variant for each in supply.of(build.torch)) or supply.is_guess:
        # Where torch lacks its index too, that is said once.
        yield from () if indexes.for_label(supply.step, supply.wanted) else indexes.for_label(bond.step, wanted)
        return
    if variant == "cpu" and companions.cpu_wheel_fits(wanted.name, release.version):
        return
    cuda = Cuda.of_variant(variant)
    same_major = bool(cuda and build.cuda and cuda.major == build.cuda.major)
    what = f"{bond.title} is" if named else f"`{wanted.text}` comes from another index than torch, as"
    kinds = [f"a {'CPU' if each == 'cpu' else each} build" for each in (variant, build.variant)]
    message = f"{what} {kinds[0]}, and torch {build.torch} is {kinds[1]}"
    if not named:
        is_sure = bool(cuda and build.cuda) and not same_major
    elif bond.step.conda:
        # Other channels' CPU builds stand beside any torch, and a solver has accepted what an export holds.
        is_sure = not (same_major and bond.step.solved) and (variant != "cpu" or is_paired(scene, bond, supply))
    else:
        # The releases on torch's stable interface check only CUDA's major.
        is_sure = not same_major or release.torch.startswith("==")
    edit = repin(wanted, wanted.label, build.variant) if wanted.label and supply.wanted.label else None
    hint = f"Take both in one variant, from one {'channel' if bond.step.conda else 'index'}."
    yield at(wanted.place, (error if is_sure else warning)("companion-mismatch", message, hint), edit)


def _unlabelled(scene: Scene, bond: Bond, supply: Supply, build: Build) -> str | None:
    """The variant that a line with no label gets, where it looks elsewhere than torch's does."""
    found = offers(bond.step, bond.wanted)
    if bond.step.conda or bond.step.unsourced or bond.wanted.wheels or build.source.is_conda:
        return None
    if any(offer.kind in (Kind.UNKNOWN, Kind.NIGHTLY) for offer in found) or not supply.settled:
        return None
    if variants := [offer.variant for offer in found if offer.kind is Kind.TORCH]:
        exists = {each.variant for each in scene.matrix.builds_of(build.torch, scene.platform)}
        return (
            None if None in variants or build.variant in variants else max(exists & {*variants}, default=None, key=str)
        )
    if supply.step is bond.step and not supply.wanted.routes and not supply.wanted.wheels:
        # If torch's label has no index either, the command line gives both one.
        return None
    release = next(each.version for each in bond.releases if each.fits(build.torch))
    if scene.matrix.companions.pypi_serves(bond.wanted.name, release, scene.platform, build.wheel_variant):
        return None
    on_pypi = (each for each in scene.matrix.builds_of(build.torch, scene.platform) if each.source is Source.PYPI)
    return next((each.wheel_variant for each in on_pypi), None)


def is_paired(scene: Scene, bond: Bond, supply: Supply) -> bool:
    """Whether the matrix's pairs hold. Channels other than pytorch rebuild a release against the torch of their day."""
    wanted, build = bond.wanted, supply.likeliest
    if not bond.step.conda:
        return True
    is_official = (
        re.match(r"py3[0-9]+(_c[up]|$)", wanted.build) if wanted.build else wanted.channel in (None, "pytorch")
    )
    has_pairs = bool(build and build.source is Source.CONDA_PYTORCH) and not supply.is_guess
    return has_pairs and bool(is_official) and wanted.name in scene.matrix.companions.names
