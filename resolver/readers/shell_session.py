"""What a series of shell commands installs, and into which environments."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from copy import copy
from functools import lru_cache
from typing import NamedTuple, Self

from resolver.findings import Finding, Place, error, note
from resolver.readers import installers
from resolver.readers.declared import UNKNOWN, DeclaredChannel, DeclaredEnvironment, DeclaredFile, InstallStep
from resolver.readers.docker_files import ImageFiles
from resolver.readers.pip_options import Word
from resolver.readers.shell import Script
from resolver.readers.shell_walk import ShellCommand, ShellWalk
from resolver.readers.shell_wrappers import strip_python_m, strip_wrappers
from resolver.readers.ways import Way

CONDA = {"conda", "mamba", "micromamba"}
_TORCH = r"(py)?torch($|[=<>~@])"
_NAMED_ENVIRONMENT = re.compile(
    r"""(?:/envs/|\bactivate\s+|\brun\b.*?(?:-n|--name)[\s"',=]+)([\w.-]+)|([\w.-]+)/bin/(?:activate|pip|python)"""
)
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


@lru_cache
def _parse_argument(word: Word) -> Script:
    return Script([word])


class Install(NamedTuple):
    step: InstallStep
    prefix: str


class ShellSession:
    def __init__(self, files: ImageFiles, way: Way) -> None:
        self.files, self.way = files, way
        self.findings: list[Finding] = []
        self.installs: list[Install] = []
        #: The environment that commands install into, and the Python of each.
        self.prefix = "base"
        self.pythons: dict[str, str] = {}
        #: The prefixes that the commands have made, with the name of each.
        self.made: dict[str, str] = {}
        self.complete = True
        #: False once a file of settings may name indexes or channels.
        self._closed = True
        self._pip_config: dict[str, Word] = {}
        self._channels: list[DeclaredChannel] = []
        self._system: list[str] = []

    def make_child(self) -> Self:
        other = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict):
                setattr(other, name, copy(value))
        other.files, other.findings = self.files.branch(), []
        return other

    def note_side_effects(self, text: str) -> None:
        """Take note of what a command may set up behind this reader's back."""
        self._closed = self._closed and not _SETTINGS.search(text)

    def enter_environment(self, text: str) -> None:
        """Go on in an environment that was made earlier, where a command, PATH or SHELL names it."""
        for match in _NAMED_ENVIRONMENT.finditer(text):
            self._enter(match[1] or match[2])

    def _enter(self, name: str | None) -> None:
        made = (prefix for prefix in reversed(self.made) if self.made[prefix] == name)
        self.prefix = "base" if name == "base" else next(made, self.prefix)

    def _make_environment(self, name: str, place: Place) -> None:
        self.prefix = f"{name} of line {place.line}"
        self.made[self.prefix] = name

    def run(self, script: Script, variables: MutableMapping[str, Word], heredoc: Sequence[Word] | None = None) -> None:
        """Follow a script. `heredoc` is its input."""
        walk = ShellWalk(script, self.way, variables, lambda command: self._unwrap(command, variables, heredoc))
        walk.walk()
        self.complete = self.complete and not script.root.has_error
        for text, place in walk.unparsed:
            if re.search(r"install\b.*torch", text):
                message = "the shell commands from here on cannot all be parsed, so they are not fully checked"
                self.findings.append(note("not-checked", message).at(*place))

    def list_environments(self) -> Iterator[DeclaredEnvironment]:
        """Yield an environment for each prefix."""
        for prefix in dict.fromkeys(["base", *(install.prefix for install in self.installs)]):
            yield DeclaredEnvironment(
                tuple(install.step for install in self.installs if install.prefix == prefix),
                python=self.pythons.get(prefix, ""),
                complete=self.complete,
                system=tuple(self._system),
                prefix=prefix,
            )

    def _unwrap(self, command: ShellCommand, variables: Mapping[str, Word], heredoc: Sequence[Word] | None) -> None:
        text = " ".join(word.text for word in command.words)
        self.note_side_effects(f"{text} {command.output}")
        self.enter_environment(text)
        words, own = strip_wrappers(list(command.words)), {}
        while words and (match := re.match(r"([A-Za-z_]\w*)=(.*)", words[0].text, re.DOTALL)):
            own[match[1]] = Word(match[2], words[0].place)
            words = strip_wrappers(words[1:])
        if words:
            state = installers.ShellState(self.files, ChainMap(own, dict(variables), self._pip_config), self._channels)
            self._run_command(words, command._replace(heredoc=command.heredoc or heredoc), state)

    def _run_command(self, words: list[Word], command: ShellCommand, state: installers.ShellState) -> None:
        program = words[0].text.rpartition("/")[2]
        texts = [word.text for word in words]
        if re.match(r"pip|python|uv|conda|mamba|micromamba", program) and "install" in " ".join(texts):
            self.findings += _find_typographic_characters(words)
        if (series := re.fullmatch(r"(?:python|pip)(3\.[0-9]+)", program)) and {"pip", "install"} & {*texts}:
            self.pythons[self.prefix] = f"=={series[1]}.*"
        if program.startswith("python") or UNKNOWN in program:
            words = strip_python_m(words)
            program = words[0].text.rpartition("/")[2]
        verbs = [word for word in words[1:] if not word.text.startswith("-")]
        rest = words[words.index(verbs[0]) + 1 :] if verbs else []
        verb = verbs[0].text if verbs else ""
        if program in ("venv", "virtualenv") or (program, verb) == ("uv", "venv"):
            if "--system-site-packages" not in texts:
                folders = [
                    word.text
                    for word in (rest if program == "uv" else verbs)
                    if not re.match(r"-|(python)?3", word.text)
                ]
                self._make_environment([".venv", *folders][-1].rstrip("/").rpartition("/")[2], words[0].place)
            if series := re.search(r"(?:python[ =]?|-p )(3\.[0-9]{1,2})\b", " ".join(texts)):
                self.pythons[self.prefix] = f"=={series[1]}.*"
        elif re.fullmatch(r"pip[0-9.]*", program):
            self._run_pip(words[1:], command, state, uv=False)
        elif (program, verb) == ("uv", "pip"):
            self._run_pip(rest, command, state, uv=True)
        elif (program, verb) == ("uv", "sync"):
            self._add(installers.read_uv_sync([verbs[0], *rest], state), command)
        elif program in CONDA:
            self._run_conda(program, verb, rest, command, state)
        elif program in ("sh", "bash") and re.fullmatch(r"-\w*c", texts[-2] if len(texts) > 2 else ""):
            folder = self.files.folder
            self.run(_parse_argument(words[-1]), dict(state.variables))
            self.files.folder = folder
        elif program in ("apt", "apt-get") and "install" in texts:
            self._system += [text for text in texts[texts.index("install") + 1 :] if re.match(r"[a-z0-9]", text)]
        elif program == "cd" and verbs:
            self.files.folder = self.files.make_absolute(verb)
        elif verb in ("install", "add") and (torch := [word for word in rest if re.match(_TORCH, word.text)]):
            message = f"`{program} {verb}` is not read, so its `{torch[0].text}` is not checked"
            self.findings.append(note("not-checked", message).at(*torch[0].place))
            self.complete = False
        else:
            self._touch_files(program, words, command)

    def _run_pip(self, words: list[Word], command: ShellCommand, state: installers.ShellState, uv: bool) -> None:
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
        self, program: str, verb: str, words: list[Word], command: ShellCommand, state: installers.ShellState
    ) -> None:
        texts = [word.text for word in words]
        if verb == "env" and texts[:1] in (["create"], ["update"]):
            verb, words = texts[0], words[1:]
            if not any(text.startswith(("-f", "--file")) for text in texts):
                words += [Word(text, command.words[0].place) for text in ("-f", "environment.yml")]
        if verb in ("create", "install", "update") and words:
            declared = installers.read_conda_install(words, state)
            if verb == "create":
                self._make_environment(declared.name or "conda", command.words[0].place)
            else:
                self._enter(declared.name)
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
        for environment in declared.environments:
            self.complete = self.complete and environment.complete
            self.installs += [Install(self._adjust(step, command), self.prefix) for step in environment.steps]

    def _adjust(self, step: InstallStep, command: ShellCommand) -> InstallStep:
        return step._replace(closed=step.closed and self._closed)

    def _touch_files(self, program: str, words: list[Word], command: ShellCommand) -> None:
        if command.output:
            sign, path = command.output
            lines: Sequence[Word] | None = None
            if program == "printf" and words[1:2] and words[1].text == r"%s\n":
                lines = words[2:]
            elif program == "echo" and len(words) == 2 and "\\" not in words[1].text:
                lines = words[1:]
            elif program == "cat" and len(words) == 1:
                lines = command.heredoc
            self.files.write(path.text, None if command.is_conditional else lines, append=sign == ">>")
        if program in ("sed", "perl", "awk", "mv", "cp", "patch", "tee") or program.startswith("python"):
            for word in words[1:]:
                self.files.write(word.text, None)
