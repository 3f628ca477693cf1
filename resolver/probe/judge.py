"""From the probe's facts to passed or failed. Nothing here runs anything."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePath
from typing import Iterator

from resolver.probe.expectations import Expectations
from resolver.probe.probe import Facts
from resolver.probe.results import Stage, StageProblem, error, make_stage, skip_stage, warning

_INSIDE = "Unset PYTHONPATH, or set PYTHONNOUSERSITE=1 if that is your own site folder."
SYNC = "Run `envresolve sync`."

#: Of the largest value. float32 is allowed float16's error, since GPUs may compute it as TF32, with 10 bits.
TOLERANCE = {"float32": 5e-3, "float16": 5e-3, "bfloat16": 4e-2, "8-bit": 4e-2, "integer": 0}


def get_release(build: Facts) -> str:
    """Return torch's release, without the local tag or the `.post` in which conda-forge keeps its build number."""
    return re.sub(r"(\.post\d+)?(\+.*)?$", "", build["torch"])


def get_variant(build: Facts) -> str:
    """Return what torch was compiled for, whatever its file was called."""
    if build["cuda"]:
        return "cu" + "".join(build["cuda"].split(".")[:2])
    if build["hip"]:
        tag = re.search(r"\+(rocm[0-9.]*[0-9])", build["torch"])
        return tag[1] if tag else "rocm" + ".".join(build["hip"].split(".")[:2])
    return "xpu" if build["xpu"] or build["torch"].endswith("+xpu") else "cpu"


def get_accelerator(build: Facts) -> str:
    if get_variant(build) == "cpu" and build["mps"]:
        return "mps"
    return "cuda" if build["cuda"] else get_variant(build).rstrip("0123456789.")


def format_build(build: Facts) -> str:
    return f"{get_release(build)}+{get_variant(build)}"


def judge_torch(build: Facts, hidden: Facts, expectations: Expectations) -> Stage:
    archs = f"; kernels for {' '.join(build['archs'])}" if build["archs"] else ""
    problems = [*_report_differences(build, expectations), *_report_hidden(hidden, expectations)]
    return make_stage("build", f"torch {format_build(build)} on Python {build['python']}{archs}", problems)


def _report_hidden(hidden: Facts, expectations: Expectations) -> Iterator[StageProblem]:
    for name, copy in sorted(hidden.items()):
        if name != "torch" or expectations.torch is None:
            message = (
                f"{name} {copy['by']} is imported from {copy['from']}, and hides the environment's {copy['version']}"
            )
            yield (error if expectations.torch and copy["by"] != copy["version"] else warning)(
                "outside", message, _INSIDE
            )


def needs_ptx(build: Facts, device: Facts) -> bool:
    """Return whether the driver must compile this NVIDIA GPU's kernels at first use.

    This only lengthens a stage's time limit. The rule on kernels is in `compat/kernels.py`, which images do not carry.
    """
    major, _, minor = (device.get("capability") or "").partition(".")
    codes = [arch[3:].rstrip("af") for arch in build["archs"] or () if arch.startswith("sm_")]
    return bool(major and codes) and not any(code[:-1] == major and int(code[-1]) <= int(minor) for code in codes)


def _report_differences(build: Facts, expectations: Expectations) -> Iterator[StageProblem]:
    if expectations.torch is None:
        return
    outside = PurePath(build["prefix"]) not in PurePath(build["file"]).parents
    if outside:
        message = f"torch is imported from {PurePath(build['file']).parent}, outside the environment"
        yield error("outside", message, _INSIDE)
    locked = get_release({"torch": expectations.torch})
    if (get_release(build), get_variant(build)) != (locked, expectations.variant):
        message = f"torch is {format_build(build)}, and the lock has {expectations.torch}+{expectations.variant}"
        yield error("wrong-build", message, "" if outside else SYNC)
    if expectations.python and _parse_series(build["python"]) != _parse_series(expectations.python):
        yield error("wrong-python", f"Python is {build['python']}, and the lock is for {expectations.python}", SYNC)


def _parse_series(python: str) -> tuple[list[str], bool]:
    return python.rstrip("t").split(".")[:2], python.endswith("t")


def format_cudnn_version(number: int) -> str:
    """Return cuDNN's number as a version: 8902 is 8.9.2, and 91002 is 9.10.2."""
    major, rest = divmod(number, 10000 if number >= 90000 else 1000)
    return f"{major}.{rest // 100}.{rest % 100}"


def judge_cudnn(facts: Facts, expectations: Expectations) -> Stage:
    if not facts["version"]:
        return make_stage("cudnn", "", [error("no-cudnn", "this CUDA build of torch finds no cuDNN")])
    found = format_cudnn_version(facts["version"])
    differs = expectations.cudnn and any(a != b for a, b in zip(found.split("."), expectations.cudnn.split(".")))
    problem = warning("other-cudnn", f"cuDNN is {found}, and the locked build came with {expectations.cudnn}")
    return make_stage("cudnn", found, [problem] if differs else [])


def judge_numbers(name: str, facts: Facts, about: str = "") -> Stage:
    """Judge a stage whose facts are its distances from the right result."""
    problems = []
    for dtype, off in facts["errors"].items():
        if off is None:
            problems.append(error("wrong-result", f"the {dtype} result has NaN, infinity, zeros or the wrong shape"))
        elif off > TOLERANCE[dtype]:
            message = f"the {dtype} result is off by {off:.2g} of its largest value; {TOLERANCE[dtype]:g} is allowed"
            problems.append(error("wrong-result", message))
    errors = ", ".join(f"{off:.0e} in {dtype}" if off else f"0 in {dtype}" for dtype, off in facts["errors"].items())
    stage = make_stage(name, f"{about}; error {errors}" if about else f"error {errors}", problems)
    return replace(stage, errors=facts["errors"])


def judge_convolution(facts: Facts, on: str) -> Stage:
    if on == "cuda" and not facts["cudnn"]:
        return make_stage("convolution", "", [error("no-cudnn", "torch did not use cuDNN")])
    return judge_numbers(
        "convolution", facts, "cuDNN, forward and backward" if on == "cuda" else "forward and backward"
    )


def judge_shared_memory(facts: Facts, expectations: Expectations) -> Stage:
    if "free" not in facts:
        return skip_stage("shared memory", "only Linux has /dev/shm")
    told = f"/dev/shm has {facts['free'] >> 20} of {facts['size'] >> 20} MiB free"
    if facts["free"] >= expectations.least_shared_memory:
        return make_stage("shared memory", told)
    message = f"{told}, so a DataLoader's workers can die of a bus error, and NCCL can fail to start"
    hint = "Start the container with `--shm-size=8g` or `--ipc=host`. In Kubernetes, mount an emptyDir of memory there."
    return make_stage("shared memory", told, [warning("small-shm", message, hint)])
