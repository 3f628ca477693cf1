"""Which of a lock's targets this machine is."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from packaging.requirements import Requirement
from packaging.version import Version

from resolver.build import Build, Source
from resolver.compat.packages import judge_environment
from resolver.compat.rules import Fit, judge_build
from resolver.environment import Environment
from resolver.findings import Finding, Refusal, format_targets, join_words, note, select_errors, warning
from resolver.lock import Lock
from resolver.lock.file import Locks
from resolver.lock.packages import describe_pins
from resolver.machine import host
from resolver.machine.host import amd
from resolver.machine.host.system import explain_unfit_system
from resolver.matrix.inspected_builds import restore_locked_build
from resolver.matrix.loading import Knowledge
from resolver.matrix.toolchain import ARCH_SETTINGS
from resolver.project.host_defaults import identify_gpu
from resolver.selection import report_no_choice
from resolver.target import Accelerator, Gpu
from resolver.versions import Driver


def choose_for_host(locks: Locks, known: Knowledge) -> tuple[Lock, Finding]:
    """Return the lock of the target that fits this machine, and a note that says why. Raise InvalidInput otherwise."""
    chooser = _Chooser(locks, known)
    fitting, why = chooser.list_fitting()
    if len(fitting) > 1:
        names = [lock.target_name for lock in fitting]
        raise report_no_choice(f"{format_targets(names)} all fit, as {why}", names)
    if not fitting:
        reasons = [
            f"{name}: {chooser.misfits.get(name, 'it is for the CPU, and would leave the GPU idle')}" for name in locks
        ]
        raise report_no_choice("\n".join(["no target fits this machine:", *reasons]), locks)
    message = f"target {fitting[0].target_name} is taken, as {why}"
    if chooser.driver_fault:
        return fitting[0], warning("target", f"{message}: {chooser.driver_fault}", "`--target` takes another.")
    return fitting[0], note("target", message)


class _Chooser:
    def __init__(self, locks: Locks, known: Knowledge) -> None:
        self._known = known
        #: Why each target that was judged does not fit.
        self.misfits = {name: fault.message for name, lock in locks.items() if (fault := explain_unfit_system(lock))}
        #: Why NVIDIA's driver gave no GPU, although it is installed.
        self.driver_fault: str | None = None
        self._locks = [lock for name, lock in locks.items() if name not in self.misfits]

    def list_fitting(self) -> tuple[list[Lock], str]:
        """Return the targets that fit best, and why. A GPU is asked for only if some target could use it."""
        machine = f"this machine is {host.detect_platform()}"
        if for_apple := self._select(Accelerator.MPS):
            return for_apple, f"{machine}, with Apple's GPU"
        fitting: list[Lock] = []
        has = []
        if for_amd := self._select(Accelerator.ROCM):
            present = sorted(set(amd.list_gfx_targets()))
            fitting += [lock for lock in for_amd if any(gpu.gfx in present for gpu in lock.target.gpus)]
            self._reject(for_amd, f"this machine has {join_words(present) or 'no AMD GPU'}")
            has.append(join_words(present) if fitting else "no AMD GPU that a target names")
        if for_intel := self._select(Accelerator.XPU):
            self._reject(for_intel, "Intel's GPUs are not looked for")
            has.append("perhaps an Intel GPU, which is not looked for")
        may_idle = False
        if for_nvidia := self._select(Accelerator.CUDA):
            try:
                found, words = self._list_for_nvidia(for_nvidia)
                fitting, may_idle = [*fitting, *found], True
                has.append(words)
            except _NoGpu as cause:
                self._reject(for_nvidia, "this machine has no NVIDIA GPU")
                has.append("no NVIDIA GPU")
                self.driver_fault = str(cause) if shutil.which("nvidia-smi") else None
        why = f"{machine}, with {' and '.join(has)}" if has else f"{machine}, for which no target names a GPU"
        return fitting if fitting or may_idle else self._select(Accelerator.CPU), why

    def _list_for_nvidia(self, locks: Sequence[Lock]) -> tuple[list[Lock], str]:
        """Return those that name this machine's GPUs; else those that name their kinds; else those that run on them."""
        gpus, driver = self._nvidia
        why = f"{join_words(gpus)} and driver {driver}"
        served = []
        for lock in locks:
            needed = lock.build["min_driver"]
            if needed and not driver.reaches(Driver.parse(needed)):
                self._reject([lock], f"its torch needs driver {needed}, and this machine has {driver}")
            else:
                served.append(lock)
        for key in ("name", "capability"):
            here = {getattr(gpu, key) for gpu in gpus}
            if fitting := [lock for lock in served if here <= {getattr(gpu, key) for gpu in lock.target.gpus}]:
                return fitting, why
        for lock in served:
            if reason := self._explain_other_gpus(lock):
                self._reject([lock], reason)
        fitting = [lock for lock in served if lock.target_name not in self.misfits]
        return fitting, f"{why}; no target names that GPU, but the rules pass its packages on it" if fitting else why

    def _explain_other_gpus(self, lock: Lock) -> str | None:
        """Return why a lock may not work on this machine's GPUs, which it was not made for."""
        (gpus, driver), matrix = self._nvidia, self._known.matrix
        if compiled := [pin.name for pin in lock.packages if pin.source and pin.source.env.keys() & ARCH_SETTINGS]:
            return f"it compiles {join_words(compiled)} for other GPUs than {join_words(gpus)}"
        build, target, allow = self._find_build(lock), replace(lock.target, gpus=gpus, driver=driver), lock.allow
        packages = list(describe_pins(lock.packages, lock.conda, list(map(Requirement, lock.asked))))
        verdict = build and judge_build(build, target, matrix, allow, packages)
        if verdict and (errors := select_errors(verdict.findings)):
            return errors[0].message
        if not (build and verdict and verdict.fit is Fit.YES) or verdict.uses_ptx:
            return f"torch {lock.torch} is not known to have kernels for {join_words(gpus)}"
        environment = Environment.from_build(build, target, packages, allow, True, lock.overridden)
        return next((each.message for each in judge_environment(environment, matrix) if each.is_binding), None)

    def _find_build(self, lock: Lock) -> Build | None:
        row, matrix, platform = lock.build, self._known.matrix, lock.target.platform
        source, release = Source(row["source"]), Version(row["torch"])
        if source.is_conda:
            build = matrix.conda.make_build(source, release, row["variant"], platform, [lock.target.interpreter.series])
            return matrix.hardware.with_cudnn(build, row["cudnn"], "documented") if row.get("cudnn") else build
        listed = (each for each in matrix.list_release_builds(release, platform) if each.source is source)
        return restore_locked_build(row) or next((each for each in listed if each.variant == row["variant"]), None)

    @cached_property
    def _nvidia(self) -> tuple[tuple[Gpu, ...], Driver]:
        try:
            found = host.detect_gpus()
        except Refusal as refusal:
            raise _NoGpu(refusal.__cause__) from refusal
        try:
            gpus = tuple(dict.fromkeys(identify_gpu(gpu, self._known) for gpu in found))
        except Refusal:
            message = f"no target fits this machine, whose {found[0].name} is newer than the matrix"
            raise report_no_choice(message, [lock.target_name for lock in self._locks]) from None
        return gpus, min(gpu.driver for gpu in found)

    def _select(self, accelerator: Accelerator) -> list[Lock]:
        return [lock for lock in self._locks if lock.target.accelerator is accelerator]

    def _reject(self, locks: Sequence[Lock], reason: str) -> None:
        self.misfits |= {lock.target_name: reason for lock in locks}


class _NoGpu(Exception):
    """The text says what NVIDIA's driver answered."""
