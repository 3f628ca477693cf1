"""A file's lines as the `Environment` and `Package` values that the rules judge."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from packaging.version import InvalidVersion, Version

from resolver.environment import Environment, Origin, Package
from resolver.readers.declared import Step, Wanted, all_allow
from resolver.simulation import companion_variants
from resolver.simulation.index_urls import comes_from_pypi
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.simulation.torch_dependents import foremost
from resolver.target import Platform


def make_environment(scene: Scene, step: Step, supply: Supply) -> Environment:
    """Return what stands around the packages of one step: the target, and the torch that is likeliest by then."""
    torch = supply.release if supply.releases else None
    return Environment(
        target=scene.target(supply.likeliest),
        torch=torch,
        builds=tuple(supply.of(torch)) if torch else (),
        packages=tuple(Package(each.name, place=each.place) for each in step.wanted if not each.constraint),
        allow=frozenset(scene.aim.allow),
        # A frozen list of pip's packages is often edited, or installed beside another build of torch.
        is_solved=step.solved and step.conda,
    )


def describe_package(scene: Scene, step: Step, asked: Sequence[Wanted], supply: Supply) -> Package:
    """Return the package that a step's lines for one name ask for."""
    wanted = foremost(asked)
    variant = None
    is_companion = wanted.name in scene.matrix.companions.names
    if is_companion:
        variant = companion_variants.read_variant(wanted) or companion_variants.infer_variant(
            scene, step, wanted, supply
        )
    if wanted.is_own_build:
        origin = Origin.SOURCE
    elif step.conda:
        origin = Origin.MAKERS if is_companion and companion_variants.is_paired(wanted, supply) else Origin.CONDA
    elif step.unsourced or wanted.wheels or wanted.label or scene.platform is Platform.MACOS:
        origin = Origin.MAKERS
    else:
        origin = Origin.PYPI if comes_from_pypi(step, wanted) else Origin.MAKERS
    return Package(
        name=wanted.name,
        versions=_find_pinned(wanted, asked),
        ranges=tuple(each.versions for each in asked),
        origin=origin,
        label=wanted.build or wanted.label or "",
        variant=variant,
        place=wanted.place,
    )


def _find_pinned(wanted: Wanted, asked: Sequence[Wanted]) -> tuple[Version] | None:
    if wanted.exact and all_allow(asked, wanted.exact):
        with contextlib.suppress(InvalidVersion):
            return (Version(f"{wanted.exact}+{wanted.label}" if wanted.label else wanted.exact),)
    return None
