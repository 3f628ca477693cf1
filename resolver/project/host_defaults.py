"""What a spec leaves to this machine, and what this machine makes of the chosen build."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from resolver.build import Build
from resolver.compat.choice import Option
from resolver.findings import BadValue, Finding, Refusal, error, warning
from resolver.lock import Lock
from resolver.machine import host
from resolver.matrix.loading import Knowledge
from resolver.project.request import Request, make_request, make_target
from resolver.spec.model import Spec
from resolver.target import Accelerator, Gpu, Platform, Target
from resolver.versions import Driver


def warn_about_host(request: Request, chosen: Option, known: Knowledge) -> Iterator[Finding]:
    """Yield where the chosen build may surprise someone who installs it on this machine."""
    spec, target = request.spec, chosen.target
    if spec.target_name and not spec.platform and target.accelerator is Accelerator.CPU:
        if target.platform is not Platform.LINUX:
            message = f"it has no `platform`, so it is locked for {target.platform}, where the lock was first made"
            yield warning("host-platform", message, "Add `platform` to say which machines it is for.")
    elif host.is_windows() and target.platform.is_linux and not (spec.platform or spec.target_name):
        message = f"this machine runs Windows, but the lock is for {target.platform}"
        yield warning("host-platform", message, "Add `platform: win-64` to install it here.")
    python, origin = request.origins[0]
    if (
        python != target.python
        and python.is_within(spec.python_range)
        and origin in ("the existing lock", ".python-version")
    ):
        yield warning(
            "python-changed",
            f"{origin} has Python {python}, which torch {chosen.build} lacks; Python {target.python} is taken",
            "" if spec.torch_link else f"Add `python: {python}` to take a torch that has it.",
        )
    if chosen.build.min_driver:
        yield from _check_host_driver(chosen, chosen.build.min_driver, known)


def _check_host_driver(chosen: Option, needed: Driver, known: Knowledge) -> Iterator[Finding]:
    try:
        here = [(identify_gpu(gpu, known), gpu.driver) for gpu in host.detect_gpus()]
    except Refusal:
        return
    wanted = {gpu.capability for gpu in chosen.target.gpus}
    for gpu, driver in here:
        if gpu.capability in wanted and not driver.reaches(needed):
            message = f"this machine has {gpu.name} with driver {driver}, and torch {chosen.build} needs {needed}"
            yield warning(
                "host-driver", message, f"To run it here, add `driver: {driver}` to the spec, or upgrade the driver."
            )
            return


def fill_in_request(
    spec: Spec, known: Knowledge, previous: Lock | None = None, others: Sequence[Lock] = (), linked: Build | None = None
) -> Request:
    """Return the spec's request, with its gaps filled from the earlier lock and then from this machine.

    `others` holds the earlier locks of the spec's other targets. `linked` is as for `make_request`.
    """
    folder = Path(spec.file).parent if spec.file else Path()
    shared = [(lock.target.interpreter, "the existing lock") for lock in others if not lock.spec.get("python")]
    pythons = () if spec.python else (*shared[:1], *host.list_pythons(folder))
    request = make_request(spec, _fill_in_target(spec, known, previous), known.matrix, previous, pythons, linked)
    return replace(request, others=others)


def _fill_in_target(spec: Spec, known: Knowledge, previous: Lock | None) -> Target:
    gpus = spec.gpus
    driver = spec.driver
    # What an earlier lock took from its host stays, so that every machine gives the same answer.
    changed = previous.changed_keys(spec.to_json()) if previous else []
    kept = previous.target if previous and "gpu" not in changed else None
    if not gpus and kept and (spec.driver or "driver" not in changed):
        gpus, driver = kept.gpus, driver or kept.driver
        if unknown := known.matrix.hardware.find_unknown_gpu(gpus):
            hint = "Upgrade envresolve, or add its generation in a team's matrix file."
            raise Refusal(error("unknown-gpu", f"the lock's {unknown} is newer than the matrix", hint))
    elif not gpus:
        found = host.detect_gpus()
        gpus = tuple(sorted({identify_gpu(gpu, known) for gpu in found}, key=str))
        driver = driver or min(gpu.driver for gpu in found)

    if spec.platform:
        platform = spec.platform
    elif not spec.gpus or gpus[0].accelerator is Accelerator.CPU:
        platform = kept.platform if kept and "platform" not in changed else host.detect_platform()
    else:
        platform = gpus[0].default_platform
    return make_target(gpus, driver, platform, spec.glibc, known.matrix)


def identify_gpu(found: host.HostGpu, known: Knowledge) -> Gpu:
    """Return the catalogue's GPU for one of this machine's. The driver's capability wins over the catalogue's."""
    try:
        named = known.catalogue.find(found.name)
    except BadValue as fault:
        named, unknown = None, fault.finding
    if named and found.capability in (None, named.capability):
        return named
    try:
        if found.capability:
            return known.catalogue.find_by_capability(found.capability)
    except BadValue as fault:
        unknown = fault.finding
    raise Refusal(
        error(unknown.code, f"`gpu: auto` found {found.name}, but {unknown.message}", "Name the GPU in the spec.")
    )
