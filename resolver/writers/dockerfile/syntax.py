"""Writing instructions. Whatever comes from a spec or lock passes through `word`, and so stays text."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping, Sequence

from resolver.findings import InvalidInput, error

# A RUN is one argument of the shell, and Linux allows an argument 128 KiB.
_BUDGET = 100_000
_BREAK = " \\\n      "


def word(text: str) -> str:
    """Quoted for the shell. A line break would end the instruction whatever the quotes, so it is refused."""
    if not text.isprintable():
        hint = "Restore the lock from version control, or lock again."
        raise InvalidInput(error("bad-lock", f"{text!r} cannot stand in a Dockerfile", hint))
    return shlex.quote(text)


def command(*words: str) -> str:
    return " ".join(map(word, words))


def run(*commands: str, mounts: Sequence[str] = ()) -> str:
    return "RUN " + " \\\n    ".join([*(f"--mount={mount}" for mount in mounts), " \\\n && ".join(commands)])


def run_with_file(path: str, lines: Iterable[str], *commands: str, mounts: Sequence[str] = ()) -> str:
    """Write the lines to `path`, then run the commands. Heredocs would shut out older builders."""
    batches: list[list[str]] = [[]]
    size = 0
    for line in map(word, lines):
        size += len(line) + len(_BREAK)
        if size > _BUDGET:
            batches.append([])
            size = len(line)
        batches[-1].append(line)
    *early, last = (
        _BREAK.join(["printf '%s\\n'", *batch, f"{'>>' if number else '>'} {word(path)}"])
        for number, batch in enumerate(batches)
    )
    return "\n".join([*map(run, early), run(last, *commands, mounts=mounts)])


def env(values: Mapping[str, str]) -> str:
    """For the project's own values: the builder expands `$NAME` in them."""
    return "ENV " + " \\\n    ".join(f'{name}="{value}"' for name, value in values.items())
