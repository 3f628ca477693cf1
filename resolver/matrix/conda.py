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
from resolver.matrix.conda_names import Names
from resolver.matrix.hardware import Hardware
from resolver.matrix.rows import archs_of, expand_pythons, first_row
from resolver.target import Platform

if TYPE_CHECKING:
    from resolver.matrix.schema.conda import ChannelName, CondaFile

CHANNELS: dict[Source, ChannelName] = {Source.CONDA_FORGE: "conda-forge", Source.CONDA_PYTORCH: "pytorch"}


def source_of(channel: str) -> Source | None:
    """For a channel given by name or by a mirror's address; None for one whose builds the matrix does not know."""
    name = channel.rstrip("/").rpartition("/")[2].lower()
    return next((source for source, known in CHANNELS.items() if known == name), None)


def supplier(channels: Sequence[str]) -> Source | None:
    """The first of the channels that is known to have pytorch supplies it."""
    return next(filter(None, map(source_of, channels)), None)


class CondaMatrix:
    """`read` gives a data file's document by name."""

    def __init__(self, read: Callable[[str], Any], hardware: Hardware) -> None:
        self._read, self._hardware = read, hardware
        self.facts: CondaFile = read("conda")

    @cached_property
    def names(self) -> Names:
        return Names(self._read("conda_names"))

    @property
    def variants(self) -> set[str]:
        return {variant for row in self.facts["builds"] for variant in row["variants"]}

    def is_surveyed(self, source: Source, release: Version) -> bool:
        """Whether a build of this release that the matrix lacks can be taken not to exist."""
        channel = self.facts["channels"][CHANNELS[source]]
        return channel.get("frozen", False) or release <= Version(channel["surveyed_to"])

    def named_like(self, build_string: str) -> Source | None:
        """The channel whose pytorch packages have build strings of this form."""
        channels = self.facts["channels"]
        return next((each for each, name in CHANNELS.items() if re.match(channels[name]["naming"], build_string)), None)

    def builds(self, platform: Platform, source: Source | None = None, release: Version | None = None) -> list[Build]:
        """Newest release first; of both channels and every release unless one is named."""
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
                        self.build(supplier, torch, variant, platform, expand_pythons(row["python"]), row["evidence"])
                    )
        return sorted(found, key=lambda build: build.torch, reverse=True)

    def build(
        self,
        source: Source,
        torch: Version,
        variant: str,
        platform: Platform,
        pythons: Iterable[str],
        evidence: str = "documented",
    ) -> Build:
        """A build that is known to exist, with what the matrix knows of it."""
        build = Build(torch, variant, platform, source, tuple(pythons), pins=(), facts={"exists": evidence})
        if build.cuda is None:
            return replace(build, archs=())
        build = replace(build, min_driver=self._hardware.floor(build.cuda, platform))
        if archs := first_row(self.facts["archs"].get(CHANNELS[source], []), build):
            build = replace(build, archs=archs_of(archs), facts={**build.facts, "archs": archs["evidence"]})
        if cudnn := first_row(self.facts["cudnn"].get(CHANNELS[source], []), build):
            build = self._hardware.with_cudnn(build, cudnn["version"], cudnn["evidence"])
        return build
