"""An installed environment, as the file that would list it. Nothing in it is run."""

from __future__ import annotations

from pathlib import Path

from resolver.findings import InvalidInput, Place, error
from resolver.machine.prefix import Distribution, Prefix, PrefixKind
from resolver.readers import matchspec
from resolver.readers.declared import (
    DeclaredChannel,
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredRequirement,
    InstallStep,
)
from resolver.readers.locked_packages import describe_link, describe_release
from resolver.spec.source_tables import add_subdirectory, spell_git


def read_prefix(folder: str) -> DeclaredFile:
    """Return what a virtual or conda environment holds, or raise InvalidInput."""
    prefix, place = Prefix(Path(folder)), Place(folder, 1)
    if prefix.kind not in (PrefixKind.VENV, PrefixKind.CONDA):
        hint = "Name one of its files, or the folder that has pyvenv.cfg or conda-meta."
        raise InvalidInput(error("wrong-format", "is a folder, and no virtual or conda environment", hint).at(folder))
    packages = prefix.list_conda_packages()
    conda = []
    for package in packages:
        file = f"{package.name}-{package.version}-{package.build}.conda"
        if line := matchspec.parse_file_address(f"{package.channel}/{file}" if package.channel else file, place):
            conda.append(line._replace(text=f"{package.name}={package.version}"))
    names = dict.fromkeys(line.channel for line in conda if line.channel)
    of_conda = {(prefix.path / path).resolve().parent for each in packages for path in each.files if "-info/" in path}
    pip = [
        _describe(each, place)
        for each in prefix.list_distributions()
        if each.installer != "conda" and each.path not in of_conda and each.name != "pip"
    ]
    steps = (
        InstallStep(
            tuple(conda), conda=True, channels=tuple(DeclaredChannel(name, place) for name in names), solved=True
        ),
        InstallStep(tuple(pip), solved=True, no_deps=True),
    )
    python = prefix.python
    return DeclaredFile((DeclaredEnvironment(steps, python=f"=={python.major}.{python.minor}.*" if python else ""),))


def _describe(distribution: Distribution, place: Place) -> DeclaredRequirement:
    name, origin = distribution.name, distribution.origin or {}
    url, subdirectory = str(origin.get("url", "")), str(origin.get("subdirectory", ""))
    if isinstance(repository := origin.get("vcs_info"), dict):
        commit = str(repository.get("commit_id", ""))
        is_git = repository.get("vcs") == "git"
        return describe_link(
            name, spell_git(url, commit, subdirectory) if is_git else f"{repository.get('vcs')}+{url}", place
        )
    if isinstance(folder := origin.get("dir_info"), dict):
        return describe_link(name, url, place, bool(folder.get("editable")))
    if url:
        return describe_link(name, add_subdirectory(url, subdirectory), place)
    return describe_release(name, distribution.version, place, "", ())
