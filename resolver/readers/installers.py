"""What a command line of pip, uv or conda installs."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from packaging.utils import canonicalize_name

from resolver.findings import BadValue, Finding, InvalidInput, note
from resolver.readers import conda_list, matchspec
from resolver.readers.declared import UNKNOWN, Channel, Declared, DeclaredEnvironment, Index, Role, Step, Wanted
from resolver.readers.docker_files import Files
from resolver.readers.pip_options import Word, split
from resolver.readers.requirements import PipRun
from resolver.readers.text import read_source

_PIP_VARIABLES = {"PIP_INDEX_URL": Role.MAIN, "PIP_EXTRA_INDEX_URL": Role.EXTRA, "PIP_FIND_LINKS": Role.LINKS}
_UV_VARIABLES = {
    "UV_INDEX_URL": Role.MAIN,
    "UV_DEFAULT_INDEX": Role.MAIN,
    "UV_INDEX": Role.EXTRA,
    "UV_EXTRA_INDEX_URL": Role.EXTRA,
    "UV_FIND_LINKS": Role.LINKS,
}
_CONDA_WITH_VALUE = {"-n", "--name", "-p", "--prefix", "-c", "--channel", "-f", "--file", "-r", "--root-prefix",
                     "--solver", "--clone", "--platform", "--subdir", "--channel-priority"}  # fmt: skip


class Setting(NamedTuple):
    """What earlier instructions have set up."""

    files: Files
    variables: Mapping[str, Word]
    channels: Sequence[Channel]


def pip_install(words: Sequence[Word], setting: Setting, uv: bool) -> Declared:
    run, variables = PipRun(), setting.variables
    for name, role in (_UV_VARIABLES if uv else _PIP_VARIABLES).items():
        if found := variables.get(name):
            run.indexes += [Index(re.sub(r"^[\w-]+=", "", url), role, found.place) for url in found.text.split()]
    for name, word in split(words):
        if name == "--index":
            word = word._replace(text=re.sub(r"^[\w-]+=", "", word.text))  # noqa: PLW2901
        if name:
            run.add_option(name, word, lambda path: setting.files.lines(path.text))
        elif word.text == UNKNOWN:
            # It may stand for packages, and for options too.
            run.indexes.append(Index(UNKNOWN, Role.EXTRA, word.place))
            run.complete = False
        elif word.text:
            run.wanted += run.parsed(word)
    # A command that does not split as expected is more likely this reader's fault than the file's.
    own = {word.place for word in words}
    findings = [
        note(each.code, each.message).at(each.file, each.line) if each.code == "not-followed" else each
        for each in run.findings
        if each.code != "syntax" or (each.file, each.line) not in own or re.match(r"`torch\w*[=\[]", each.message)
    ]
    options = run.options

    def uv_setting(option: str) -> str:
        found = variables.get("UV_" + option[2:].upper().replace("-", "_"))
        if not uv:
            return ""
        return options.get(option, found.text if found else "")

    step = run.step()._replace(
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
        routes = ((None, Index(url, Role.MAIN, words[0].place)),)
        step = step._replace(
            wanted=tuple(
                each._replace(routes=routes) if each.name.startswith("torch") else each for each in step.wanted
            )
        )
    if "--dry-run" in options:
        return Declared(())
    complete = run.complete and not any(not each.name for each in step.wanted)
    return Declared((DeclaredEnvironment((step,), complete=complete),), tuple(findings))


def pip_uninstall(words: Sequence[Word]) -> Declared:
    names = frozenset(canonicalize_name(word.text) for word in words if not word.text.startswith("-"))
    return Declared((DeclaredEnvironment((Step((), removes=names),)),))


def uv_sync(words: Sequence[Word], setting: Setting) -> Declared:
    options = list(split(words))
    found = setting.files.find("pyproject.toml")
    unsure = {"--all-extras", "--project", "--directory", "--package", "--no-sources", "--index", "--extra-index-url"}
    selected = [word.text for name, word in options if name in ("--extra", "--group")]
    if not isinstance(found, str) or unsure & {name for name, _ in options} or UNKNOWN in "".join(selected):
        return _not_followed(Word("pyproject.toml", words[0].place))
    from resolver.readers import pyproject

    try:
        return pyproject.read(found, read_source(found), selected)
    except InvalidInput as failure:
        return Declared((), failure.findings)


def conda_install(words: Sequence[Word], setting: Setting) -> Declared:
    """The result's name is that of the environment which the command names."""
    wanted, channels, parts = [], [], list[Declared]()
    name, rest = None, iter(words)
    for word in rest:
        flag, given, text = word.text.partition("=")
        if not word.text.startswith("-"):
            try:
                wanted.append(matchspec.parse(word.text, word.place))
            except BadValue:
                known = re.match(r"[\w.-]*", word.text)
                wanted.append(Wanted(known[0] if known else "", *word, opaque=True))
        elif flag in _CONDA_WITH_VALUE:
            value = Word(text, word.place) if given else next(rest, Word("", word.place))
            if flag in ("-c", "--channel"):
                channels.append(Channel(value.text, value.place))
            elif flag in ("-f", "--file"):
                parts.append(_conda_file(value, setting.files))
            elif flag in ("-n", "--name", "-p", "--prefix"):
                name = value.text.rpartition("/")[2]
    flags = {word.text for word in words}
    if "--override-channels" in flags:
        channels.append(Channel("nodefaults", words[0].place))
    else:
        channels += setting.channels
    step = Step(tuple(wanted), conda=True, channels=tuple(channels), no_deps="--no-deps" in flags)
    environments = [each for part in parts for each in part.environments[:1]]
    steps = [each._replace(channels=each.channels + step.channels) for one in environments for each in one.steps]
    return Declared(
        (DeclaredEnvironment((*steps, step), complete=all(each.complete for each in environments)),),
        tuple(finding for part in parts for finding in part.findings),
        name or next((part.name for part in parts), None),
    )


def _conda_file(path: Word, files: Files) -> Declared:
    lines = files.lines(path.text)
    if not lines:
        return _not_followed(path)
    if not path.text.endswith((".yml", ".yaml")):
        return conda_list.read_lines(lines)
    from resolver.readers import conda_env

    try:
        file, line = lines[0].place
        return conda_env.read(file, "\n" * (line - 1) + "\n".join(each.text for each in lines))
    except InvalidInput as failure:
        return Declared((), failure.findings)


def _not_followed(path: Word) -> Declared:
    message = f"the source of `{path.text.replace(UNKNOWN, '...')}` is not plain, so this file is not fully checked"
    findings: tuple[Finding, ...] = (note("not-followed", message).at(*path.place),)
    return Declared((DeclaredEnvironment((), complete=False),), findings)
