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

from resolver.build import Build, place_of
from resolver.commands.matrix.grid import RECENT_SERIES, make_row, word
from resolver.compat import reasons
from resolver.compat.choice import Option, Wish
from resolver.compat.rules import driver_steps, gpus_against_driver
from resolver.findings import Finding
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.matrix.rows import compress_pythons
from resolver.target import DEFAULT_GLIBC, Accelerator, Gpu, Platform, Target
from resolver.versions import Driver, text_or_none

# Verdicts differ mostly in these names, so they are stored with marks that the script fills in.
_GPU, _DRIVER, _BUILD = "\x01", "\x02", "\x03"


class _Table:
    """Each distinct value once, known by its number."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}

    def __call__(self, value: Hashable) -> int:
        return self.numbers.setdefault(value, len(self.numbers))


class _Row(NamedTuple):
    #: Why its best build is chosen; empty where none fits.
    why: str
    numbers: list[int]


def render(known: Knowledge, start: Target | None, progress: Callable[[str], None]) -> str:
    """`start` is what the page shows first."""
    data = json.dumps(_Data(known, start).make(progress), separators=(",", ":")).replace("<", "\\u003c")
    parts = {name: (files(__package__) / f"page.{name}").read_text("utf-8") for name in ("html", "css", "js")}
    parts["json"] = data
    return re.sub(r"\{\{(css|js|json)\}\}", lambda match: parts[match[1]], parts["html"])


class _Data:
    def __init__(self, known: Knowledge, start: Target | None) -> None:
        self._known, self._matrix, self._start = known, known.matrix, start
        self._findings, self._cells, self._grids = _Table(), _Table(), _Table()
        self._drivers = {platform: _drivers(known.matrix, platform, start) for platform in Platform}
        self._accelerators = {}
        for platform in Platform:
            self._accelerators[platform] = {build.accelerator for build in known.matrix.builds(platform)}
        self._builds: dict[str, dict[str, dict[str, Any]]] = {}
        self._standing = cache(self._standing_of)

    def make(self, progress: Callable[[str], None]) -> dict[str, Any]:
        start, gpus = self._start, []
        views: dict[str, dict[str, list[int]]] = {}
        for gpu in self._gpus():
            kind = gpu.arch or gpu.accelerator
            platforms = self._platforms(gpu)
            for platform in platforms:
                if platform not in views.setdefault(kind, {}):
                    progress(f"Judging the builds for {kind} on {platform}")
                    views[kind][platform] = self._view(gpu, platform)
            generation = gpu.capability and self._matrix.hardware.generations[gpu.capability].name
            about = f"{generation}, {gpu.arch}" if generation else gpu.arch or gpu.accelerator.label
            gpus.append({**gpu.to_json(), "kind": kind, "about": about, "platforms": platforms})
        return {
            "date": self._matrix.date,
            "glibc": str(DEFAULT_GLIBC),
            "recentSeries": RECENT_SERIES,
            "start": start
            and {"gpu": start.gpus[0].name, "driver": text_or_none(start.driver), "platform": start.platform},
            "gpus": gpus,
            "spellings": self._known.catalogue.spellings,
            "drivers": {each: [[str(one), shown] for one, shown in found] for each, found in self._drivers.items()},
            "variants": sorted(self._matrix.variants | {"mps"}, key=place_of, reverse=True),
            "builds": {name: list(found.values()) for name, found in self._builds.items()},
            "findings": list(self._findings.numbers),
            "cells": list(self._cells.numbers),
            "grids": list(self._grids.numbers),
            "views": views,
        }

    def _gpus(self) -> list[Gpu]:
        catalogue = self._known.catalogue
        named = [*catalogue.cards.values(), *(self._start.gpus if self._start else ())]
        kinds = {gpu.arch or gpu.accelerator for gpu in named} | {Accelerator.CPU, Accelerator.MPS}
        return list({gpu.name: gpu for gpu in (*named, *map(catalogue.find, sorted(kinds)))}.values())

    def _platforms(self, gpu: Gpu) -> list[Platform]:
        if gpu.platform:
            return [gpu.platform]
        return [each for each in Platform if gpu.accelerator in self._accelerators[each]]

    def _view(self, gpu: Gpu, platform: Platform) -> list[int]:
        """A grid with no driver given, and then one for each of the platform's drivers."""
        target = Target(platform, (replace(gpu, name=_GPU),), glibc=DEFAULT_GLIBC if platform.is_linux else None)
        drivers = [Driver(each.parts, _DRIVER) for each, _ in self._drivers[platform]] if gpu.capability else []
        rows: dict[Hashable, _Row] = {}
        return [self._grid(replace(target, driver=driver), rows) for driver in (None, *drivers)]

    def _grid(self, target: Target, rows: dict[Hashable, _Row]) -> int:
        """Why the chosen build is chosen, or why none can be; and each build's number and cell, best first.

        `rows` holds those judged for this GPU under other drivers, most of which make no difference to a release.
        """
        if fault := next(gpus_against_driver(target, self._matrix.hardware), None):
            return self._grids((fault.message, ()))
        why, numbers = "", list[int]()
        for release in reversed(self._matrix.releases):
            key = release, target.driver and self._standing(release, target.platform, target.driver)
            if key not in rows:
                rows[key] = self._row(release, Wish(target))
            why = why or rows[key].why
            numbers += rows[key].numbers
        return self._grids((why, tuple(numbers)))

    def _row(self, release: Version, wish: Wish) -> _Row:
        options = make_row(release, wish, self._matrix)
        why = reasons.why_chosen(options[0], wish, options) if options and options[0].usable else ""
        return _Row(why, [number for each in options for number in (self._build(each.build), self._cell(each))])

    def _standing_of(self, release: Version, platform: Platform, driver: Driver) -> tuple[tuple[bool, bool], ...]:
        builds = self._matrix.builds_of(release, platform)
        steps = (step for build in builds for step in driver_steps(build, self._matrix))
        return tuple((driver.reaches(step), driver < step) for step in steps)

    def _build(self, build: Build) -> int:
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

    def _cell(self, option: Option) -> int:
        findings = tuple(self._finding(each, option.build) for each in option.findings)
        return self._cells((option.usable, word(option), text_or_none(option.build.min_driver), findings))

    def _finding(self, finding: Finding, build: Build) -> int:
        return self._findings((finding.severity, finding.message.replace(f"torch {build}", _BUILD), finding.hint))


def _drivers(matrix: Matrix, platform: Platform, start: Target | None) -> list[tuple[Driver, str | None]]:
    """Newest first: each toolkit's own, with the CUDA that nvidia-smi then shows; the floors; and the one given."""
    hardware = matrix.hardware
    floors = (hardware.floor(cuda, platform) for cuda in hardware.toolkits)
    given = [start.driver] if start and start.driver and start.platform is platform else []
    found: dict[Driver, str | None] = dict.fromkeys([*(each for each in floors if len(each.parts) > 1), *given])
    found |= {hardware.own_driver(cuda, platform): f"CUDA {cuda}" for cuda in hardware.toolkits}
    return sorted(found.items(), reverse=True)
