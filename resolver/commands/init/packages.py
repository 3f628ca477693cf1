"""One line of an existing file, as a package of the spec, from the same origin."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from resolver.build import Build
from resolver.commands.init import Draft
from resolver.commands.init.links import spell_link
from resolver.findings import BadValue
from resolver.matrix.builds import Matrix
from resolver.matrix.check_data import load_check_data
from resolver.readers.declared import PYPI, TORCH, UNKNOWN, DeclaredRequirement, IndexRole, InstallStep, hide_secrets

TORCH_NAMES = (*TORCH[False], *TORCH[True], "libtorch")
#: conda's default channel, by its name and by the folder in its files' addresses.
DEFAULT_CHANNELS = ("defaults", "main")
_SAID_OTHERWISE = ("python", "pip", "python_abi")


class Surroundings(NamedTuple):
    #: The spec prefers conda.
    is_conda: bool
    #: The folder at which the file's paths start, if that is known, and the spec's.
    source: Path | None
    home: Path


def carry_package(requirement: DeclaredRequirement, step: InstallStep, draft: Draft, around: Surroundings) -> None:
    name, matrix, text = requirement.name, draft.known.matrix, requirement.text
    is_selector = step.conda and name in matrix.conda.facts["cuda_packages"]
    if is_selector and "cuda" not in draft.values:
        draft.leave_out(text, "it settles no build of this torch, so `lock` chooses the CUDA for the GPU")
    if (
        name in TORCH_NAMES
        or is_selector
        or (step.conda and name in (*_SAID_OTHERWISE, *matrix.conda.facts["selectors"]))
    ):
        return
    is_companion = name in matrix.companions.names
    key = "pip" if around.is_conda and not step.conda else "packages"
    if requirement.constraint:
        key = "constraints"
    if _comes_with_torch(name, matrix):
        draft.leave_out(text, "torch brings its own")
    elif step.conda and step.solved and not is_companion and "py" not in (requirement.build or ""):
        draft.leave_out(text, "a library that is not Python's, which the solver adds if it is needed")
    elif UNKNOWN in text or "${" in text or re.search(r"://[^/\s]*:[^/\s]*@", text):
        draft.leave_out(text, "it holds a variable or a password")
    elif step.conda and not is_companion and not step.solved and _needs_match_spec(requirement):
        _carry_match_spec(requirement, draft)
    elif _is_frozen_path(requirement):
        draft.leave_out(text, f"the path is another machine's, so `{name}{requirement.versions}` stands for it")
        draft.add(key, f"{name}{requirement.versions}")
    elif not step.conda and _is_link(requirement, step, is_companion and not draft.has_torch_wheel):
        try:
            link = spell_link(requirement, around.source, around.home)
        except BadValue as fault:
            draft.leave_out(text, str(fault))
            return
        draft.add(key, link, text)
        if name in step.overridden:
            draft.add("overrides", link, text)
    else:
        _carry_release(requirement, step, draft, key, is_companion and not draft.has_torch_wheel)


def carry_torch_wheel(
    requirement: DeclaredRequirement, build: Build | None, draft: Draft, around: Surroundings
) -> bool:
    """Make a vendor's or the user's own wheel the spec's `torch`, and return whether the line gives one.

    `build` is the official build that the line is taken for, if any.
    """
    is_unlabelled_link = " @ " in requirement.text and not requirement.label
    if build and (not is_unlabelled_link or re.search("/whl/|/packages/", requirement.location)):
        return False
    if not (requirement.is_file and is_other_index(requirement.location)) or _is_frozen_path(requirement):
        return False
    try:
        link = spell_link(requirement._replace(marker=None, extras=""), around.source, around.home)
        draft.add("torch", link.removeprefix("torch @ "), requirement.text)
    except BadValue as fault:
        draft.leave_out(requirement.text, str(fault))
    return draft.has_torch_wheel


def is_other_index(url: str) -> bool:
    """Return whether it is neither the main index nor PyTorch's, which a spec has without naming them."""
    return url != PYPI and "download.pytorch.org" not in url


def _comes_with_torch(name: str, matrix: Matrix) -> bool:
    patterns = (matrix.conda.facts["cuda_wheels"], load_check_data()["brought_by_torch"]["names"])
    return name in matrix.conda.facts["cudnn_packages"] or any(re.fullmatch(each, name) for each in patterns)


def _needs_match_spec(requirement: DeclaredRequirement) -> bool:
    return bool(requirement.build or requirement.channel or requirement.opaque or "|" in requirement.versions)


def _carry_match_spec(requirement: DeclaredRequirement, draft: Draft) -> None:
    match_spec = requirement.location
    if requirement.channel in DEFAULT_CHANNELS:
        draft.leave_out(f"the channel of {requirement.text}", "conda-forge stands in for defaults")
        match_spec = match_spec.rpartition("::")[2]
    if requirement.opaque and not requirement.text.removeprefix(requirement.name):
        draft.leave_out(requirement.text, "conda cannot build it from a folder or a repository")
    else:
        draft.add("conda", match_spec, requirement.text)


def _is_frozen_path(requirement: DeclaredRequirement) -> bool:
    """Return whether it is where conda's build machine had the source, or a wheel that is no longer there."""
    location = requirement.location
    if not (requirement.name and location.startswith("file:///")) or Path(unquote(urlsplit(location).path)).exists():
        return False
    return bool(requirement.wheels or re.search(r"/work(/|$)|/croot/|/conda/", location))


def _is_link(requirement: DeclaredRequirement, step: InstallStep, follows_torch: bool) -> bool:
    if requirement.opaque:
        return bool(requirement.location) or " @ " in requirement.text
    # A solver's output has the address of a file that it took from an index, too.
    return requirement.is_file and not follows_torch and (" @ " in requirement.text or not step.solved)


def _carry_release(
    requirement: DeclaredRequirement, step: InstallStep, draft: Draft, key: str, is_companion: bool
) -> None:
    name = requirement.name
    if name in step.overridden:
        draft.add("overrides", f"{name}{requirement.versions}", requirement.text)
    for _, index in requirement.routes if not is_companion else ():
        if UNKNOWN in index.url:
            draft.leave_out(requirement.text, "its index is unknown, and another's package must not take its place")
            return
        if is_other_index(index.url):
            pages = "find-links" if index.role is IndexRole.LINKS else "indexes"
            draft.add(pages, f"{name} {hide_secrets(index.url)}")
            if f"{name} {hide_secrets(index.url)}" not in draft.values.get(pages, ()):
                return
    versions = "" if "|" in requirement.versions else requirement.versions
    if requirement.opaque or versions != requirement.versions:
        draft.leave_out(requirement.text, "pip cannot spell these versions, so the name alone is kept")
    elif requirement.label and not is_companion:
        draft.leave_out(f"the label of {requirement.text}", "`lock` takes the build that fits torch")
    elif step.conda and requirement.build and not is_companion:
        draft.leave_out("the build strings of an export", "they hold for one day's channel; the versions are kept")
    marker = f"; {requirement.marker}" if requirement.marker and not step.conda else ""
    draft.add(key, f"{name}{requirement.extras}{versions}{marker}", requirement.text)
