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
from resolver.readers.declared import PYPI, UNKNOWN, DeclaredEnvironment, Role, Step, Wanted, shown
from resolver.target import Accelerator, Platform

_TORCH = ("torch", "pytorch", "pytorch-gpu", "pytorch-cpu", "libtorch")
_SAID_OTHERWISE = ("python", "pip", "cpuonly", "pytorch-mutex", "python_abi")
_COMES_WITH_TORCH = r"(torch|pytorch-)?triton(-rocm|-xpu)?|cuda-(bindings|pathfinder)|cudnn|libcudnn|nccl"


class Reading(NamedTuple):
    """An environment as `check` understands it."""

    environment: DeclaredEnvironment
    #: With only the lines that apply on `platform`.
    steps: Sequence[Step]
    platform: Platform
    pythons: Sequence[str]
    #: The line that decides torch, the releases that it allows, newest first, and its likeliest build.
    torch: Wanted | None
    releases: Sequence[Version]
    build: Build | None
    #: The file chooses that build's variant, and does not just get it.
    names_variant: bool
    torch_from_pip: bool


def carry_over(reading: Reading, draft: Draft, keeps_paths: bool) -> None:
    """`keeps_paths` says that the spec will lie where the file's relative paths start."""
    environment, steps = reading.environment, reading.steps
    is_conda = any(step.conda and step.wanted for step in steps)
    draft.add("prefer", "conda" if is_conda else "pip")
    _torch(reading, draft)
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
    last = {each.name: step for step in steps for each in step.wanted if each.versions or each.opaque}
    for step in steps:
        _sources(step, draft)
        for wanted in step.wanted:
            if not wanted.name or last.get(wanted.name, step) is step:
                _package(wanted, step, draft, is_conda, keeps_paths)
    applying = {(each.place, each.text) for step in steps for each in step.wanted}
    for each in environment.requirements:
        if (each.place, each.text) in applying:
            continue
        draft.leave_out(each.text, f"it is not for {reading.platform} with this Python")


def _torch(reading: Reading, draft: Draft) -> None:
    wanted, releases, build = reading.torch, reading.releases, reading.build
    if wanted is None:
        return
    if len(releases) == 1:
        draft.add("torch", str(releases[0]))
    elif wanted.versions and "|" not in wanted.versions:
        draft.add("torch", re.sub(r"^==([0-9.]+)\.\*$", r"\1", wanted.versions), wanted.text)
    elif (releases and releases[0] != draft.known.matrix.releases[-1]) or (releases and wanted.versions):
        draft.add("torch", f">={releases[-1]},<={releases[0]}")
    elif not releases:
        draft.leave_out(wanted.text, "which release of torch this is, is unknown")
    if build is None or not reading.names_variant:
        if wanted.label and build is None:
            draft.leave_out(f"+{wanted.label}", "the matrix has no such build of this torch")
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


def _sources(step: Step, draft: Draft) -> None:
    for channel in step.channels if step.conda and step.wanted else ():
        if channel.name == "defaults":
            draft.leave_out("the channel defaults", "the matrix does not know its builds; conda-forge stands in")
        elif channel.name != "nodefaults":
            draft.add("channels", shown(channel.address))
            if shown(channel.address) != channel.address:
                draft.leave_out(f"the login or token for {channel.address}", "a spec holds no secrets")
    for each in step.wanted if step.conda else ():
        if each.channel and each.channel not in ("defaults", "main"):
            if each.name in _TORCH:
                draft.values["channels"] = [
                    each.channel,
                    *(name for name in draft.values.get("channels", ()) if name != each.channel),
                ]
            else:
                draft.add("channels", each.channel)
    if "channels" in draft.values:
        draft.add("channels", "conda-forge")
    family = ("torch", *draft.known.matrix.companions.names)
    indexes = list(step.indexes)
    for wanted in step.wanted:
        if wanted.name in family:
            indexes += [index for _, index in wanted.routes]
    for index in indexes:
        if index.url not in ("", PYPI) and "download.pytorch.org" not in index.url:
            why = "a spec binds an index to named packages, under `indexes`; `lock --index-url` takes a mirror"
            draft.leave_out(f"{index.role.value} {index.url}", why)


def _package(wanted: Wanted, step: Step, draft: Draft, is_conda: bool, keeps_paths: bool) -> None:
    name, matrix = wanted.name, draft.known.matrix
    if step.conda and name in matrix.conda.facts["cuda_packages"] and "cuda" not in draft.values and wanted.versions:
        draft.leave_out(wanted.text, "it settles no build of this torch, so `lock` chooses the CUDA for the GPU")
    if name in _TORCH or (step.conda and name in (*_SAID_OTHERWISE, *matrix.conda.facts["cuda_packages"])):
        return
    is_companion = name in matrix.companions.names
    if re.fullmatch(f"{matrix.conda.facts['cuda_wheels']}|{_COMES_WITH_TORCH}", name):
        draft.leave_out(wanted.text, "torch brings its own")
    elif step.conda and step.solved and not is_companion and "py" not in (wanted.build or ""):
        draft.leave_out(wanted.text, "a library that is not Python's, which the solver adds if it is needed")
    elif UNKNOWN in wanted.text or "${" in wanted.text or re.search(r"://[^/\s]*:[^/\s]*@", wanted.text):
        draft.leave_out(wanted.text, "it holds a variable or a password")
    elif "@ file:///" in wanted.text and name and not (wanted.wheels and _is_here(wanted.wheels[0])):
        draft.leave_out(wanted.text, f"the path is another machine's, so `{name}{wanted.versions}` stands for it")
        draft.add("packages", f"{name}{wanted.versions}")
    elif not name and re.match(r"(-e )?git\+", wanted.text):
        draft.leave_out(wanted.text, "it names no project: add it to the packages as `NAME @ URL`")
    elif (wanted.opaque or (wanted.wheels and not step.solved and not is_companion)) and not step.conda:
        if "://" in wanted.text or keeps_paths:
            draft.add("pip" if is_conda else "packages", wanted.text)
        else:
            draft.leave_out(wanted.text, "the path starts at another folder than the spec's")
    else:
        key = "pip" if is_conda and not step.conda else "packages"
        if wanted.constraint:
            key = "constraints"
        if name in step.overridden:
            draft.add("overrides", f"{name}{wanted.versions}", wanted.text)
        for _, index in wanted.routes if not is_companion else ():
            if index.url != PYPI and "download.pytorch.org" not in index.url:
                draft.add("find-links" if index.role is Role.LINKS else "indexes", f"{name} {index.url}")
        versions = "" if "|" in wanted.versions else wanted.versions
        if wanted.opaque or versions != wanted.versions:
            draft.leave_out(wanted.text, "pip cannot spell these versions, so the name alone is kept")
        marker = f"; {wanted.marker}" if wanted.marker and not step.conda else ""
        draft.add(key, f"{name}{wanted.extras}{versions}{marker}", wanted.text)


def _is_here(file_url: str) -> bool:
    return os.path.isfile(unquote(file_url.removeprefix("file://")))  # noqa: PTH113
