"""One stage of a Dockerfile, as its RUN instructions change it."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

from resolver.findings import Finding, Place, error, note
from resolver.readers import installers
from resolver.readers.declared import (
    UNKNOWN,
    BaseImage,
    DeclaredChannel,
    DeclaredEnvironment,
    DeclaredFile,
    InstallStep,
)
from resolver.readers.docker_files import ImageFiles
from resolver.readers.pip_options import Word
from resolver.readers.shell import ShellCommand, Unsplittable, split_commands
from resolver.readers.shell_branches import Branches, Taken
from resolver.readers.shell_wrappers import strip_python_m, strip_wrappers

_CONDA = {"conda", "mamba", "micromamba"}
_TOOLKIT = re.compile(
    r"cuda-(toolkit|nvcc|compiler|minimal-build)|cudatoolkit-dev|cuda_[0-9].*\.run|^cuda([=-][0-9]|$)"
)
_TORCH = r"(py)?torch($|[=<>~@])"
_SETTINGS = re.compile(r"pip\.conf|uv\.toml|condarc")


#: What word processors and web pages put in place of the shell's own characters.
_TYPOGRAPHIC = {
    "\xa0": ("the shell does not part words at a no-break space", "Use a plain space."),
    "[\u2018\u2019\u201c\u201d\u201e]": ("the shell does not take curly quotes for quotes", "Use straight quotes."),
    "^[\u2013\u2014]": ("an option starts with a long dash", "Use two hyphens."),
}


def _find_typographic_characters(words: Sequence[Word]) -> Iterator[Finding]:
    for pattern, (message, hint) in _TYPOGRAPHIC.items():
        if word := next((word for word in words if re.search(pattern, word.text)), None):
            yield error("syntax", message, hint).at(*word.place)


class _Install(NamedTuple):
    step: InstallStep
    branches: Taken
    prefix: str


class DockerStage:
    def __init__(self, base: BaseImage, files: ImageFiles, platform: str | None) -> None:
        self.title = ""
        self.base, self.files, self.platform = base, files, platform
        #: ENV's values come before ARG's.
        self.env: dict[str, Word] = {}
        self.args: dict[str, Word] = {}
        self.findings: list[Finding] = []
        #: False once a file of settings may name indexes or channels.
        self.closed = True
        self._pip_config: dict[str, Word] = {}
        self._channels: list[DeclaredChannel] = []
        self._installs: list[_Install] = []
        self._prefix = "base"
        self._pythons: dict[str, str] = {}
        self._complete = True
        self._system: list[str] = []
        self._branches = Branches()

    def make_child(self) -> DockerStage:
        other = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict):
                setattr(other, name, copy(value))
        other.files, other._branches, other.findings = self.files.branch(), self._branches.copy(), []
        return other

    @property
    def values(self) -> dict[str, str]:
        return {name: word.text for name, word in {**self.args, **self.env}.items()}

    def note_side_effects(self, text: str) -> None:
        """Take note of what an instruction may set up behind this reader's back."""
        self.closed = self.closed and not _SETTINGS.search(text)
        if "SKIP_CUDA_BUILD" in text:
            self.base = self.base._replace(keeps_toolkit=False)

    def enter_environment(self, text: str) -> None:
        """Go on in an earlier conda environment, where a command, PATH or SHELL names it."""
        named = re.search(r"(?:/envs/|\bactivate\s+|\brun\b.*?(?:-n|--name)[\s\"',=]+)([\w.-]+)", text)
        if named and (named[1] == "base" or any(install.prefix == named[1] for install in self._installs)):
            self._prefix = named[1]

    def run(self, script: str, place: Place, heredoc: Sequence[Word] | None = None) -> None:
        folder, branches, values = self.files.folder, self._branches.open, self.values
        exported: dict[str, Word] = {}
        # Giving up is no alternative to the command that failed.
        script = re.sub(r"\|\|(?=[\s\x01]*(exit|false)\b)", ";", script)
        try:
            for command in split_commands(script, place, values):
                self._branches.follow(command)
                self.enter_environment(" ".join(word.text for word in command.words))
                words = strip_wrappers(list(command.words))
                own = {}
                while words and (match := re.match(r"([A-Za-z_]\w*)=(.*)|export$", words[0].text, re.DOTALL)):
                    own.update({match[1]: Word(match[2], words[0].place)} if match[1] else {})
                    words = strip_wrappers(words[1:])
                if words:
                    variables = ChainMap(own, exported, self.env, self.args, self._pip_config)
                    self._run_command(
                        words, command, installers.DockerStageState(self.files, variables, self._channels), heredoc
                    )
                else:
                    # Which branch ran is unknown, and so is the value that it set.
                    exported |= {
                        name: word._replace(text=UNKNOWN) if self._branches.open else word for name, word in own.items()
                    }
                    values |= {name: word.text for name, word in exported.items()}
        except Unsplittable:
            self._complete = False
        self.files.folder, self._branches.open = folder, branches

    def list_environments(self, default: bool) -> Iterator[DeclaredEnvironment]:
        """Yield an environment for each prefix, and for each way through the script."""
        for prefix in dict.fromkeys(["base", *(install.prefix for install in self._installs)]):
            installs = [install for install in self._installs if install.prefix == prefix]
            for way in range(self._branches.count_ways(install.branches for install in installs)):
                yield DeclaredEnvironment(
                    tuple(install.step for install in installs if self._branches.is_on(way, install.branches)),
                    self.title,
                    self._pythons.get(prefix, ""),
                    self.platform,
                    base=self.base._replace(keeps_packages=prefix == "base"),
                    complete=self._complete,
                    default=default,
                    system=tuple(self._system),
                )

    def _run_command(
        self,
        words: list[Word],
        command: ShellCommand,
        state: installers.DockerStageState,
        heredoc: Sequence[Word] | None,
    ) -> None:
        program = words[0].text.rpartition("/")[2]
        texts = [word.text for word in words]
        if re.match(r"pip|python|uv|conda|mamba|micromamba", program) and "install" in " ".join(texts):
            self.findings += _find_typographic_characters(words)
        if any(map(_TOOLKIT.search, texts)):
            self.base = self.base._replace(keeps_toolkit=False)
        if program in _CONDA or re.search(
            r"(?i)conda|pyenv|forge3|update-alternatives|(install|ln) .*\bpython3\.[0-9]|Python-3|\buv (python|venv)",
            " ".join(texts),
        ):
            self.base = self.base._replace(keeps_python=False)
        if (series := re.fullmatch(r"(?:python|pip)(3\.[0-9]+)", program)) and {"pip", "install"} & {*texts}:
            self._pythons[self._prefix] = f"=={series[1]}.*"
        if program.startswith("python") or UNKNOWN in program:
            words = strip_python_m(words)
            program = words[0].text.rpartition("/")[2]
        verbs = [word for word in words[1:] if not word.text.startswith("-")]
        rest = words[words.index(verbs[0]) + 1 :] if verbs else []
        verb = verbs[0].text if verbs else ""
        if program in ("venv", "virtualenv") or (program, verb) == ("uv", "venv"):
            if "--system-site-packages" not in texts:
                self._prefix = f"venv {words[0].place.line}"
            if series := re.search(r"(?:python[ =]?|-p )(3\.[0-9]{1,2})\b", " ".join(texts)):
                self._pythons[self._prefix] = f"=={series[1]}.*"
        elif re.fullmatch(r"pip[0-9.]*", program):
            self._run_pip(words[1:], command, state, uv=False)
        elif (program, verb) == ("uv", "pip"):
            self._run_pip(rest, command, state, uv=True)
        elif (program, verb) == ("uv", "sync"):
            self._add(installers.read_uv_sync([verbs[0], *rest], state), command)
        elif program in _CONDA:
            self._run_conda(program, verb, rest, command, state)
        elif program in ("sh", "bash") and re.fullmatch(r"-\w*c", texts[-2] if len(texts) > 2 else ""):
            self.run(texts[-1], words[-1].place)
        elif program in ("apt", "apt-get") and "install" in texts:
            self._system += [text for text in texts[texts.index("install") + 1 :] if re.match(r"[a-z0-9]", text)]
        elif program == "cd" and verbs:
            self.files.folder = self.files.make_absolute(verb)
        elif verb in ("install", "add") and (torch := [word for word in rest if re.match(_TORCH, word.text)]):
            message = f"`{program} {verb}` is not read, so its `{torch[0].text}` is not checked"
            self.findings.append(note("not-checked", message).at(*torch[0].place))
            self._complete = False
        else:
            self._touch_files(program, words, command, heredoc)

    def _run_pip(self, words: list[Word], command: ShellCommand, state: installers.DockerStageState, uv: bool) -> None:
        texts = [word.text for word in words]
        verb = next(
            (text for text in texts if text in ("install", "sync", "uninstall", "config", "wheel", "download")), ""
        )
        rest = words[texts.index(verb) + 1 :] if verb else []
        if verb == "sync":
            # `pip sync` takes bare files, where `pip install` wants `-r` before each.
            arguments, rest = rest, []
            for word in arguments:
                if word.text.endswith(".txt"):
                    rest.append(word._replace(text="-r"))
                rest.append(word)
        if verb in ("install", "sync") and rest:
            self._add(installers.read_pip_install(rest, state, uv), command)
        elif verb == "uninstall":
            self._add(installers.read_pip_uninstall(rest), command)
        elif verb == "config" and "set" in texts[:-2]:
            key = texts[-2].partition(".")[2].upper().replace("-", "_")
            self._pip_config[f"PIP_{key}"] = words[-1]

    def _run_conda(
        self, program: str, verb: str, words: list[Word], command: ShellCommand, state: installers.DockerStageState
    ) -> None:
        texts = [word.text for word in words]
        if verb == "env" and texts[:1] in (["create"], ["update"]):
            verb, words = texts[0], words[1:]
            if not any(text.startswith(("-f", "--file")) for text in texts):
                words += [Word(text, command.words[0].place) for text in ("-f", "environment.yml")]
        if verb in ("create", "install", "update") and words:
            declared = installers.read_conda_install(words, state)
            if (
                verb == "create"
                or declared.name == "base"
                or any(install.prefix == declared.name for install in self._installs)
            ):
                self._prefix = declared.name or "conda"
            self._add(declared, command)
        elif verb in ("remove", "uninstall"):
            self._add(
                installers.read_pip_uninstall(
                    [word._replace(text=word.text.replace("pytorch", "torch")) for word in words]
                ),
                command,
            )
        elif verb == "config" and "channels" in texts[:-1]:
            channel = DeclaredChannel(*words[texts.index("channels") + 1])
            self._channels.insert(len(self._channels) if {"--append", "append"} & {*texts} else 0, channel)

    def _add(self, declared: DeclaredFile, command: ShellCommand) -> None:
        self.findings += declared.findings
        branches = self._branches.open
        if command.after == "||" and self._installs:
            # The command before this one is tried first, so the two are alternatives.
            choice = self._branches.add_choice(2)
            tried = self._installs.pop()
            self._installs.append(tried._replace(branches=(*tried.branches, (choice, 0))))
            branches += ((choice, 1),)
        doubtful = (bool(self._branches.open) and command.expanded) or "||" in (command.after, command.before)
        for environment in declared.environments:
            self._complete = self._complete and environment.complete
            self._installs += [
                _Install(step._replace(doubtful=doubtful, closed=step.closed and self.closed), branches, self._prefix)
                for step in environment.steps
            ]

    def _touch_files(
        self, program: str, words: list[Word], command: ShellCommand, heredoc: Sequence[Word] | None
    ) -> None:
        if command.output:
            sign, path = command.output
            lines: Sequence[Word] | None = None
            if program == "printf" and words[1:2] and words[1].text == r"%s\n":
                lines = words[2:]
            elif program == "echo" and len(words) == 2 and "\\" not in words[1].text:
                lines = words[1:]
            elif program == "cat" and len(words) == 1:
                lines = heredoc
            self.files.write(path.text, None if self._branches.open else lines, append=sign == ">>")
        if program in ("sed", "perl", "awk", "mv", "cp", "patch", "tee") or program.startswith("python"):
            for word in words[1:]:
                self.files.write(word.text, None)
