"""Finding the lock's Python on this machine, and making a venv of it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from resolver.findings import Outage, Refusal, error
from resolver.folders import expand_home, list_matching
from resolver.machine.prefix import Prefix
from resolver.target import Target
from resolver.versions import Python

_SECONDS = 60
_QUESTION = """
import json, platform, sys, sysconfig
print(json.dumps([sys.version_info[:3], bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    sys.implementation.name, platform.machine(), sys.executable, sys.prefix, sys.base_prefix]))
"""


@dataclass(frozen=True)
class Interpreter:
    executable: Path
    python: Python
    implementation: str
    machine: str
    prefix: Path
    #: The installation that it comes from.
    base: Path

    def serves(self, target: Target) -> bool:
        """Return whether this Python serves the target. A later patch does, as it does for pylock.toml."""
        wanted = target.interpreter
        return (
            (self.implementation, self.machine) == ("cpython", target.platform.markers["platform_machine"])
            and self.python.series == wanted.series
            and (self.python.micro or 0) >= (wanted.micro or 0)
        )

    def __str__(self) -> str:
        return f"{'Python' if self.implementation == 'cpython' else self.implementation} {self.python} ({self.machine})"


def query_interpreter(program: str) -> Interpreter | None:
    """Return the program's version, or None if it does not answer as a Python 3."""
    command = [program, "-I", "-c", _QUESTION]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS, check=True)
        answer = json.loads(done.stdout.splitlines()[-1])
        (major, minor, micro), no_gil, name, machine, executable, prefix, base = answer
    except (OSError, subprocess.SubprocessError, ValueError, IndexError, TypeError):
        return None
    python = Python(major, minor, micro, no_gil)
    return Interpreter(Path(executable), python, name, machine, Path(prefix), Path(base).resolve())


def find_interpreter(target: Target, named: str | None, prefix: Prefix) -> Interpreter:
    """Return the first Python that serves, or the very patch if the lock names one.

    One inside `prefix` may go, and never counts.
    """
    wanted, inside = target.interpreter, prefix.path.resolve()
    seen: list[Interpreter] = []
    for found in filter(None, map(query_interpreter, [named] if named else dict.fromkeys(_list_candidates(wanted)))):
        if found.prefix.resolve() == inside:
            found = query_interpreter(str(found.executable.resolve())) or found  # noqa: PLW2901
        if found.prefix.resolve() != inside:
            seen.append(found)
            if found.serves(target) and wanted.micro in (None, found.python.micro):
                return found
    if later := next((each for each in seen if each.serves(target)), None):
        return later
    cause = "none was found"
    if named:
        cause = f"{named} is {seen[0]}" if seen else f"{named} is not a Python to make a venv from"
    hint = (
        f"Install it, with `uv python install {wanted}`, `pyenv install {wanted}` or your system's packages, "
        "or name it with `--python`. Or set `python` to one that you have, and lock again."
    )
    raise Refusal(error("no-python", f"the lock needs Python {wanted}, and {cause}", hint))


def _list_candidates(wanted: Python) -> Iterator[str]:
    if sys.version_info[:2] == (wanted.major, wanted.minor):
        yield sys.executable
    for name in (f"python{wanted.series}", "python3", "python"):
        yield from filter(None, (shutil.which(name, path=folder) for folder in os.get_exec_path() if folder))
    home, number = expand_home("~"), f"{wanted.major}.{wanted.minor}"
    uv = [home / ".local/share/uv/python", user_data_path("uv", appauthor=False, roaming=True) / "python"]
    places = [
        *((Path(os.environ.get("UV_PYTHON_INSTALL_DIR") or usual), f"cpython-{number}.*") for usual in uv),
        (Path(os.environ.get("PYENV_ROOT") or home / ".pyenv"), f"versions/{number}.*"),
        (user_data_path(), f"Programs/Python/Python{wanted.major}{wanted.minor}*"),
    ]
    for place, pattern in places:
        for folder in list_matching(place, pattern):
            if program := Prefix(folder).executable:
                yield str(program)


def make_venv(base: Interpreter, prefix: Prefix) -> None:
    # A venv made through a link to a standalone Python does not find the standard library.
    # Nor does `venv` take a link for its folder.
    place = prefix.path.resolve() if prefix.path.is_symlink() else prefix.path.absolute()
    command = [str(base.executable.resolve()), "-I", "-m", "venv", "--without-pip", str(place)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        cause = " ".join((done.stderr + done.stdout).split())
        raise Outage(error("install-failed", f"{base.executable} could not make a venv: {cause}").at(str(prefix.path)))
