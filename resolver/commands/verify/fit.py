"""The build that is really installed, judged by the matrix: against the spec, and against this machine."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from dataclasses import replace

from resolver.build import Build
from resolver.commands.verify import compiled
from resolver.commands.verify.installed import Observed
from resolver.commands.verify.selection import Subject
from resolver.compat import known_issues
from resolver.compat.rules import Fit, judge
from resolver.environment import Environment
from resolver.findings import listed
from resolver.matrix.loading import Knowledge
from resolver.probe.local_run import Trial
from resolver.probe.results import Problem, Stage, error, judged, note, skipped, warning
from resolver.spec.model import Spec
from resolver.target import Accelerator, Gpu, Target
from resolver.versions import Cuda


class Fitting:
    """Ask it only once the trial's stages have run."""

    def __init__(self, subject: Subject, trial: Trial, known: Knowledge) -> None:
        self._lock, self._spec, self._trial, self._matrix = subject.lock, subject.spec, trial, known.matrix
        self._observed = Observed(subject.prefix, trial, known)

    def to_spec(self) -> Stage:
        build = self._observed.build
        if self._lock is None and self._spec is None:
            return skipped("spec", "there is no spec")
        if build is None:
            return skipped("spec", self._why_no_build)
        target = self._wanted(build)
        stage = self._judged("spec", build, target) if target else skipped("spec", "the spec names no GPU")
        unasked = _unasked(self._spec, build) if self._spec else ()
        return replace(stage, problems=(*unasked, *stage.problems))

    def to_host(self, kernels_work: bool) -> Stage:
        trial, build = self._trial, self._observed.build
        if trial.options.no_gpu:
            return skipped("host", "--no-gpu")
        if trial.wanted == "cpu":
            why = "no GPU is asked for" if trial.build else self._why_no_build
            return Stage("host", why, tuple(self._idle_gpus()), ran=False)
        driver = ""
        if trial.wanted == "cuda":
            gpus, driver = self._observed.driver_says
            if not gpus and not trial.devices:
                return judged("host", "", [error("no-gpu", driver)])
            driver = f"; {driver}" if gpus else "; the driver's version is unknown"
        if build is None:
            return skipped("host", self._why_no_build)
        target = self._observed.target(build)
        if target is None:
            return skipped("host", f"no GPU here is known to the matrix{driver}")
        stage = self._judged("host", build, target)
        problems = [*stage.problems, *self._unseen_gpus()]
        if kernels_work and trial.devices:
            problems = [_overruled(problem) for problem in problems]
        if wanted := self._wanted(build):
            told = self.to_spec().problems
            problems = [each for each in problems if each.severity == "error" or each not in told]
            problems += _unproven(wanted, target)
        return replace(stage, detail=stage.detail + driver, problems=tuple(problems))

    def to_torch(self) -> Iterator[Stage]:
        """Judge the installed packages, for the spec's target and for this machine."""
        build = self._observed.build
        if build is None:
            return
        targets = [each for each in (self._wanted(build), self._observed.target(build)) if each]
        packages = self._observed.describe_packages(build, self._lock)
        environments = [
            Environment.from_build(build, target, packages, self._allow, is_solved=True)
            for target in targets or [Target(build.platform, ())]
        ]
        yield from compiled.judge_installed(environments, self._lock, self._matrix)

    @property
    def _allow(self) -> Collection[str]:
        if self._lock:
            return tuple(self._lock.spec.get("allow", ()))
        return self._spec.allow if self._spec else ()

    def known_issues(self) -> list[str]:
        """The ids of those that apply to the build where its kernels ran."""
        build = self._observed.build
        if build is None:
            return []
        target = self._observed.target(build) or Target(build.platform, (Gpu("cpu", Accelerator.CPU),))
        return [issue["id"] for issue in known_issues.applying(build, target, self._matrix, self._observed.versions)]

    @property
    def _why_no_build(self) -> str:
        return "the matrix knows no such platform or release" if self._trial.build else "torch does not import"

    def _wanted(self, build: Build) -> Target | None:
        """Platform, glibc and Python are left out: a torch that imports has met those of this machine."""
        if self._lock:
            return Target(build.platform, self._lock.target.gpus, self._lock.target.driver)
        if self._spec is None or not self._spec.gpus:
            return None
        driver = self._spec.driver
        if isinstance(driver, Cuda):
            driver = self._matrix.hardware.driver_showing(driver, build.platform)
        return Target(build.platform, self._spec.gpus, driver)

    def _judged(self, name: str, build: Build, target: Target) -> Stage:
        gpus = listed(target.gpus)
        if target.accelerator is Accelerator.CPU:
            return judged(name, "any build runs on the CPU")
        if any(gpu.capability and gpu.capability not in self._matrix.hardware.generations for gpu in target.gpus):
            return skipped(name, f"the matrix does not know {gpus}")
        verdict = judge(build, target, self._matrix, self._allow, self._observed.versions)
        problems = tuple(
            Problem(finding.severity.value, finding.code, finding.message, finding.hint)
            for finding in known_issues.drop_notes(verdict.findings)
        )
        told = {
            Fit.YES: "the build fits",
            Fit.NO: "the matrix rules it out on",
            Fit.UNKNOWN: "the matrix cannot judge it on",
        }
        return Stage(name, f"{told[verdict.fit]} {gpus}", problems, ran=verdict.fit is not Fit.UNKNOWN)

    def _unseen_gpus(self) -> Iterator[Problem]:
        trial = self._trial
        if trial.wanted != "cuda" or trial.launch or "CUDA_VISIBLE_DEVICES" in os.environ:
            return
        gpus = self._observed.driver_says[0]
        # CUDA may show a process only one MIG instance.
        if 0 < len(trial.devices) < len(gpus) and not any(gpu.instances for gpu in gpus):
            message = f"the driver lists {len(gpus)} GPUs, and torch sees {len(trial.devices)}"
            yield warning("unseen-gpu", message, "The others were not verified. See `nvidia-smi` and `dmesg`.")

    def _idle_gpus(self) -> Iterator[Problem]:
        if self._trial.build and self._trial.brief.accelerator is None and (gpus := self._observed.driver_says[0]):
            message = f"this machine has {gpus[0].name}, but this torch runs on the CPU only"
            yield warning("cpu-build", message, "`envresolve explain --gpu auto` names a build for it.")


def _unasked(spec: Spec, build: Build) -> Iterator[Problem]:
    hint = "Run `envresolve lock`, then `envresolve sync`."
    if not spec.torch.contains(build.torch, prereleases=True):
        yield error("wrong-build", f"torch is {build}, and the spec asks for {spec.torch}", hint)
    if spec.cuda and spec.cuda != build.cuda:
        yield error("wrong-build", f"torch is {build}, and the spec asks for CUDA {spec.cuda}", hint)
    if spec.python and spec.python.series not in build.pythons:
        yield error("wrong-python", f"Python is {build.pythons[0]}, and the spec asks for {spec.python}", hint)


def _overruled(problem: Problem) -> Problem:
    """Kernels that ran outweigh a forecast, as with a forward-compatible driver. A known issue may strike later."""
    if problem.severity != "error" or problem.code == known_issues.CODE:
        return problem
    return replace(problem, severity="warning", message=f"{problem.message}; yet its kernels ran here")


def _unproven(wanted: Target, here: Target) -> Iterator[Problem]:
    present = {gpu.arch for gpu in here.gpus}
    if absent := [gpu for gpu in wanted.gpus if gpu.arch not in present]:
        yield note("other-gpu", f"this machine has no {listed(absent, 'or')}, so no kernel ran on one")
