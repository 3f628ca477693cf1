"""From a failure to its likely cause and fix."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Iterable, Sequence

from resolver.probe.results import Stage, StageProblem


@dataclass(frozen=True)
class Cause:
    """A likely cause of a failure.

    It applies where the stage and the code are among those listed, if any are, and the pattern is found.
    """

    hint: str
    pattern: str
    stages: list[str]
    codes: list[str]

    def explains(self, stage: Stage, problem: StageProblem) -> bool:
        return (
            stage.name in (self.stages or [stage.name])
            and problem.code in (self.codes or [problem.code])
            and re.search(self.pattern, f"{problem.message}\n{stage.output}") is not None
        )


def add_causes(stages: Iterable[Stage], causes: Sequence[Cause]) -> list[Stage]:
    """Return the stages, with each error's hint starting with the first cause that explains it."""

    def with_cause(stage: Stage, problem: StageProblem) -> StageProblem:
        likely = next((cause for cause in causes if cause.explains(stage, problem)), None)
        if likely is None or problem.severity != "error":
            return problem
        return replace(problem, hint=f"{likely.hint}\n{problem.hint}".strip())

    annotated = []
    for stage in stages:
        annotated.append(replace(stage, problems=tuple(with_cause(stage, problem) for problem in stage.problems)))
    return annotated
