"""Which variant of a companion a line installs, and whether the matrix's pairs hold for it."""

from __future__ import annotations

import re

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.ranges import allows
from resolver.readers.declared import Step, Wanted
from resolver.simulation import indexes
from resolver.simulation.conda_flavour import settled_variant
from resolver.simulation.index_urls import Kind, folder_variant, offers
from resolver.simulation.problem import Problem
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.simulation.torch_dependents import Bond
from resolver.target import Platform


def read_variant(wanted: Wanted) -> str | None:
    """Return the variant that the line itself names, by its build string, label or address."""
    in_address = folder_variant(wanted.wheels[0]) if wanted.wheels else None
    return settled_variant(wanted.build or "") or wanted.label or in_address


def infer_variant(scene: Scene, step: Step, wanted: Wanted, supply: Supply) -> str | None:
    """Return the variant that a line with no label gets, where it looks elsewhere than torch's line does."""
    build, found = supply.settled, offers(step, wanted)
    if build is None or build.source.is_conda or step.conda or step.unsourced or wanted.wheels:
        return None
    if any(offer.kind in (Kind.UNKNOWN, Kind.NIGHTLY) for offer in found):
        return None
    builds = scene.matrix.builds_of(build.torch, scene.platform)
    if served := {offer.variant for offer in found if offer.kind is Kind.TORCH}:
        if None in served or build.variant in served:
            return None
        return max((each.variant for each in builds if each.variant in served), default=None)
    if supply.step is step and not supply.wanted.routes and not supply.wanted.wheels:
        # If torch's label has no index either, the command line gives both one.
        return None
    if _is_served_by_pypi(scene, wanted, build):
        return None
    return next((each.wheel_variant for each in builds if each.source is Source.PYPI), None)


def is_paired(wanted: Wanted, supply: Supply) -> bool:
    """Return whether a conda companion is the pytorch channel's. Other channels rebuild it against any torch."""
    build = supply.likeliest
    if build is None or build.source is not Source.CONDA_PYTORCH or supply.is_guess:
        return False
    if wanted.build:
        return bool(re.match(r"py3[0-9]+(_c[up]|$)", wanted.build))
    return wanted.channel in (None, "pytorch")


def check_index(scene: Scene, bond: Bond, supply: Supply) -> list[Problem]:
    """Report a companion whose label is right, but which no index of the file has."""
    build, label = supply.likeliest, bond.wanted.label
    if build is None or not label or not re.fullmatch(WHEEL_VARIANT, label) or scene.platform is Platform.MACOS:
        return []
    if bond.wanted.name not in scene.matrix.companions.names or not bond.releases or bond.misses(build.torch):
        return []
    if not supply.is_guess and all(each.wheel_variant != label for each in supply.of(build.torch)):
        return []
    if indexes.for_label(supply.step, supply.wanted):
        # torch lacks its index too, and that is said once.
        return []
    return indexes.for_label(bond.step, bond.wanted)


def _is_served_by_pypi(scene: Scene, wanted: Wanted, build: Build) -> bool:
    fitting = scene.matrix.companions.beside(build.torch)[wanted.name]
    release = next((each for each in fitting if allows(wanted.versions, each)), None)
    return release is None or scene.matrix.companions.pypi_serves(
        wanted.name, release, scene.platform, build.wheel_variant
    )
