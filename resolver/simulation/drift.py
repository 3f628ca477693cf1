"""How an installer comes to take a release that is not built for the torch beside it."""

from __future__ import annotations

from collections.abc import Iterator

from resolver.compat.violations import Fault, get_code
from resolver.findings import warning
from resolver.matrix.dependents import Release
from resolver.simulation.index_urls import Kind, offers
from resolver.simulation.problem import Problem, at, pin
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.simulation.torch_dependents import Bond


def as_installed(bond: Bond, supply: Supply) -> Bond:
    """A line with no version installs the release for the torch of its moment."""
    if bond.wanted.versions or not supply.is_pinned:
        return bond
    return bond._replace(releases=tuple(each for each in bond.releases if each.fits(supply.release))[:1])


def left_behind(scene: Scene, bond: Bond, supply: Supply) -> Iterator[Problem]:
    """A package that was installed with no version, and stays when a later step replaces torch."""
    if len(bond.releases) == 1 and supply.releases and bond.misses(supply.release) and not bond.step.conda:
        message = (
            f"`{bond.wanted.text}` installed {bond.releases[0].version}, which stays when "
            f"`{supply.wanted.text}` takes torch {supply.release}, and is not built for that"
        )
        yield at(supply.wanted.place, warning(_get_code(scene, bond), message, "Install both in one command."))


def _get_code(scene: Scene, bond: Bond) -> str:
    is_companion = bond.wanted.name in scene.matrix.companions.names
    return get_code(Fault.COMPANION_TORCH if is_companion else Fault.EXTENSION_TORCH, "check") or ""


def check_undeclared(scene: Scene, bond: Bond, supply: Supply) -> Iterator[Problem]:
    """A release that does not declare its torch is taken for being the newest, fitting or not."""
    build = supply.likeliest
    if build is None or bond.step.conda or bond.built or bond.misses(build.torch):
        return
    for release in bond.releases:
        if release.fits(build.torch):
            return
        if not release.is_declared and is_offered(scene, bond, release):
            right = next(each.version for each in bond.releases if each.fits(build.torch))
            name = bond.wanted.name
            message = (
                f"`{bond.wanted.text}` takes {name} {release.version}, which does not declare that it needs "
                f"torch{release.torch}, and fails to load beside torch {build.torch}"
            )
            edit = pin(bond.wanted, str(right)) if supply.is_pinned and not bond.wanted.versions else None
            yield at(bond.wanted.place, warning(_get_code(scene, bond), message, f"Pin `{name}=={right}`."), edit)
            return


def is_offered(scene: Scene, bond: Bond, release: Release) -> bool:
    """Taken to be wherever the first torch for it is, and for the same Pythons."""
    torch = next(filter(release.fits, scene.matrix.releases), None)
    builds = [build for build in scene.matrix.builds_of(torch, scene.platform) if scene.takes(build)] if torch else []
    return any(
        offer.kind is Kind.PYPI or (offer.kind is Kind.TORCH and offer.variant in (None, build.wheel_variant))
        for offer in offers(bond.step, bond.wanted)
        for build in builds
    )
