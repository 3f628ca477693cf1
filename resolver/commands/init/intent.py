"""What one environment of an existing file asks for, as the keys of a spec."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from resolver.build import Build
from resolver.commands.init import Draft
from resolver.commands.init.packages import (
    DEFAULT_CHANNELS,
    TORCH_NAMES,
    Surroundings,
    carry_package,
    carry_torch_wheel,
    is_other_index,
)
from resolver.machine import host
from resolver.readers.declared import (
    DeclaredEnvironment,
    DeclaredRequirement,
    InstallStep,
    Purpose,
    hide_secrets,
    parse_channel_name,
)
from resolver.simulation.markers import evaluate_marker
from resolver.target import Accelerator, Platform


class ImportedEnvironment(NamedTuple):
    """An environment as `check` understands it."""

    environment: DeclaredEnvironment
    #: With only the lines that apply on `platform`.
    steps: Sequence[InstallStep]
    platform: Platform
    pythons: Sequence[str]
    #: The line that decides torch, the releases that it allows, newest first, and its likeliest build.
    torch: DeclaredRequirement | None
    releases: Sequence[Version]
    build: Build | None
    #: The file chooses that build's variant, and does not just get it.
    names_variant: bool
    torch_from_pip: bool


def carry_over(reading: ImportedEnvironment, draft: Draft, source: Path | None, home: Path) -> None:
    """Add the environment's intent to the draft.

    `source` is the folder at which the file's paths start, if that is known, and `home` the spec's.
    """
    environment, steps = reading.environment, reading.steps
    is_conda = any(step.conda and step.requirements for step in steps)
    draft.add("prefer", "conda" if is_conda else "pip")
    around = Surroundings(is_conda, source, home)
    if not (reading.torch and carry_torch_wheel(reading.torch, reading.build, draft, around)):
        _carry_torch(reading, draft)
    if is_conda and reading.torch_from_pip:
        draft.add("pip", "torch")
    _carry_python(reading, draft, home)
    if reading.platform is not Platform.LINUX:
        draft.add("platform", reading.platform)
    for name in environment.system:
        draft.add("system", name.partition("=")[0], name)
    for name, value in environment.variables:
        if "$" in value:
            draft.leave_out(f"the variable {name}", "a spec does not fill in other variables")
        else:
            draft.add("env", f"{name} {value}", f"the variable {name}")
    if environment.base:
        draft.leave_out(
            f"FROM {environment.base.reference}", "`envresolve dockerfile` chooses a base, or takes `--base`"
        )
    if not environment.complete and environment.purpose is Purpose.PART:
        draft.leave_out("what could not be followed", "a file was not found, or only a build can tell what it needs")

    # A later step's lines for a package replace an earlier one's.
    last = {
        requirement.name: step
        for step in steps
        for requirement in step.requirements
        if requirement.versions or requirement.opaque
    }
    for step in steps:
        _carry_sources(step, draft)
        for line in step.requirements:
            if step.conda and evaluate_marker(line.marker, reading.platform, reading.pythons[0]) is False:
                draft.leave_out(line.text, f"it is not for {reading.platform}")
            elif not line.name or last.get(line.name, step) is step:
                carry_package(line, step, draft, around)
    applying = {(requirement.place, requirement.text) for step in steps for requirement in step.requirements}
    for requirement in environment.requirements:
        if (requirement.place, requirement.text) in applying:
            continue
        part = ", or not for this part" if environment.is_universal else ""
        draft.leave_out(requirement.text, f"it is not for {reading.platform} with this Python{part}")


def _carry_python(reading: ImportedEnvironment, draft: Draft, home: Path) -> None:
    """A spec takes one Python. Of a range, that is this machine's if it will do, and else the newest that torch has."""
    if len({series.rstrip("t") for series in reading.pythons}) == 1:
        draft.add("python", reading.pythons[0])
    elif reading.environment.python or any(
        line.name == "python" and line.versions for line in reading.environment.requirements
    ):
        matrix = draft.known.matrix
        builds = [reading.build] if reading.build else matrix.list_release_builds(matrix.releases[-1], Platform.LINUX)
        offered = [
            each for each in reading.pythons if any(each in build.pythons for build in builds)
        ] or reading.pythons[:1]
        own = (python.series for python, _ in host.list_pythons(home) if python.series in offered)
        draft.add("python", next(own, offered[-1]))


def _carry_torch(reading: ImportedEnvironment, draft: Draft) -> None:
    requirement, releases, build = reading.torch, reading.releases, reading.build
    if requirement is None:
        return
    if len(releases) == 1:
        draft.add("torch", str(releases[0]))
    elif requirement.versions and "|" not in requirement.versions:
        draft.add("torch", re.sub(r"^==([0-9.]+)\.\*$", r"\1", requirement.versions), requirement.text)
    elif (releases and releases[0] != draft.known.matrix.releases[-1]) or (releases and requirement.versions):
        draft.add("torch", f">={releases[-1]},<={releases[0]}")
    elif not releases:
        draft.leave_out(requirement.text, "which release of torch this is, is unknown")
    if build is None or not reading.names_variant:
        if requirement.label and build is None:
            draft.leave_out(f"+{requirement.label}", "the matrix has no such build of this torch")
    elif build.cuda:
        draft.add("cuda", str(build.cuda))
    elif build.rocm:
        draft.add("rocm", str(build.rocm))
    elif build.accelerator in (Accelerator.CPU, Accelerator.XPU) and "gpu" not in draft.values:
        draft.add("gpu", build.variant)
    else:
        draft.leave_out(f"+{build.variant}", "`gpu` decides the kind of build")
    if reading.platform is Platform.MACOS and "gpu" not in draft.values:
        draft.add("gpu", "mps")


def _carry_sources(step: InstallStep, draft: Draft) -> None:
    for channel in step.channels if step.conda and step.requirements else ():
        if channel.name in DEFAULT_CHANNELS:
            draft.leave_out("the channel defaults", "the matrix does not know its builds; conda-forge stands in")
        elif channel.name != "nodefaults":
            draft.add("channels", hide_secrets(channel.address))
            if hide_secrets(channel.address) != channel.address:
                draft.leave_out(f"the login or token for {channel.address}", "a spec holds no secrets")
    for requirement in step.requirements if step.conda else ():
        is_family = requirement.name in (*TORCH_NAMES, *draft.known.matrix.companions.names)
        if requirement.channel and requirement.channel not in DEFAULT_CHANNELS and (is_family or step.solved):
            if requirement.name in TORCH_NAMES:
                draft.values["channels"] = [
                    requirement.channel,
                    *(name for name in draft.values.get("channels", ()) if name != requirement.channel),
                ]
            else:
                draft.add("channels", requirement.channel)
    if "channels" in draft.values and "conda-forge" not in map(parse_channel_name, draft.values["channels"]):
        draft.add("channels", "conda-forge")
    for option, value in step.options:
        if option == "exclude-newer":
            draft.add(option, value, f"{option} {value}")
        else:
            draft.leave_out(option if value == option else f"{option} {value}", "a spec has no such setting")
    family = ("torch", *draft.known.matrix.companions.names)
    indexes = list(step.indexes)
    for line in step.requirements:
        if line.name in family:
            indexes += [index for _, index in line.routes]
    for index in indexes:
        if index.url and is_other_index(index.url):
            why = "a spec binds an index to named packages, under `indexes`; `lock --index-url` takes a mirror"
            draft.leave_out(f"{index.role.value} {index.url}", why)
