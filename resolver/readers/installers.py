"""What a command line of pip, uv or conda installs."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from packaging.utils import canonicalize_name

from resolver.findings import BadValue, Finding, InvalidInput, note
from resolver.readers import conda_list, matchspec
from resolver.readers.declared import (
    UNKNOWN,
    DeclaredChannel,
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredIndex,
    DeclaredRequirement,
    IndexRole,
    InstallStep,
)
from resolver.readers.docker_files import ImageFiles
from resolver.readers.locked_versions import narrow_to_lock
from resolver.readers.pip_options import Word, split_options
from resolver.readers.requirements import PipRun
from resolver.readers.text import read_source

_PIP_VARIABLES = {
    "PIP_INDEX_URL": IndexRole.MAIN,
    "PIP_EXTRA_INDEX_URL": IndexRole.EXTRA,
    "PIP_FIND_LINKS": IndexRole.LINKS,
}
_UV_VARIABLES = {
    "UV_INDEX_URL": IndexRole.MAIN,
    "UV_DEFAULT_INDEX": IndexRole.MAIN,
    "UV_INDEX": IndexRole.EXTRA,
    "UV_EXTRA_INDEX_URL": IndexRole.EXTRA,
    "UV_FIND_LINKS": IndexRole.LINKS,
}
_CONDA_WITH_VALUE = {"-n", "--name", "-p", "--prefix", "-c", "--channel", "-f", "--file", "-r", "--root-prefix",
                     "--solver", "--clone", "--platform", "--subdir", "--channel-priority"}  # fmt: skip


class ShellState(NamedTuple):
    """What earlier commands have set up."""

    files: ImageFiles
    variables: Mapping[str, Word]
    channels: Sequence[DeclaredChannel]


def read_pip_install(words: Sequence[Word], state: ShellState, uv: bool) -> DeclaredFile:
    run, variables = PipRun(), state.variables
    for name, role in (_UV_VARIABLES if uv else _PIP_VARIABLES).items():
        if found := variables.get(name):
            run.indexes += [
                DeclaredIndex(re.sub(r"^[\w-]+=", "", url), role, found.place) for url in found.text.split()
            ]
    for name, word in split_options(words):
        if name == "--index":
            word = word._replace(text=re.sub(r"^[\w-]+=", "", word.text))  # noqa: PLW2901
        if name:
            run.add_option(name, word, lambda path: state.files.read_lines(path.text))
        elif word.text == UNKNOWN:
            # It may stand for packages, and for options too.
            run.indexes.append(DeclaredIndex(UNKNOWN, IndexRole.EXTRA, word.place))
            run.complete = False
        elif word.text:
            run.requirements += run.parse(word)
    # A command that does not split as expected is more likely this reader's fault than the file's.
    own = {word.place for word in words}
    findings = [
        note(finding.code, finding.message).at(finding.file, finding.line)
        if finding.code == "not-followed"
        else finding
        for finding in run.findings
        if finding.code != "syntax"
        or (finding.file, finding.line) not in own
        or re.match(r"`torch\w*(=+[^=`]|\[)", finding.message)
    ]
    options = run.options

    def uv_setting(option: str) -> str:
        found = variables.get("UV_" + option[2:].upper().replace("-", "_"))
        if not uv:
            return ""
        return options.get(option, found.text if found else "")

    step = run.make_step()._replace(
        first_index=uv and not uv_setting("--index-strategy").startswith("unsafe"),
        closed=True,
        compiles="--no-build-isolation" in options or bool({"FORCE_CUDA", "TORCH_CUDA_ARCH_LIST"} & {*variables}),
        upgrade=bool({"--upgrade", "--force-reinstall", "--reinstall"} & {*options}),
        overridden=frozenset({"*"} if {"--override", "--overrides"} & {*options} else ()),
    )
    if backend := uv_setting("--torch-backend"):
        url = (
            f"https://download.pytorch.org/whl/{backend}"
            if re.fullmatch(r"cpu|xpu|cu\d+|rocm[\d.]+", backend)
            else UNKNOWN
        )
        routes = ((None, DeclaredIndex(url, IndexRole.MAIN, words[0].place)),)
        step = step._replace(
            requirements=tuple(
                requirement._replace(routes=routes) if requirement.name.startswith("torch") else requirement
                for requirement in step.requirements
            )
        )
    if "--dry-run" in options:
        return DeclaredFile(())
    complete = run.complete and not any(not requirement.name for requirement in step.requirements)
    return DeclaredFile((DeclaredEnvironment((step,), complete=complete),), tuple(findings))


def read_pip_uninstall(words: Sequence[Word]) -> DeclaredFile:
    names = frozenset(canonicalize_name(word.text) for word in words if not word.text.startswith("-"))
    return DeclaredFile((DeclaredEnvironment((InstallStep((), removes=names),)),))


def read_uv_sync(words: Sequence[Word], state: ShellState) -> DeclaredFile:
    options = list(split_options(words))
    found = state.files.find("pyproject.toml")
    unsure = {"--all-extras", "--project", "--directory", "--package", "--no-sources", "--index", "--extra-index-url"}
    selected = [word.text for name, word in options if name in ("--extra", "--group")]
    if not isinstance(found, str) or unsure & {name for name, _ in options} or UNKNOWN in "".join(selected):
        return _report_not_followed(Word("pyproject.toml", words[0].place))
    from resolver.readers import pyproject

    try:
        declared = pyproject.read(found, read_source(found), selected)
        return narrow_to_lock(found, declared) if state.files.find("uv.lock") else declared
    except InvalidInput as failure:
        return DeclaredFile((), failure.findings)


def read_conda_install(words: Sequence[Word], state: ShellState) -> DeclaredFile:
    """Return what the command installs. The result's name is that of the environment which the command names."""
    requirements, channels, parts = [], [], list[DeclaredFile]()
    name, rest = None, iter(words)
    for word in rest:
        flag, given, text = word.text.partition("=")
        if not word.text.startswith("-"):
            try:
                requirements.append(matchspec.parse(word.text, word.place))
            except BadValue:
                known = re.match(r"[\w.-]*", word.text)
                requirements.append(DeclaredRequirement(known[0] if known else "", *word, opaque=True))
        elif flag in _CONDA_WITH_VALUE:
            value = Word(text, word.place) if given else next(rest, Word("", word.place))
            if flag in ("-c", "--channel"):
                channels.append(DeclaredChannel(value.text, value.place))
            elif flag in ("-f", "--file"):
                parts.append(_read_conda_file(value, state.files))
            elif flag in ("-n", "--name", "-p", "--prefix"):
                name = value.text.rpartition("/")[2]
    flags = {word.text for word in words}
    if "--override-channels" in flags:
        channels.append(DeclaredChannel("nodefaults", words[0].place))
    else:
        channels += state.channels
    step = InstallStep(tuple(requirements), conda=True, channels=tuple(channels), no_deps="--no-deps" in flags)
    environments = [environment for part in parts for environment in part.environments[:1]]
    steps = [
        each._replace(channels=each.channels + step.channels)
        for environment in environments
        for each in environment.steps
    ]
    return DeclaredFile(
        (DeclaredEnvironment((*steps, step), complete=all(environment.complete for environment in environments)),),
        tuple(finding for part in parts for finding in part.findings),
        name or next((part.name for part in parts), None),
    )


def _read_conda_file(path: Word, files: ImageFiles) -> DeclaredFile:
    lines = files.read_lines(path.text)
    if not lines:
        return _report_not_followed(path)
    if not path.text.endswith((".yml", ".yaml")):
        return conda_list.read_lines(lines)
    from resolver.readers import conda_env

    try:
        file, line = lines[0].place
        return conda_env.read(file, "\n" * (line - 1) + "\n".join(word.text for word in lines))
    except InvalidInput as failure:
        return DeclaredFile((), failure.findings)


def _report_not_followed(path: Word) -> DeclaredFile:
    message = f"the source of `{path.text.replace(UNKNOWN, '...')}` is not plain, so this file is not fully checked"
    findings: tuple[Finding, ...] = (note("not-followed", message).at(*path.place),)
    return DeclaredFile((DeclaredEnvironment((), complete=False),), findings)
