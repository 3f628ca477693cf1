"""Running two commands in turn, so that a noisy machine slows both alike."""

from __future__ import annotations

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path


@dataclass(frozen=True)
class Job:
    """Each run has a new folder with `files`. `before` runs there first, untimed."""

    command: Sequence[str]
    files: Mapping[str, str] = field(default_factory=dict)
    before: Sequence[Sequence[str]] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    exit_code: int = 0


@dataclass(frozen=True)
class Case:
    name: str
    ours: Job
    peer: str
    theirs: Job
    goal: float | None = None
    #: All of our runs share one folder, as making it takes long and a run changes nothing in it.
    keeps_folder: bool = False


def compare(case: Case, pairs: int) -> str:
    """A row of the table. One pair goes first and is dropped, since it records the index."""
    with contextlib.ExitStack() as kept:
        ours = kept.enter_context(_prepare(case.ours)) if case.keeps_folder else partial(measure, case.ours)
        runs = [(ours(), measure(case.theirs)) for _ in range(pairs + 1)][1:]
    ratios = [own[0] / theirs[0] for own, theirs in runs]
    sides = [
        f"{statistics.median(run[0] for run in side):.3f} s, {max(run[1] for run in side):.0f} MiB"
        for side in zip(*runs, strict=True)
    ]
    ratio = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    return f"| {case.name} | {sides[0]} | {case.peer} | {sides[1]} | {ratio} | {case.goal or ''} |"


def measure(job: Job) -> tuple[float, float]:
    """Seconds and peak MiB."""
    with _prepare(job) as run:
        return run()


@contextlib.contextmanager
def _prepare(job: Job) -> Iterator[Callable[[], tuple[float, float]]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in job.files.items():
            Path(folder, name).write_text(text)
        settings = {**os.environ, **{key: value.format(folder=folder) for key, value in job.settings.items()}}
        for command in job.before:
            _run(command, folder, settings)
        yield partial(_run, job.command, folder, settings, job.exit_code)


def _run(command: Sequence[str], folder: str, settings: Mapping[str, str], exit_code: int = 0) -> tuple[float, float]:
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=settings, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - started
        if process.returncode != exit_code:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
