"""What one environment of an existing file asks for, as the keys of a spec."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from packaging.version import Version

from resolver.build import Build
from resolver.commands.init import Draft
from resolver.readers.declared import (
    PYPI,
    UNKNOWN,
    DeclaredEnvironment,
    DeclaredRequirement,
    IndexRole,
    InstallStep,
    hide_secrets,
)
from resolver.target import Accelerator, Platform

_TORCH = ("torch", "pytorch", "pytorch-gpu", "pytorch-cpu", "libtorch")
_SAID_OTHERWISE = ("python", "pip", "cpuonly", "pytorch-mutex", "python_abi")
_COMES_WITH_TORCH = r"(torch|pytorch-)?triton(-rocm|-xpu)?|cuda-(bindings|pathfinder)|cudnn|libcudnn|nccl"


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


def carry_over(reading: ImportedEnvironment, draft: Draft, keeps_paths: bool) -> None:
    """Add the environment's intent to the draft.

    `keeps_paths` says that the spec will lie where the file's relative paths start.
    """
    environment, steps = reading.environment, reading.steps
    is_conda = any(step.conda and step.requirements for step in steps)
    draft.add("prefer", "conda" if is_conda else "pip")
    _carry_torch(reading, draft)
    if is_conda and reading.torch_from_pip:
        draft.add("pip", "torch")
    if len({series.rstrip("t") for series in reading.pythons}) == 1:
        draft.add("python", reading.pythons[0])
    elif environment.python:
        draft.leave_out(
            f"Python {environment.python}", "a spec takes one Python, and `lock` picks one unless it is named"
        )
    if reading.platform is not Platform.LINUX:
        draft.add("platform", reading.platform)
    for name in environment.system:
        draft.add("system", name.partition("=")[0], name)
    if environment.base:
        draft.leave_out(
            f"FROM {environment.base.reference}", "`envresolve dockerfile` chooses a base, or takes `--base`"
        )
    if not environment.complete:
        draft.leave_out("what could not be followed", "a file that is included or installed was not found")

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
            if not line.name or last.get(line.name, step) is step:
                _carry_package(line, step, draft, is_conda, keeps_paths)
    applying = {(requirement.place, requirement.text) for step in steps for requirement in step.requirements}
    for requirement in environment.requirements:
        if (requirement.place, requirement.text) in applying:
            continue
        draft.leave_out(requirement.text, f"it is not for {reading.platform} with this Python")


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
        if channel.name == "defaults":
            draft.leave_out("the channel defaults", "the matrix does not know its builds; conda-forge stands in")
        elif channel.name != "nodefaults":
            draft.add("channels", hide_secrets(channel.address))
            if hide_secrets(channel.address) != channel.address:
                draft.leave_out(f"the login or token for {channel.address}", "a spec holds no secrets")
    for requirement in step.requirements if step.conda else ():
        if requirement.channel and requirement.channel not in ("defaults", "main"):
            if requirement.name in _TORCH:
                draft.values["channels"] = [
                    requirement.channel,
                    *(name for name in draft.values.get("channels", ()) if name != requirement.channel),
                ]
            else:
                draft.add("channels", requirement.channel)
    if "channels" in draft.values:
        draft.add("channels", "conda-forge")
    family = ("torch", *draft.known.matrix.companions.names)
    indexes = list(step.indexes)
    for line in step.requirements:
        if line.name in family:
            indexes += [index for _, index in line.routes]
    for index in indexes:
        if index.url not in ("", PYPI) and "download.pytorch.org" not in index.url:
            why = "a spec binds an index to named packages, under `indexes`; `lock --index-url` takes a mirror"
            draft.leave_out(f"{index.role.value} {index.url}", why)


def _carry_package(
    requirement: DeclaredRequirement, step: InstallStep, draft: Draft, is_conda: bool, keeps_paths: bool
) -> None:
    name, matrix = requirement.name, draft.known.matrix
    if (
        step.conda
        and name in matrix.conda.facts["cuda_packages"]
        and "cuda" not in draft.values
        and requirement.versions
    ):
        draft.leave_out(requirement.text, "it settles no build of this torch, so `lock` chooses the CUDA for the GPU")
    if name in _TORCH or (step.conda and name in (*_SAID_OTHERWISE, *matrix.conda.facts["cuda_packages"])):
        return
    is_companion = name in matrix.companions.names
    if re.fullmatch(f"{matrix.conda.facts['cuda_wheels']}|{_COMES_WITH_TORCH}", name):
        draft.leave_out(requirement.text, "torch brings its own")
    elif step.conda and step.solved and not is_companion and "py" not in (requirement.build or ""):
        draft.leave_out(requirement.text, "a library that is not Python's, which the solver adds if it is needed")
    elif UNKNOWN in requirement.text or "${" in requirement.text or re.search(r"://[^/\s]*:[^/\s]*@", requirement.text):
        draft.leave_out(requirement.text, "it holds a variable or a password")
    elif "@ file:///" in requirement.text and name and not (requirement.wheels and _is_here(requirement.wheels[0])):
        draft.leave_out(
            requirement.text, f"the path is another machine's, so `{name}{requirement.versions}` stands for it"
        )
        draft.add("packages", f"{name}{requirement.versions}")
    elif not name and re.match(r"(-e )?git\+", requirement.text):
        draft.leave_out(requirement.text, "it names no project: add it to the packages as `NAME @ URL`")
    elif (requirement.opaque or (requirement.wheels and not step.solved and not is_companion)) and not step.conda:
        if "://" in requirement.text or keeps_paths:
            draft.add("pip" if is_conda else "packages", requirement.text)
        else:
            draft.leave_out(requirement.text, "the path starts at another folder than the spec's")
    else:
        key = "pip" if is_conda and not step.conda else "packages"
        if requirement.constraint:
            key = "constraints"
        if name in step.overridden:
            draft.add("overrides", f"{name}{requirement.versions}", requirement.text)
        for _, index in requirement.routes if not is_companion else ():
            if index.url != PYPI and "download.pytorch.org" not in index.url:
                draft.add("find-links" if index.role is IndexRole.LINKS else "indexes", f"{name} {index.url}")
        versions = "" if "|" in requirement.versions else requirement.versions
        if requirement.opaque or versions != requirement.versions:
            draft.leave_out(requirement.text, "pip cannot spell these versions, so the name alone is kept")
        marker = f"; {requirement.marker}" if requirement.marker and not step.conda else ""
        draft.add(key, f"{name}{requirement.extras}{versions}{marker}", requirement.text)


def _is_here(file_url: str) -> bool:
    return os.path.isfile(unquote(file_url.removeprefix("file://")))  # noqa: PTH113
