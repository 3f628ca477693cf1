"""A clash in the user's terms: a short chain of who needs what."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from resolver.findings import Finding, error
from resolver.solvers.named import KEY_HINTS
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.clash import Clash, Step
from resolver.solvers.pip.problem import Problem
from resolver.solvers.pip.reading import BUILD_HINT, NEEDS_BUILD
from resolver.solvers.pip.unavailable import Reason, explain_unavailable, mention_other_failures
from resolver.solvers.pip.wheels import Unusable


def explain_conflict(clash: Clash, problem: Problem) -> Finding:
    name = clash.name
    chains = [step for step in clash.steps if step.parent]
    asked = [Step(need) for need in problem.asked.get(name, ()) if need.specifier or need.extras or not chains]
    lines = [write_chain(step, problem, count_all=len(chains) == 1) for step in [*chains, *asked]]
    reason = explain_unavailable(name, [step.need for step in [*chains, *asked]], problem)
    reasons = [*filter(None, [reason]), *list_skipped(clash, problem)]
    lines += [each.text for each in reasons]
    lines += [write_chain(step, problem) for step in clash.limits]

    if name != "torch" and problem.graph.sources.list_releases(name) is None:
        code, hint = "unknown-package", "Check its spelling, and that the index is the right one."
    elif any(NEEDS_BUILD.why in line for line in lines):
        code, hint = "needs-build", BUILD_HINT
    else:
        code = "conflict"
        hint = suggest_keys(reasons) or "Loosen or remove one of these requirements, or change `python` or `torch`."
    headline = "the packages need another torch:" if name == "torch" else f"no release of {name} can be locked:"
    return error(code, "\n".join([headline, *dict.fromkeys(lines)]), hint)


def write_chain(last: Step, problem: Problem, count_all: bool = False, with_spec: bool = True) -> str:
    """Return text such as `the spec asks for a; a 1.0 needs b>=2; b 2.0 needs c<3`.

    The last link says how many other releases failed too; with `count_all`, each does.
    """
    first, *rest = last.list_chain()
    is_torchs = first.need.name == "torch" and bool(rest)
    parts = [f"the spec asks for {first.need}"] if (with_spec or not rest) and not is_torchs else []
    for step in rest:
        assert step.parent
        who = f"torch {problem.graph.sources.build}" if step.parent.name == "torch" else step.parent
        others = mention_other_failures(step.others, step.parent.name) if count_all or step is last else ""
        unstated = f" ({step.need.why})" if step.need.why else ""
        parts.append(f"{who} needs {step.need}{unstated}{others}")
    return "; ".join(parts)


def list_skipped(clash: Clash, problem: Problem) -> Iterator[Reason]:
    """Yield the newer releases of the packages on the chains that only the target rules out. One might have done."""
    for step in dict.fromkeys(each for last in clash.steps for each in last.list_chain()):
        if step.parent and step.before:
            yield from _list_newer_unusable(step.parent, [step.before.need], problem)
    needs = [step.need for step in clash.steps]
    if clash.name != "torch" and (best := next(problem.list_candidates(clash.name, needs), None)):
        yield from _list_newer_unusable(best, needs, problem)


def _list_newer_unusable(taken: Candidate, needs: Sequence[Dependency], problem: Problem) -> Iterator[Reason]:
    """Yield the newest release for each of the spec's keys that rules one out."""
    if taken.name in problem.graph.sources.family:
        return
    # A bounded search is for the newest that `exclude-newer` allows, so later releases are beside the point.
    told: set[str | None] = {None, "exclude-newer"} if problem.bounds else {None}
    for release in problem.list_matching(taken.name, needs):
        if release.version <= taken.version:
            return
        picked = release.wheel()
        if isinstance(picked, Unusable) and picked.key not in told and not release.version.is_prerelease:
            told.add(picked.key)
            yield Reason(f"{release.name} {release.version} {picked.why}", picked)


def suggest_keys(reasons: list[Reason]) -> str:
    keys = (reason.unusable.key for reason in reasons if reason.unusable and reason.unusable.key)
    from_rules = (reason.unusable.hint for reason in reasons if reason.unusable and reason.unusable.hint)
    return " ".join(dict.fromkeys([*(KEY_HINTS[key] for key in keys), *from_rules]))
