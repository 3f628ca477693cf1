"""Proving that an environment works: the probe's stages, and those that need the lock, the matrix or the driver."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from resolver.commands.verify import packages
from resolver.commands.verify.fit import Fitting
from resolver.commands.verify.selection import Subject
from resolver.findings import InvalidInput, error
from resolver.matrix.loading import Knowledge
from resolver.probe.bundle import brief_for, causes
from resolver.probe.causes import explained
from resolver.probe.expectations import Options
from resolver.probe.job import all_stages
from resolver.probe.launch import Launch, read_launch
from resolver.probe.local_run import KERNELS, Trial
from resolver.probe.report import Report
from resolver.probe.results import FAILED, Stage
from resolver.probe.runner import Runner


def verify(subject: Subject, options: Options, known: Knowledge, progress: Callable[[str], None]) -> Report:
    """A failed stage is part of the report. Only bad input is raised."""
    launch = _launch() if options.distributed else None
    brief = brief_for(known, subject.lock)
    if subject.spec and not subject.lock:
        brief = replace(brief, accelerator=subject.spec.gpus[0].accelerator if subject.spec.gpus else "cuda")
    stages: list[Stage] = []
    with closing(Runner(str(subject.python))) as runner:
        trial = Trial(runner, brief, options, launch)
        fit = Fitting(subject, trial, known)

        def local() -> Iterator[Stage]:
            yield packages.against_lock(subject)
            yield from trial.stages()
            yield from fit.to_torch()
            yield fit.to_spec()
            yield fit.to_host(kernels_work=not any(s.name in KERNELS and s.status == FAILED for s in stages))

        for stage in all_stages(trial, local()):
            stages.append(stage)
            progress(f"{stage.title}: {stage.status}")
    return Report.of(trial, explained(stages, causes(known, fit.known_issues())))


def _launch() -> Launch:
    try:
        return read_launch(os.environ)
    except ValueError as cause:
        hint = "For example: torchrun --nproc-per-node 8 --no-python envresolve verify --distributed"
        raise InvalidInput(error("usage", str(cause), hint)) from cause
