"""Compiled packages beside one build of torch: finding their wheels, and ruling out those made for another."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from packaging.version import Version

from resolver.build import Build
from resolver.compat.packages import judge_release
from resolver.compat.violations import OTHER_TORCH, Fault, Violation
from resolver.environment import Environment, Origin, Package
from resolver.findings import Outage
from resolver.index.client import ABSENT_FROM_BUCKET
from resolver.index.pages import File
from resolver.matrix import extensions
from resolver.matrix.builds import Matrix
from resolver.matrix.extensions import Extension
from resolver.solvers.pip.releases import Indexes, Lazy, Offer
from resolver.solvers.pip.wheels import Unusable

if TYPE_CHECKING:
    from resolver.matrix.schema.extensions import WheelsRow


class Prebuilt:
    """With no `build`, only what holds for every build is judged."""

    def __init__(self, indexes: Indexes, build: Build | None, matrix: Matrix) -> None:
        self._indexes, self._known, self._matrix = indexes, extensions.load(), matrix
        self._build = build and self._known.with_abi(build)
        self._overridden = {each.name for each in indexes.spec.overrides}
        torch, builds = (build.torch, (build,)) if build else (None, ())
        self._environment = Environment(
            indexes.target, torch, builds, (), frozenset(indexes.spec.allow), is_solved=True
        )

    def offers(self, name: str) -> list[Offer] | None:
        """The main index's, with an extension's own wheels in place of those that it has."""
        found, extension, build = self._indexes.offers(name), self._known.get(name), self._build
        if not (extension and build and "wheels" in extension.row) or name in self._indexes.spec.compile:
            return found and self.judged(found)
        hosted = {
            offer.version.public: offer
            for offer in self.judged(list(self._on_pages(extension, build))[::-1])
            if isinstance(offer.wheel(), File)
        }
        rest = [
            replace(offer, wheel=cache(partial(self._or_release_file, extension, build, offer)))
            for offer in self.judged(found or [])
            if offer.version.public not in hosted
        ]
        return sorted([*hosted.values(), *rest], key=lambda offer: offer.version, reverse=True)

    def judged(self, offers: list[Offer]) -> list[Offer]:
        """Return the offers with each file that breaks a rule made unusable. A name under `overrides` is let in."""
        if not offers or offers[0].name in self._overridden:
            return offers
        return [Offer(offer.name, offer.version, Lazy(self._judge, offer), offer.page) for offer in offers]

    def _judge(self, offer: Offer) -> File | Unusable:
        picked = offer.wheel()
        if isinstance(picked, Unusable) and picked.expected:
            return picked
        is_forced = offer.name in self._indexes.spec.compile
        if is_forced or (isinstance(picked, File) and not picked.is_wheel):
            package = Package(offer.name, origin=Origin.SOURCE)
        elif isinstance(picked, File):
            package = describe_wheel(offer.name, picked.url, picked.origin, offer.page)
        else:
            package = Package(offer.name)
        violations = self._list_violations(package, offer.version)
        if violations:
            faults = {violation.fault for violation in violations}
            is_for_other_build = not faults.isdisjoint((*OTHER_TORCH, Fault.EXTENSION_TOOLKIT, Fault.COMPANION_VARIANT))
            return Unusable(violations[0].reason, too_new=Fault.GPU in faults, other_build=is_for_other_build)
        extension = self._known.get(offer.name)
        if isinstance(picked, Unusable) and picked.source and extension and not (extension.compile or is_forced):
            return Unusable(f"{picked.why}, and is built only if `compile` names it")
        return picked

    def _list_violations(self, package: Package, version: Version) -> list[Violation]:
        return [each for each in judge_release(package, version, self._environment, self._matrix) if each.is_sure]

    def _on_pages(self, extension: Extension, build: Build) -> Iterator[Offer]:
        name, indexes = extension.name, self._indexes
        for row in extension.list_wheel_hosts(build):
            for url in filter(None, (self._address(row, each, name, build) for each in row.get("pages", ()))):
                with self._asking(row, name):
                    found = indexes.on_page(name, url, ABSENT_FROM_BUCKET)
                if row["host"] == "pytorch":
                    yield from filter(None, (_in_folder(offer, url, build) for offer in found or ()))
                elif found:
                    yield from found
                if found:
                    break

    def _or_release_file(self, extension: Extension, build: Build, offer: Offer) -> File | Unusable:
        """No page lists these, so each is asked for by the name that it would have."""
        name, indexes, picked = extension.name, self._indexes, offer.wheel()
        if isinstance(picked, File) or picked.too_new or picked.expected:
            return picked
        if self._list_violations(Package(name), offer.version):
            return picked
        unfit = None
        for row in extension.list_wheel_hosts(build, offer.version):
            templates = row.get("files", ())
            for url in filter(None, (self._address(row, each, name, build, offer.version) for each in templates)):
                guess = File(unquote(url.rpartition("/")[2]), url, None, None, None, None, None, False, url)
                fitting = indexes.pick(name, None, [indexes.with_locked_hash(name, guess)])
                with self._asking(row, name):
                    if isinstance(fitting, File) and indexes.client.exists(url):
                        return fitting
                unfit = fitting if isinstance(fitting, Unusable) else unfit
        if unfit and picked.other_build:
            return replace(picked, why=f"{picked.why}; the wheel for that, if there is one, {unfit.why}")
        if picked.source_only:
            why = f"has no prebuilt wheel for torch {build} and {indexes.target.describe()}"
            return replace(picked, why=why, source_only=False)
        return picked

    def _address(
        self, row: WheelsRow, template: str, name: str, build: Build, version: Version | None = None
    ) -> str | None:
        """None where the template needs a fact that is unknown."""
        target, addresses = self._indexes.target, self._indexes.client.addresses
        facts = {
            "name": name,
            "version": version,
            "torch": build.torch,
            "series": f"{build.torch.major}.{build.torch.minor}",
            "variant": build.wheel_variant,
            "cuda_major": build.cuda and build.cuda.major,
            "abi": None if build.cxx11_abi is None else str(build.cxx11_abi).upper(),
            "python": f"cp{target.interpreter.major}{target.interpreter.minor}",
            "machine": target.platform.markers["platform_machine"],
        }
        try:
            path = quote(template.format_map({key: value for key, value in facts.items() if value is not None}))
        except KeyError:
            return None
        if row["host"] == "pytorch":
            return f"{addresses.torch}/{build.folder}/{path}"
        host = self._known.hosts[row["host"]]
        return f"{addresses.host(host['setting'], host['url'])}/{path}"

    @contextmanager
    def _asking(self, row: WheelsRow, name: str) -> Iterator[None]:
        """A host that does not answer never leads to a build from source, or to another torch."""
        try:
            yield
        except Outage as failure:
            if row["host"] not in self._known.hosts or failure.findings[0].hint:
                raise
            setting = self._known.hosts[row["host"]]["setting"]
            hint = f"That host has {name}'s wheels. Set {setting} to a mirror, or build it with `compile: [{name}]`."
            raise Outage(failure.findings[0]._replace(hint=hint)) from failure


def _in_folder(offer: Offer, page: str, build: Build) -> Offer | None:
    """A build's page on PyTorch's index also lists the files at the index's root, which are for no one build."""
    file = offer.wheel()
    if isinstance(file, Unusable) or file.url.split("/")[-2] != build.wheel_variant:
        return None
    return Offer(offer.name, offer.version, lambda: file._replace(origin=None), page)


def describe_wheel(name: str, url: str, found_on: str | None, torch_page: str | None) -> Package:
    """Return a wheel as the rules see it. `found_on` is its page or link, if that is on neither usual index."""
    if found_on:
        # A pure wheel is the same file on every page, so its address says nothing of it.
        return Package(name, label="" if url.endswith("-any.whl") else url)
    return Package(name, origin=Origin.MAKERS if torch_page else Origin.PYPI)
