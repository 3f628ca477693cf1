"""The conda half of the matrix."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

from packaging.version import Version

from resolver.build import Build, Source
from resolver.matrix.conda_names import CondaNames
from resolver.matrix.hardware import Hardware
from resolver.matrix.rows import expand_pythons, find_first_row, list_archs
from resolver.target import Platform

if TYPE_CHECKING:
    from resolver.matrix.schema.conda import ChannelName, CondaFile

CHANNELS: dict[Source, ChannelName] = {Source.CONDA_FORGE: "conda-forge", Source.CONDA_PYTORCH: "pytorch"}


def identify_channel(channel: str) -> Source | None:
    """Return the source for a channel's name or mirror, or None if the matrix does not know its builds."""
    name = channel.rstrip("/").rpartition("/")[2].lower()
    return next((source for source, known in CHANNELS.items() if known == name), None)


def find_supplier(channels: Sequence[str]) -> Source | None:
    """Return the first of the channels that is known to have pytorch, since that one supplies it."""
    return next(filter(None, map(identify_channel, channels)), None)


class CondaMatrix:
    """The builds of torch on conda's channels. `read` gives a data file's document by name."""

    def __init__(self, read: Callable[[str], Any], hardware: Hardware) -> None:
        self._read, self._hardware = read, hardware
        self.facts: CondaFile = read("conda")

    @cached_property
    def names(self) -> CondaNames:
        return CondaNames(self._read("conda_names"))

    @property
    def variants(self) -> set[str]:
        return {variant for row in self.facts["builds"] for variant in row["variants"]}

    def is_surveyed(self, source: Source, release: Version) -> bool:
        """Return whether a build of this release that the matrix lacks can be taken not to exist."""
        channel = self.facts["channels"][CHANNELS[source]]
        return channel.get("frozen", False) or release <= Version(channel["surveyed_to"])

    def identify_build_string(self, build_string: str) -> Source | None:
        """Return the channel whose pytorch packages have build strings of this form."""
        channels = self.facts["channels"]
        return next(
            (source for source, name in CHANNELS.items() if re.match(channels[name]["naming"], build_string)), None
        )

    def list_builds(
        self, platform: Platform, source: Source | None = None, release: Version | None = None
    ) -> list[Build]:
        """Return the builds, newest release first, of both channels and every release unless one is named."""
        found = []
        for supplier in [source] if source else CHANNELS:
            rows = [
                row
                for row in self.facts["builds"]
                if row["channel"] == CHANNELS[supplier] and platform in row["platforms"]
            ]
            for row in rows:
                releases = [torch for torch in map(Version, row["torch"]) if release in (None, torch)]
                for torch, variant in product(releases, row["variants"]):
                    found.append(
                        self.make_build(
                            supplier, torch, variant, platform, expand_pythons(row["python"]), row["evidence"]
                        )
                    )
        return sorted(found, key=lambda build: build.torch, reverse=True)

    def make_build(
        self,
        source: Source,
        torch: Version,
        variant: str,
        platform: Platform,
        pythons: Iterable[str],
        evidence: str = "documented",
    ) -> Build:
        """Return a build that is known to exist, with what the matrix knows of it."""
        build = Build(torch, variant, platform, source, tuple(pythons), pins=(), facts={"exists": evidence})
        if build.cuda is None:
            return replace(build, archs=())
        build = replace(build, min_driver=self._hardware.get_driver_floor(build.cuda, platform))
        if archs := find_first_row(self.facts["archs"].get(CHANNELS[source], []), build):
            build = replace(build, archs=list_archs(archs), facts={**build.facts, "archs": archs["evidence"]})
        if cudnn := find_first_row(self.facts["cudnn"].get(CHANNELS[source], []), build):
            build = self._hardware.with_cudnn(build, cudnn["version"], cudnn["evidence"])
        return build
