"""The build that is really installed, judged by the matrix: against the spec, and against this machine."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from dataclasses import replace

from resolver.build import Build
from resolver.commands.verify import compiled
from resolver.commands.verify.installed import ObservedMachine
from resolver.commands.verify.selection import Selection
from resolver.compat import known_issues
from resolver.compat.rules import Fit, judge_build
from resolver.environment import Environment, Package
from resolver.findings import join_words
from resolver.matrix.loading import Knowledge
from resolver.probe.local_run import LocalRun
from resolver.probe.results import Stage, StageProblem, error, make_stage, note, skip_stage, warning
from resolver.spec.model import Spec
from resolver.target import Accelerator, Gpu, Target
from resolver.versions import Cuda


class InstallationJudge:
    """Judges the installed build and packages. Use it only once the probe's stages have run."""

    def __init__(self, subject: Selection, local_run: LocalRun, known: Knowledge) -> None:
        self._lock, self._spec, self._local_run, self._matrix = subject.lock, subject.spec, local_run, known.matrix
        self._observed = ObservedMachine(subject.prefix, local_run, known)

    def judge_for_spec(self) -> Stage:
        build = self._observed.build
        if self._lock is None and self._spec is None:
            return skip_stage("spec", "there is no spec")
        if build is None:
            return skip_stage("spec", self._why_no_build)
        target = self._get_spec_target(build)
        stage = self._make_stage("spec", build, target) if target else skip_stage("spec", "the spec names no GPU")
        unasked = _compare_with_spec(self._spec, build) if self._spec else ()
        return replace(stage, problems=(*unasked, *stage.problems))

    def judge_for_host(self, kernels_work: bool) -> Stage:
        local_run, build = self._local_run, self._observed.build
        if local_run.options.no_gpu:
            return skip_stage("host", "--no-gpu")
        if local_run.wanted == "cpu":
            why = "no GPU is asked for" if local_run.build else self._why_no_build
            return Stage("host", why, tuple(self._warn_of_idle_gpus()), ran=False)
        driver = ""
        if local_run.wanted == "cuda":
            gpus, driver = self._observed.driver_report
            if not gpus and not local_run.devices:
                return make_stage("host", "", [error("no-gpu", driver)])
            driver = f"; {driver}" if gpus else "; the driver's version is unknown"
        if build is None:
            return skip_stage("host", self._why_no_build)
        target = self._observed.make_target(build)
        if target is None:
            return skip_stage("host", f"no GPU here is known to the matrix{driver}")
        stage = self._make_stage("host", build, target)
        problems = [*stage.problems, *self._warn_of_unseen_gpus()]
        if kernels_work and local_run.devices:
            problems = [_soften_forecast(problem) for problem in problems]
        if wanted := self._get_spec_target(build):
            told = self.judge_for_spec().problems
            problems = [problem for problem in problems if problem.severity == "error" or problem not in told]
            problems += _note_absent_gpus(wanted, target)
        return replace(stage, detail=stage.detail + driver, problems=tuple(problems))

    def judge_packages(self) -> Iterator[Stage]:
        """Judge the installed packages, for the spec's target and for this machine."""
        build = self._observed.build
        if build is None:
            return
        targets = [target for target in (self._get_spec_target(build), self._observed.make_target(build)) if target]
        packages = self._observed.describe_packages(build, self._lock)
        environments = [
            Environment.from_build(build, target, packages, self._allow, is_solved=True, overridden=self._overridden)
            for target in targets or [Target(build.platform, ())]
        ]
        yield from compiled.judge_installed(environments, self._lock, self._matrix)

    @property
    def _allow(self) -> Collection[str]:
        if self._lock:
            return tuple(self._lock.spec.get("allow", ()))
        return self._spec.allow if self._spec else ()

    @property
    def _overridden(self) -> Collection[str]:
        chooser = self._lock or self._spec
        return chooser.overridden if chooser else ()

    def list_known_issues(self) -> list[str]:
        """Return the ids of the issues that apply to the build where its kernels ran."""
        build = self._observed.build
        if build is None:
            return []
        target = self._observed.make_target(build) or Target(build.platform, (Gpu("cpu", Accelerator.CPU),))
        return [
            issue["id"] for issue in known_issues.list_applying(build, target, self._matrix, self._observed.versions)
        ]

    @property
    def _why_no_build(self) -> str:
        return "the matrix knows no such platform or release" if self._local_run.build else "torch does not import"

    def _get_spec_target(self, build: Build) -> Target | None:
        """Return the spec's GPUs and driver. A torch that imports has met this machine's platform, glibc and Python."""
        if self._lock:
            return Target(build.platform, self._lock.target.gpus, self._lock.target.driver)
        if self._spec is None or not self._spec.gpus:
            return None
        driver = self._spec.driver
        if isinstance(driver, Cuda):
            driver = self._matrix.hardware.find_driver_showing(driver, build.platform)
        return Target(build.platform, self._spec.gpus, driver)

    def _make_stage(self, name: str, build: Build, target: Target) -> Stage:
        gpus = join_words(target.gpus)
        if target.accelerator is Accelerator.CPU:
            return make_stage(name, "any build runs on the CPU")
        if self._matrix.hardware.find_unknown_gpu(target.gpus):
            return skip_stage(name, f"the matrix does not know {gpus}")
        packages = [Package(name, (version,)) for name, version in self._observed.versions.items()]
        verdict = judge_build(build, target, self._matrix, self._allow, packages)
        problems = tuple(
            StageProblem(finding.severity.value, finding.code, finding.message, finding.hint)
            for finding in known_issues.drop_notes(verdict.findings)
        )
        told = {
            Fit.YES: "the build fits",
            Fit.NO: "the matrix rules it out on",
            Fit.UNKNOWN: "the matrix cannot judge it on",
        }
        return Stage(name, f"{told[verdict.fit]} {gpus}", problems, ran=verdict.fit is not Fit.UNKNOWN)

    def _warn_of_unseen_gpus(self) -> Iterator[StageProblem]:
        local_run = self._local_run
        if local_run.wanted != "cuda" or local_run.launch or "CUDA_VISIBLE_DEVICES" in os.environ:
            return
        gpus = self._observed.driver_report[0]
        # CUDA may show a process only one MIG instance.
        if 0 < len(local_run.devices) < len(gpus) and not any(gpu.instances for gpu in gpus):
            message = f"the driver lists {len(gpus)} GPUs, and torch sees {len(local_run.devices)}"
            yield warning("unseen-gpu", message, "The others were not verified. See `nvidia-smi` and `dmesg`.")

    def _warn_of_idle_gpus(self) -> Iterator[StageProblem]:
        if (
            self._local_run.build
            and self._local_run.expectations.accelerator is None
            and (gpus := self._observed.driver_report[0])
        ):
            message = f"this machine has {gpus[0].name}, but this torch runs on the CPU only"
            yield warning("cpu-build", message, "`envresolve explain --gpu auto` names a build for it.")


