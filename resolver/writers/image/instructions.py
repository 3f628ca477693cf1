"""How an image is built, in no builder's own syntax. Text from a spec or a lock passes through `quote_word`."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from resolver.findings import InvalidInput, error
from resolver.matrix.images import Reference

#: The environment.
PREFIX = "/opt/env"
#: The lists of the lock's files, and the probe.
FILES = "/opt/envresolve"
#: The lock's local paths, while they are installed.
SOURCES = f"{FILES}/sources"
#: Where the application is.
WORKSPACE = "/workspace"
#: The program that verifies the image.
VERIFY = "envresolve-verify"
#: The program that runs a command with conda's environment activated.
ACTIVATED = "/usr/local/bin/activated"
#: The stage that has a GPU toolkit.
DEVEL = "devel"


@dataclass(frozen=True)
class Run:
    """Shell commands, with what they need. Only `files` stay in the image."""

    commands: tuple[str, ...]
    comment: str = ""
    #: The text of each, by its path below FILES.
    files: Mapping[str, str] = field(default_factory=dict)
    #: Programs that images.yaml names under `tools`.
    tools: tuple[str, ...] = ()
    #: Any of `netrc`, `pip.conf` and `ssh`.
    secrets: tuple[str, ...] = ()
    #: Paths from the spec's folder, which are to be found below SOURCES.
    sources: tuple[str, ...] = ()
    #: A folder of the DEVEL stage.
    built: str | None = None


@dataclass(frozen=True)
class Variables:
    values: Mapping[str, str]
    #: A user's values stay text. In the project's own, `$NAME` is expanded.
    are_literal: bool = False
    comment: str = ""


Instruction = Run | Variables


@dataclass(frozen=True)
class Stage:
    image: Reference
    #: The user named the image, so it may have a user and an entry point of its own.
    is_named: bool
    instructions: tuple[Instruction, ...]
    comment: str = ""


def quote_word(text: str) -> str:
    """Quote text for the shell. A line break would end the instruction whatever the quotes, so it is refused."""
    if not text.isprintable():
        hint = "Restore the lock from version control, or lock again."
        raise InvalidInput(error("bad-lock", f"{text!r} cannot stand in the recipe of an image", hint))
    return shlex.quote(text)


def format_command(*words: str) -> str:
    return " ".join(map(quote_word, words))


def format_writing(path: str, text: str, append: bool = False) -> str:
    """Return the command that writes a file, with each of its lines on a line of the command."""
    lines = map(quote_word, text.removesuffix("\n").split("\n"))
    return " \\\n      ".join(["printf '%s\\n'", *lines, f"{'>>' if append else '>'} {quote_word(path)}"])
