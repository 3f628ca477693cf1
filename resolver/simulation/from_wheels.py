"""Which torch pip or uv takes, and what is wrong with the indexes that it is to come from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from packaging.version import Version

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.findings import error, listed, note, warning
from resolver.matrix import unknown_releases
from resolver.ranges import allows
from resolver.readers.declared import Role, Step, Wanted, shown
from resolver.simulation import indexes
from resolver.simulation.index_urls import TORCH_INDEX, Kind, Offer, folder_variant, offers, respelt_variant
from resolver.simulation.problem import Problem, at, repin
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.target import Platform
from resolver.versions import Cuda, Rocm


def supply(scene: Scene, step: Step, wanted: Wanted, releases: Sequence[Version]) -> tuple[Supply, list[Problem]]:
    unknown = Supply(wanted, step)
    found = offers(step, wanted)
    kinds = {offer.kind for offer in found}
    variant = wanted.label or (folder_variant(wanted.wheels[0]) if wanted.wheels else None)
    if step.unsourced:
        return unknown, []
    if variant and not re.fullmatch(WHEEL_VARIANT, variant):
        return unknown, [_other_label(wanted, variant, Kind.UNKNOWN in kinds)]
    problems = []
    if variant:
        problems = indexes.for_label(step, wanted)
        # macOS's wheels have no label.
        found = [] if scene.platform is Platform.MACOS and wanted.label else [Offer(Kind.TORCH, variant=variant)]
    elif wanted.wheels:
        if not step.solved and "/packages/" not in wanted.wheels[0]:
            return unknown, []
        found = [Offer(Kind.PYPI)]
    elif Kind.NIGHTLY in kinds:
        return unknown, [at(wanted.place, note("nightly", "torch comes from a nightly index, not checked"))]
    elif Kind.UNKNOWN in kinds:
        message = "torch may come from an index whose builds are unknown, not checked"
        return unknown, [at(wanted.place, note("not-checked", message))]
    elif step.first_index:
        first = next(
            (each for each in found if each.kind is Kind.TORCH and each.given and each.given.role is Role.EXTRA), None
        )
        found = [first] if first else found

    @cache
    def offered(release: Version) -> list[Build]:
        return [
            build
            for build in scene.distinct(scene.matrix.builds_of(release, scene.platform))
            if any(_serves(offer, build) for offer in found)
        ]

    @cache
    def taken(release: Version) -> list[Build]:
        # A label beats none, and labels sort as text.
        builds = sorted(filter(scene.takes, offered(release)), key=_rank, reverse=True)
        if any(offer.kind is Kind.TORCH and offer.variant is None for offer in found):
            return list({build.variant: build for build in reversed(builds)}.values())[::-1]
        return builds[:1]

    result = Supply(wanted, step, releases, taken)
    if build := result.likeliest:
        return result, [*problems, *indexes.passed_over(scene, result, build, found)]
    if newest := next((release for release in releases if offered(release)), None):
        # The judge tells why the installer will not take it.
        return Supply(wanted, step, [newest], lambda release: offered(release)[:1]), problems
    return unknown, [_no_build(scene, wanted, releases[0], found, variant)]


def _other_label(wanted: Wanted, label: str, is_private: bool) -> Problem:
    if (right := respelt_variant(label)) and not is_private and not wanted.wheels:
        finding = error("no-such-build", f"no torch has the label +{label}", f"Write +{right}.")
        return at(wanted.place, finding, repin(wanted, label, right))
    return at(wanted.place, note("not-checked", f"+{label} is a build of torch that the matrix lacks, not checked"))


def _serves(offer: Offer, build: Build) -> bool:
    if build.source is Source.PYPI:
        return offer.kind is Kind.PYPI
    if offer.kind is not Kind.TORCH or not offer.works or not allows(offer.releases, build.torch):
        return False
    if offer.given and offer.is_lts != (build.folder or "").startswith("lts"):
        return False
    # Every folder lists macOS's wheels.
    return build.platform is Platform.MACOS or offer.variant in (None, build.wheel_variant)


def _rank(build: Build) -> tuple[bool, str]:
    return build.source is Source.PYTORCH, build.variant


def _no_build(scene: Scene, wanted: Wanted, release: Version, found: list[Offer], variant: str | None) -> Problem:
    if broken := next((offer for offer in found if not offer.works), None):
        return indexes.misused(broken)
    builds = [build for build in scene.matrix.builds_of(release, scene.platform) if build.source is Source.PYTORCH]
    variants = list(dict.fromkeys(build.wheel_variant for build in builds))
    asked = [variant] if variant else [offer.variant for offer in found if offer.variant]
    main = found[-1].given if found else None
    if asked:
        message = f"torch {release} has no {listed(asked, 'or')} build for {scene.platform}"
        hint = f"It has {listed(variants)}." if variants else ""
    else:
        where = "PyPI" if found and not main else "no index given"
        if main and main.url:
            where = f"`{shown(main.url)}`"
        message = f"torch {release} for {scene.platform} is not to be had from {where}"
        hint = f"PyTorch's index has {listed(variants)}: {TORCH_INDEX}/{builds[-1].folder}" if variants else ""
    toolkits = [Cuda.of_variant(each) or Rocm.of_variant(each) for each in asked]
    # Of the newest releases the matrix has seen no listing, so a recent variant may be there all the same.
    if release > scene.matrix.listed_to and any(
        each and unknown_releases.may_be_built(each, scene.matrix) for each in toolkits
    ):
        return at(wanted.place, unknown_releases.newer_than_matrix(f"torch {release}+{asked[0]}", scene.matrix))
    # A Mac's freeze does not tell Arm, for which the matrix has the builds, from Intel.
    is_sure = scene.platform is not Platform.MACOS or scene.is_told or bool(asked)
    return at(wanted.place, (error if is_sure else warning)("no-such-build", message, hint))
