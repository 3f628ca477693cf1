"""`run`: a program in an environment, with the variables that activating it would set."""

from __future__ import annotations

import os
import shutil
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NoReturn

from resolver.findings import InvalidInput, error
from resolver.lock import Lock
from resolver.machine.prefix import Prefix

# conda's packages keep their programs and DLLs in all of these.
_WINDOWS_FOLDERS = ("Scripts", "", "Library/bin", "Library/usr/bin", "Library/mingw-w64/bin")
_PASSED_ON = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
_ACTIVATE = 'for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$script" >&2; done; exec "$@"'


@dataclass(frozen=True)
class Program:
    #: The first is its path.
    words: Sequence[str]
    variables: Mapping[str, str]


def prepare_program(words: Sequence[str], lock: Lock, prefix: Prefix) -> Program:
    """Return the command as it is to be started, or raise InvalidInput if there is no such program."""
    root = prefix.path.absolute()
    folders = [str(root / name) for name in (_WINDOWS_FOLDERS if os.name == "nt" else ["bin"])]
    variables = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "VIRTUAL_ENV")}
    variables["CONDA_PREFIX" if lock.conda else "VIRTUAL_ENV"] = str(root)
    variables |= {**lock.env, "PATH": os.pathsep.join([*folders, *os.get_exec_path()])}
    path = shutil.which(words[0], path=variables["PATH"])
    if path is None:
        message = f"`{words[0]}` is not a program in {prefix.path} or on the PATH"
        hint = f"To run a script, write `python {words[0]}`." if words[0].endswith(".py") else ""
        if lock.groups and not hint:
            hint = "If a group has it, give `--group`."
        raise InvalidInput(error("no-program", message, hint))
    if os.name == "posix" and lock.conda and any(root.glob("etc/conda/activate.d/*.sh")):
        return Program([shutil.which("bash") or "/bin/sh", "-c", _ACTIVATE, "activate", path, *words[1:]], variables)
    return Program([path, *words[1:]], variables)


def become(program: Program) -> NoReturn:
    """Replace this process with the program, which then gets every signal and gives the exit status."""
    sys.stdout.flush()
    sys.stderr.flush()
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    with _report_failed_start(program):
        os.execve(program.words[0], list(program.words), program.variables)


def run_as_child(program: Program, keeps_stdout: bool) -> int:
    """Run the program, pass signals on to it, and return its exit code as a shell would give it.

    With `keeps_stdout`, what it prints goes to stderr.
    """
    import subprocess

    with _report_failed_start(program):
        child = subprocess.Popen(program.words, env=program.variables, stdout=2 if keeps_stdout else None)

    def pass_on(number: int, frame: object) -> None:
        # On Windows, Ctrl-C reaches every process of the console by itself.
        if os.name == "posix":
            child.send_signal(number)

    numbers = [getattr(signal, name) for name in _PASSED_ON if hasattr(signal, name)]
    before = {number: signal.signal(number, pass_on) for number in numbers}
    try:
        code = child.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return 128 - code if code < 0 else code


@contextmanager
def _report_failed_start(program: Program) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        message = f"{program.words[0]} cannot be started: {cause.strerror}"
        raise InvalidInput(
            error("no-program", message, "A script's first line must name a program that exists.")
        ) from cause