def _compare_with_spec(spec: Spec, build: Build) -> Iterator[StageProblem]:
    hint = "Run `envresolve lock`, then `envresolve sync`."
    if not spec.torch.contains(build.torch, prereleases=True):
        yield error("wrong-build", f"torch is {build}, and the spec asks for {spec.torch}", hint)
    if spec.cuda and spec.cuda != build.cuda:
        yield error("wrong-build", f"torch is {build}, and the spec asks for CUDA {spec.cuda}", hint)
    if spec.python and spec.python.series not in build.pythons:
        yield error("wrong-python", f"Python is {build.pythons[0]}, and the spec asks for {spec.python}", hint)


def _soften_forecast(problem: StageProblem) -> StageProblem:
    """Make an error a warning, since kernels that ran outweigh a forecast. A known issue may yet strike, and stays."""
    if problem.severity != "error" or problem.code == known_issues.CODE:
        return problem
    return replace(problem, severity="warning", message=f"{problem.message}; yet its kernels ran here")


def _note_absent_gpus(wanted: Target, here: Target) -> Iterator[StageProblem]:
    present = {gpu.arch for gpu in here.gpus}
    if absent := [gpu for gpu in wanted.gpus if gpu.arch not in present]:
        yield note("other-gpu", f"this machine has no {join_words(absent, 'or')}, so no kernel ran on one")
