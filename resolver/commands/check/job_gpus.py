"""The GPUs that a job script asks for, as the target of that script."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence

from resolver.findings import BadValue, error, join_words, note
from resolver.matrix.loading import Knowledge
from resolver.project.partial_target import PartialTarget
from resolver.readers.declared import DeclaredFile, GpuRequest
from resolver.simulation.alternatives import judge_file
from resolver.simulation.problem import Problem, make_problem_at
from resolver.simulation.weighing import ScenarioResult
from resolver.target import Accelerator, Gpu


def judge_job(
    file: str, declared: DeclaredFile, request: GpuRequest, stated: PartialTarget, known: Knowledge
) -> tuple[list[Problem], list[ScenarioResult]]:
    own, notes = _apply_request(request, stated, known)
    problems, results = judge_file(file, declared, own, known.matrix)
    return [*problems, *notes, *_check_any_gpu(request, results)] if results else problems, results


def _apply_request(request: GpuRequest, stated: PartialTarget, known: Knowledge) -> tuple[PartialTarget, list[Problem]]:
    """Return the script's target, with what is to be said of it. Only GPUs given for this very file come first."""
    found = {name: _find_gpu(name, known) for name in request.types or request.features}
    gpus = tuple(dict.fromkeys(filter(None, found.values())))
    if stated.is_for_file:
        if {*gpus} <= {*stated.gpus}:
            return stated, []
        message = f"the job asks for {join_words(gpus)}, and is checked for {join_words(stated.gpus)} as given"
        return stated, [make_problem_at(request.place, note("not-checked", message))]
    problems = [
        make_problem_at(
            request.place, note("not-checked", f"which GPU `{name}` is, is unknown", "Give it with `--gpu`.")
        )
        for name in request.types
        if found[name] is None
    ]
    if len({gpu.accelerator for gpu in gpus}) != 1:
        return stated, problems
    return stated._replace(gpus=gpus, is_for_file=True), problems


def _check_any_gpu(request: GpuRequest, results: Sequence[ScenarioResult]) -> Iterator[Problem]:
    """Report a job that asks for a GPU, whichever it gets, and installs only builds for the CPU."""
    settled = [each.candidates for each in results if each.candidates and not each.scenario.stated_target.gpus]
    if settled and all(each.settled and each.settled.accelerator is Accelerator.CPU for each in settled):
        message = f"the job asks for a GPU on line {request.place.line}, and torch {settled[0].settled} cannot use one"
        yield make_problem_at(settled[0].requirement.place, error("cpu-build", message, "Take a CUDA build."))


def _find_gpu(name: str, known: Knowledge) -> Gpu | None:
    """Return the GPU of a name such as `nvidia_a100-sxm4-80gb` or `a100_3g.20gb`, by the longest start that is one."""
    words = re.split(r"[-_]", name.lower().removeprefix("gpu").lstrip("-_"))
    for end in range(len(words), 0, -1):
        text = " ".join(words[:end])
        # A node's other features, such as `cpu` or `8.0`, are no GPUs.
        if re.search(r"[a-z] ?[0-9]|[0-9]{4}|titan", text):
            with contextlib.suppress(BadValue):
                return known.catalogue.find(text)
    return None
