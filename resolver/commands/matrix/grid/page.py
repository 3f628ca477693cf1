"""The grid as one HTML page. Every verdict is made here, by the rules; the page's script only looks them up."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from packaging.version import Version

from resolver.build import Build, rank_variant
from resolver.commands.matrix.grid import RECENT_SERIES, label_cell, make_row
from resolver.compat import reasons
from resolver.compat.choice import BuildRequest, Option
from resolver.compat.rules import judge_driver_for_gpus, list_deciding_drivers
from resolver.findings import Finding
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.matrix.rows import compress_pythons
from resolver.target import DEFAULT_GLIBC, Accelerator, Gpu, Platform, Target
from resolver.versions import Driver, to_optional_text

# Verdicts differ mostly in these names, so they are stored with marks that the script fills in.
_GPU, _DRIVER, _BUILD = "\x01", "\x02", "\x03"


class _ValueNumbers:
    """Gives each distinct value a number, so that the page holds it once."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}

    def __call__(self, value: Hashable) -> int:
        return self.numbers.setdefault(value, len(self.numbers))


class _GridRow(NamedTuple):
    #: Why its best build is chosen; empty where none fits.
    why: str
    numbers: list[int]


def render(known: Knowledge, start: Target | None, progress: Callable[[str], None]) -> str:
    """Return the page. `start` is what the page shows first."""
    data = json.dumps(_PageData(known, start).make(progress), separators=(",", ":")).replace("<", "\\u003c")
    parts = {name: (files(__package__) / f"page.{name}").read_text("utf-8") for name in ("html", "css", "js")}
    parts["json"] = data
    return re.sub(r"\{\{(css|js|json)\}\}", lambda match: parts[match[1]], parts["html"])


