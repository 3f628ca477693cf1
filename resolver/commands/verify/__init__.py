"""Proving that an environment works: the probe's stages, and those that need the lock, the matrix or the driver."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from resolver.commands.verify import compiled, packages
from resolver.commands.verify.fit import InstallationJudge
from resolver.commands.verify.selection import Selection
from resolver.findings import InvalidInput, error
from resolver.matrix.loading import Knowledge
from resolver.probe.briefing import list_causes, make_expectations
from resolver.probe.causes import add_causes
from resolver.probe.expectations import VerifyOptions
from resolver.probe.job import run_all_stages
from resolver.probe.launch import Launch, read_launch
from resolver.probe.local_run import KERNELS, LocalRun
from resolver.probe.report import VerifyReport
from resolver.probe.results import FAILED, Stage
from resolver.probe.runner import Runner
from resolver.project.partial_target import PartialTarget


def verify(
    subject: Selection,
    options: VerifyOptions,
    known: Knowledge,
    progress: Callable[[str], None],
    asked: PartialTarget | None = None,
) -> VerifyReport:
    """Run every stage and return the report. A failed stage is part of it, and only bad input is raised.

    `asked` holds GPUs and a driver for which the installed files are judged too.
    """
    launch = _read_launch() if options.distributed else None
    with closing(Runner(str(subject.python), subject.env)) as runner:
        local_run = LocalRun(runner, make_expectations(known, subject.lock, subject.spec), options, launch)
        fit, stages = InstallationJudge(subject, local_run, known, asked or PartialTarget()), local_run.stages

        def local() -> Iterator[Stage]:
            yield packages.compare_with_lock(subject)
            yield from local_run.run_stages()
            yield from compiled.judge_packages(subject, local_run, fit.observed, fit.list_targets(), known.matrix)
            yield fit.judge_for_spec()
            yield from fit.judge_for_flags()
            yield fit.judge_for_host(kernels_work=not any(s.name in KERNELS and s.status == FAILED for s in stages))

        for stage in run_all_stages(local_run, local()):
            progress(f"{stage.title}: {stage.status}")
    report = VerifyReport.from_run(local_run, add_causes(stages, list_causes(known, fit.list_known_issues())))
    return replace(report, origin=fit.observed.describe_origin())


def _read_launch() -> Launch:
    try:
        return read_launch(os.environ)
    except ValueError as cause:
        hint = "For example: torchrun --nproc-per-node 8 --no-python envresolve verify --distributed"
        raise InvalidInput(error("usage", str(cause), hint)) from cause
