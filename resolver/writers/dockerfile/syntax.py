"""Writing instructions. Whatever comes from a spec or lock passes through `quote_word`, and so stays text."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence

from resolver.findings import InvalidInput, error

# A RUN is one argument of the shell, and Linux allows an argument 128 KiB.
_BUDGET = 100_000
_BREAK = " \\\n      "


def quote_word(text: str) -> str:
    """Quote text for the shell. A line break would end the instruction whatever the quotes, so it is refused."""
    if not text.isprintable():
        hint = "Restore the lock from version control, or lock again."
        raise InvalidInput(error("bad-lock", f"{text!r} cannot stand in a Dockerfile", hint))
    return shlex.quote(text)


def format_command(*words: str) -> str:
    return " ".join(map(quote_word, words))


def format_run(*commands: str, mounts: Sequence[str] = ()) -> str:
    return "RUN " + " \\\n    ".join([*(f"--mount={mount}" for mount in mounts), " \\\n && ".join(commands)])


def format_run_with_file(path: str, lines: Iterable[str], *commands: str, mounts: Sequence[str] = ()) -> str:
    """Write the lines to `path`, then run the commands. Heredocs would shut out older builders."""
    batches: list[list[str]] = [[]]
    size = 0
    for line in map(quote_word, lines):
        size += len(line) + len(_BREAK)
        if size > _BUDGET:
            batches.append([])
            size = len(line)
        batches[-1].append(line)
    *early, last = (
        _BREAK.join(["printf '%s\\n'", *batch, f"{'>>' if number else '>'} {quote_word(path)}"])
        for number, batch in enumerate(batches)
    )
    return "\n".join([*map(format_run, early), format_run(last, *commands, mounts=mounts)])


def format_env(values: Mapping[str, str]) -> str:
    """Return an ENV instruction, for the project's own values only: the builder expands `$NAME` in them."""
    return "ENV " + " \\\n    ".join(f'{name}="{value}"' for name, value in values.items())


def format_literal_env(values: Mapping[str, str]) -> str:
    """Return an ENV instruction whose values stay text."""
    return format_env({name: re.sub(r'[\\"$]', r"\\\g<0>", value) for name, value in values.items()})