class _PageData:
    def __init__(self, known: Knowledge, start: Target | None) -> None:
        self._known, self._matrix, self._start = known, known.matrix, start
        self._findings, self._cells, self._grids = _ValueNumbers(), _ValueNumbers(), _ValueNumbers()
        self._drivers = {platform: _list_drivers(known.matrix, platform, start) for platform in Platform}
        self._accelerators = {}
        for platform in Platform:
            self._accelerators[platform] = {build.accelerator for build in known.matrix.list_builds(platform)}
        self._builds: dict[str, dict[str, dict[str, Any]]] = {}
        self._standing = cache(self._compare_driver)

    def make(self, progress: Callable[[str], None]) -> dict[str, Any]:
        start, gpus = self._start, []
        views: dict[str, dict[str, list[int]]] = {}
        for gpu in self._list_gpus():
            kind = gpu.arch or gpu.accelerator
            platforms = self._list_platforms(gpu)
            for platform in platforms:
                if platform not in views.setdefault(kind, {}):
                    progress(f"Judging the builds for {kind} on {platform}")
                    views[kind][platform] = self._add_view(gpu, platform)
            generation = gpu.capability and self._matrix.hardware.generations[gpu.capability].name
            about = f"{generation}, {gpu.arch}" if generation else gpu.arch or gpu.accelerator.label
            gpus.append({**gpu.to_json(), "kind": kind, "about": about, "platforms": platforms})
        return {
            "date": self._matrix.date,
            "glibc": str(DEFAULT_GLIBC),
            "recentSeries": RECENT_SERIES,
            "start": start
            and {"gpu": start.gpus[0].name, "driver": to_optional_text(start.driver), "platform": start.platform},
            "gpus": gpus,
            "spellings": self._known.catalogue.spellings,
            "drivers": {
                platform: [[str(driver), shown] for driver, shown in found] for platform, found in self._drivers.items()
            },
            "variants": sorted(self._matrix.variants | {"mps"}, key=rank_variant, reverse=True),
            "builds": {name: list(found.values()) for name, found in self._builds.items()},
            "findings": list(self._findings.numbers),
            "cells": list(self._cells.numbers),
            "grids": list(self._grids.numbers),
            "views": views,
        }

    def _list_gpus(self) -> list[Gpu]:
        catalogue = self._known.catalogue
        named = [*catalogue.cards.values(), *(self._start.gpus if self._start else ())]
        kinds = {gpu.arch or gpu.accelerator for gpu in named} | {Accelerator.CPU, Accelerator.MPS}
        return list({gpu.name: gpu for gpu in (*named, *map(catalogue.find, sorted(kinds)))}.values())

    def _list_platforms(self, gpu: Gpu) -> list[Platform]:
        if gpu.platform:
            return [gpu.platform]
        return [platform for platform in Platform if gpu.accelerator in self._accelerators[platform]]

    def _add_view(self, gpu: Gpu, platform: Platform) -> list[int]:
        """Add a grid with no driver given and one for each of the platform's drivers, and return their numbers."""
        target = Target(platform, (replace(gpu, name=_GPU),), glibc=DEFAULT_GLIBC if platform.is_linux else None)
        drivers = [Driver(driver.parts, _DRIVER) for driver, _ in self._drivers[platform]] if gpu.capability else []
        rows: dict[Hashable, _GridRow] = {}
        return [self._add_grid(replace(target, driver=driver), rows) for driver in (None, *drivers)]

    def _add_grid(self, target: Target, rows: dict[Hashable, _GridRow]) -> int:
        """Add the grid for one target, and return its number.

        `rows` holds the rows judged for this GPU under other drivers, most of which make no difference to a release.
        """
        if fault := next(judge_driver_for_gpus(target, self._matrix.hardware), None):
            return self._grids((fault.message, ()))
        why, numbers = "", list[int]()
        for release in reversed(self._matrix.releases):
            key = release, target.driver and self._standing(release, target.platform, target.driver)
            if key not in rows:
                rows[key] = self._make_row(release, BuildRequest(target))
            why = why or rows[key].why
            numbers += rows[key].numbers
        return self._grids((why, tuple(numbers)))

    def _make_row(self, release: Version, build_request: BuildRequest) -> _GridRow:
        options = make_row(release, build_request, self._matrix)
        why = reasons.explain_choice(options[0], build_request, options) if options and options[0].usable else ""
        return _GridRow(
            why, [number for option in options for number in (self._add_build(option.build), self._add_cell(option))]
        )

    def _compare_driver(self, release: Version, platform: Platform, driver: Driver) -> tuple[tuple[bool, bool], ...]:
        builds = self._matrix.list_release_builds(release, platform)
        steps = (step for build in builds for step in list_deciding_drivers(build, self._matrix))
        return tuple((driver.reaches(step), driver < step) for step in steps)

    def _add_build(self, build: Build) -> int:
        builds, name = self._builds.setdefault(build.platform, {}), f"{build} {build.source}"
        if name not in builds:
            builds[name] = {
                "number": len(builds),
                "torch": str(build.torch),
                "variant": build.variant,
                "python": compress_pythons(build.pythons),
                "kernels": " ".join(build.archs or ["unknown"]) if build.toolkit else None,
                "cudnn": build.cudnn,
                "evidence": build.evidence,
            }
        number: int = builds[name]["number"]
        return number

    def _add_cell(self, option: Option) -> int:
        findings = tuple(self._add_finding(finding, option.build) for finding in option.findings)
        return self._cells((option.usable, label_cell(option), to_optional_text(option.build.min_driver), findings))

    def _add_finding(self, finding: Finding, build: Build) -> int:
        return self._findings((finding.severity, finding.message.replace(f"torch {build}", _BUILD), finding.hint))


def _list_drivers(matrix: Matrix, platform: Platform, start: Target | None) -> list[tuple[Driver, str | None]]:
    """Return the drivers to offer, newest first: each toolkit's own with its CUDA, the floors, and the one given."""
    hardware = matrix.hardware
    floors = (hardware.get_driver_floor(cuda, platform) for cuda in hardware.toolkits)
    given = [start.driver] if start and start.driver and start.platform is platform else []
    found: dict[Driver, str | None] = dict.fromkeys([*(driver for driver in floors if len(driver.parts) > 1), *given])
    found |= {hardware.get_own_driver(cuda, platform): f"CUDA {cuda}" for cuda in hardware.toolkits}
    return sorted(found.items(), reverse=True)
