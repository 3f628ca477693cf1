"""The command that really runs, behind `env`, `sudo`, `conda run` and `python -m`."""

from __future__ import annotations

import re
from itertools import dropwhile

from resolver.readers.pip_options import Word

_WRAPPERS = {"env", "time", "exec", "command", "call", "nohup"}
#: These run the rest of their line, after arguments of their own.
_RUNNERS = r"(sudo|gosu|timeout|retry|nice|srun|(conda|mamba|micromamba|poetry|pdm|pipenv|pixi|uv) run) "
_STARTS = r"(.*/)?((pip|python)[0-9.]*|uv|conda|mamba|micromamba|apt(-get)?|(ba)?sh)|[A-Z_]+=.*"


def strip_wrappers(words: list[Word]) -> list[Word]:
    words = list(dropwhile(lambda word: word.text in _WRAPPERS or word.text.startswith("-"), words))
    if len(words) > 2 and re.match(_RUNNERS, f"{words[0].text.rpartition('/')[2]} {words[1].text} "):
        texts = [word.text for word in words]
        starts = (at for at in range(1, len(texts)) if re.fullmatch(_STARTS, texts[at]) and texts[at - 1] != "install")
        return words[next(starts, 1) :]
    return words


def strip_python_m(words: list[Word]) -> list[Word]:
    """Return the module of `python -m` with its arguments, and any other command as it is."""
    for at, word in enumerate(words[1:3], 1):
        if word.text.startswith("-m"):
            if word.text == "-m":
                return words[at + 1 :] or words
            return [word._replace(text=word.text.removeprefix("-m")), *words[at + 1 :]]
    return words
