"""Indexes that are missing, wrong, or given with the wrong option."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from resolver.build import WHEEL_VARIANT, Build, Source
from resolver.findings import error, listed, warning
from resolver.matrix.check_data import facts
from resolver.ranges import allows
from resolver.readers.declared import Index, Role, Step, Wanted, shown
from resolver.simulation.index_urls import TORCH_INDEX, Kind, Offer, offer_of, offers, respelt_index
from resolver.simulation.problem import Edit, Problem, at, line_before
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.target import Platform

_SPELLINGS = {Role.MAIN: "--index-url|-i", Role.EXTRA: "--extra-index-url", Role.LINKS: "--find-links|-f"}


def for_label(step: Step, wanted: Wanted) -> list[Problem]:
    """A local label names a build that only PyTorch's index has."""
    label = wanted.label or ""
    found = offers(step, wanted)
    matching = [offer for offer in found if offer.kind is Kind.TORCH and offer.variant in (None, label)]
    release = wanted.exact if wanted.name == "torch" else None
    ended = [offer for offer in matching if release and not allows(offer.releases, release)]
    matching = [offer for offer in matching if offer not in ended]
    if wanted.wheels or not re.fullmatch(WHEEL_VARIANT, label) or any(offer.works for offer in matching):
        return []
    if any(offer.kind in (Kind.UNKNOWN, Kind.NIGHTLY) for offer in found):
        return []
    if matching:
        return [misused(matching[0])]
    url = f"{TORCH_INDEX}/{label}"
    if ended:
        message = f"`{wanted.text}` is not on the page of links given, which has only torch{ended[0].releases}"
        return [at(wanted.place, error("wrong-index", message, f"Use `--extra-index-url {url}`."))]
    if other := next((offer for offer in found if offer.kind is Kind.TORCH and offer.given), None):
        message = f"`{wanted.text}` asks for the {label} build, and the index given serves {other.variant}"
        return [at(wanted.place, error("wrong-index", message, f"Use {url}, or the label +{other.variant}."))]
    # A company's own index may hold copies, and a command line may add one.
    is_sure = step.closed and all(offer.kind is Kind.OTHER or offer.given is None for offer in found)
    message = f"`{wanted.text}` is only on PyTorch's index, which this file does not name"
    finding = (error if is_sure else warning)("missing-index", message, f"Add `--extra-index-url {url}`.")
    return [at(wanted.place, finding, line_before(wanted, f"--extra-index-url {url}"))]


def misspelt(step: Step) -> Iterator[Problem]:
    for index in step.indexes:
        if right := respelt_index(index.url):
            finding = warning("wrong-index", f"{index.url} is not how PyTorch's index is spelt", f"Use {right}.")
            yield at(index.place, finding, Edit(index.place, f"(?P<old>{re.escape(index.url)})", right))


def misused(offer: Offer) -> Problem:
    index = offer.given
    assert index is not None
    if index.role is Role.LINKS:
        message = f"`--find-links` wants a page of files, and {shown(index.url)} is an index, which lists projects"
        right = Role.EXTRA
    else:
        message = f"`{index.role.value}` wants an index, and {shown(index.url)} is a page of files"
        right = Role.LINKS
    return at(index.place, error("wrong-index", message, f"Use `{right.value}`."), _respelt(index, right))


def passed_over(scene: Scene, supply: Supply, build: Build, found: Sequence[Offer]) -> Iterator[Problem]:
    """PyTorch's index is given, and PyPI's wheel wins all the same."""
    given = [
        offer for offer in found if offer.kind is Kind.TORCH and offer.given and offer.variant != build.wheel_variant
    ]
    if build.source is not Source.PYPI or scene.platform is Platform.MACOS or not given or not given[0].variant:
        return
    offer = given[0]
    if not offer.works:
        yield misused(offer).softened()
        return
    what = "its CPU build" if build.variant == "cpu" else f"its {build.variant} build"
    message = f"the {offer.variant} index has no torch {build.torch}, so it comes from PyPI, as {what}"
    hint = f"Pin a release that the index has, with its label: `+{offer.variant}`."
    if not supply.is_pinned:
        message += ": with `--extra-index-url` the newest release wins"
    yield at(supply.wanted.place, warning("index-ignored", message, hint))


def hidden(step: Step, is_pinned: bool) -> Iterator[Problem]:
    """PyTorch's index in place of PyPI, for packages that it does not carry."""
    main = next((index for index in step.indexes if index.role is Role.MAIN), None)
    if main is None or any(offer_of(index).kind not in (Kind.TORCH, Kind.NIGHTLY) for index in step.indexes):
        return
    carried = re.compile(facts()["on_torch_index"]["names"])
    asked = (each for each in step.wanted if not (each.opaque or each.wheels or each.routes or each.constraint))
    if lacking := list(dict.fromkeys(each.name for each in asked if not carried.fullmatch(each.name))):
        names = listed([*lacking[:3], f"{len(lacking) - 3} more"] if len(lacking) > 3 else lacking)
        message = f"PyTorch's index replaces PyPI for every package here, and it is not meant to carry {names}"
        hint = "Use `--extra-index-url`, with torch pinned to a release and label."
        yield at(
            main.place, warning("hidden-packages", message, hint), _respelt(main, Role.EXTRA) if is_pinned else None
        )


def _respelt(index: Index, role: Role) -> Edit:
    pattern = rf"(?<!\S)(?P<old>{_SPELLINGS.get(index.role, '(?!)')})(?=[\s=]+[\"']?{re.escape(index.url)})"
    return Edit(index.place, pattern, role.value)
