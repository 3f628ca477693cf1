"""Command lines for people to paste: for PowerShell on Windows, and for a POSIX shell elsewhere."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from enum import Enum, auto

from resolver.target import Platform

# PowerShell takes the curly quotes for straight ones too.
_SINGLE_QUOTE = "['\u2018-\u201b]"


class Shell(Enum):
    POSIX = auto()
    #: Windows PowerShell 5.1 too, which has no `&&`.
    POWERSHELL = auto()

    @classmethod
    def of_platform(cls, platform: Platform) -> Shell:
        return cls.POWERSHELL if platform is Platform.WINDOWS else cls.POSIX

    @classmethod
    def of_host(cls) -> Shell:
        return cls.POWERSHELL if os.name == "nt" else cls.POSIX

    def quote(self, word: object) -> str:
        text = str(word)
        if self is Shell.POSIX:
            return shlex.quote(text)
        return text if re.fullmatch(r"[\w./\\-][\w./\\:=+-]*", text) else _quote_for_powershell(text)

    def format_command(self, *words: object) -> str:
        return " ".join(map(self.quote, words))

    def format_cd(self, folder: object) -> str:
        if self is Shell.POSIX:
            return f"cd {self.quote(folder)}"
        return f"cd -ErrorAction Stop -LiteralPath {self.quote(folder)}"

    def add_variables(self, variables: Mapping[str, str], command: str) -> str:
        """Return a line that runs the command with variables that no later command sees."""
        if self is Shell.POSIX:
            return " ".join([*(f"{name}={shlex.quote(value)}" for name, value in variables.items()), command])
        before = [f"$env:{name}={_quote_for_powershell(value)}" for name, value in variables.items()]
        return "; ".join([*before, command, *(f"$env:{name}=$null" for name in variables)])

    def chain(self, commands: Sequence[str]) -> str:
        """Return one line that runs the commands, and stops at the first that fails."""
        if self is Shell.POSIX or len(commands) < 2:
            return " && ".join(commands)
        first, rest = commands[0], self.chain(commands[1:])
        # `cd` stops the line by itself, and sets no exit code.
        return f"{first}; {rest}" if first.startswith("cd ") else f"{first}; if (-not $LASTEXITCODE) {{ {rest} }}"


def _quote_for_powershell(text: str) -> str:
    return "'" + re.sub(_SINGLE_QUOTE, r"\g<0>\g<0>", text) + "'"
