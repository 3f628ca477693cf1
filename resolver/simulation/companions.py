"""Whether what is compiled against torch matches the torch beside it."""

from __future__ import annotations

from collections.abc import Iterator

from packaging.version import Version

from resolver.build import Build
from resolver.findings import error, listed, warning
from resolver.matrix import unknown_releases
from resolver.matrix.labels import BuiltFor
from resolver.ranges import members
from resolver.readers.declared import Wanted
from resolver.simulation import companion_variants
from resolver.simulation.index_urls import Kind, offers
from resolver.simulation.problem import Problem, at, pin, repin
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.simulation.torch_dependents import Bond, Release, known_releases


def check(scene: Scene, bond: Bond, supply: Supply) -> Iterator[Problem]:
    build = supply.likeliest
    if not supply.releases:
        return
    torch = supply.release
    if bond.built:
        yield from against_label(bond.wanted, bond.title, bond.built, supply)
    elif not bond.releases:
        yield from _unknown(scene, bond)
    elif not bond.fits(torch):
        yield from _other_release(scene, bond, supply, torch)
    elif build:
        yield from _drift(scene, bond, supply, build)
        if bond.wanted.name in scene.matrix.companions.names:
            yield from companion_variants.check(scene, bond, supply, build)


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
        yield at(supply.wanted.place, warning(_code(scene, bond), message, "Install both in one command."))


def against_label(wanted: Wanted, what: str, built: BuiltFor, supply: Supply) -> Iterator[Problem]:
    torch = supply.release
    fitting = [each for each in supply.releases if f"{each.major}.{each.minor}" == built.torch]
    build = supply.settled
    if torch not in fitting:
        message = f"{what} is built for torch {built.torch}, and `{supply.wanted.text}` takes {torch}"
        hint = f"Pin torch to {fitting[0]}." if fitting else f"Take its build for torch {torch.major}.{torch.minor}."
        yield at(wanted.place, (warning if fitting else error)("extension-abi", message, hint))
    elif build is None:
        return
    elif built.cuda_major is not None and built.cuda_major != (build.cuda.major if build.cuda else 0):
        message = (
            f"{what} is built for {f'CUDA {built.cuda_major}' if built.cuda_major else 'the CPU'}, and torch is {build}"
        )
        finding = (error if built.cuda_major else warning)(
            "extension-abi", message, f"Take its build for {build.variant}."
        )
        yield at(wanted.place, finding)
    elif None not in (built.cxx11_abi, build.cxx11_abi) and built.cxx11_abi != build.cxx11_abi:
        own, other = ("new", "old") if built.cxx11_abi else ("old", "new")
        message = f"{what} uses the {own} C++ ABI and torch {build} the {other} one, so it fails on undefined symbols"
        yield at(
            wanted.place,
            error("extension-abi", message, f"Take the wheel named cxx11abi{str(build.cxx11_abi).upper()}."),
        )


def _code(scene: Scene, bond: Bond) -> str:
    return "companion-mismatch" if bond.wanted.name in scene.matrix.companions.names else "extension-abi"


def _beside(scene: Scene, name: str, torch: Version) -> Version | None:
    return next((each.version for each in known_releases(scene.matrix, name) if each.fits(torch)), None)


def _unknown(scene: Scene, bond: Bond) -> Iterator[Problem]:
    wanted, known = bond.wanted, known_releases(scene.matrix, bond.wanted.name)
    possible = members([wanted])
    if wanted.opaque or not possible or any(each.is_prerelease for each in possible):
        return
    if possible[0] > known[0].version:
        yield at(wanted.place, unknown_releases.newer_than_matrix(f"`{wanted.text}`", scene.matrix))
    elif wanted.exact and possible[0] > known[-1].version and _is_from_listing(scene, bond, possible[0]):
        yield at(wanted.place, warning("no-such-build", f"no release of {wanted.name} matches `{wanted.text}`"))


def _is_from_listing(scene: Scene, bond: Bond, version: Version) -> bool:
    """Whether the matrix would list this release if it existed. A second line may be all that rules it out."""
    name = bond.wanted.name
    is_listed = any(each.version == version for each in known_releases(scene.matrix, name))
    return name in scene.matrix.companions.names and not (bond.step.conda or bond.step.solved or is_listed)


def _other_release(scene: Scene, bond: Bond, supply: Supply, torch: Version) -> Iterator[Problem]:
    wanted, step = bond.wanted, bond.step
    right = _beside(scene, wanted.name, torch)
    fitting = next(filter(bond.fits, supply.releases), None)
    is_paired = companion_variants.is_paired(scene, bond, supply)
    in_series = any(f"{torch.major}.{torch.minor}." in each.torch for each in bond.releases)
    if (not is_paired and (step.solved or wanted.build or in_series)) or (not wanted.versions and right is None):
        return
    needs = listed(dict.fromkeys(each.torch.removeprefix("==") for each in (bond.releases[-1], bond.releases[0])), "to")
    message = f"{bond.title} is built for torch {needs}, and `{supply.wanted.text}` takes {torch}"
    hint = f"Pin torch to {fitting}." if fitting else f"torch {torch} takes {wanted.name} {right}." if right else ""
    is_waived = bool({"torch", "*"} & step.overridden) or (step.no_deps and not step.solved)
    # An extension's table has gaps, into which a range may reach.
    is_companion = wanted.name in scene.matrix.companions.names
    is_whole = bool(wanted.exact) or is_companion
    is_sure = is_paired and is_whole and not fitting and not is_waived
    is_plain = is_companion and is_sure and supply.is_pinned
    edit = (
        repin(wanted, wanted.exact, str(right))
        if right and wanted.exact and is_plain and supply.wanted.versions
        else None
    )
    yield at(wanted.place, (error if is_sure else warning)(_code(scene, bond), message, hint), edit)


def _drift(scene: Scene, bond: Bond, supply: Supply, build: Build) -> Iterator[Problem]:
    """A release that does not declare its torch is taken for being the newest, fitting or not."""
    if bond.step.conda:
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
            yield at(bond.wanted.place, warning(_code(scene, bond), message, f"Pin `{name}=={right}`."), edit)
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
