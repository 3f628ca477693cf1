"""Following one scenario's install steps in order. The last install of torch wins."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

from resolver.findings import error, note, warning
from resolver.matrix.check_data import is_usual_companion
from resolver.readers.declared import TORCH, DeclaredRequirement, InstallStep, all_allow
from resolver.simulation import (
    build_fit,
    companion_variants,
    compilation,
    drift,
    grading,
    image,
    indexes,
    libraries,
    neighbours,
    torch_dependents,
    wheel_tags,
)
from resolver.simulation.problem import Problem, make_problem_at
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates, list_allowed_releases
from resolver.simulation.torch_dependents import TorchDependent


def simulate_install(scenario: Scenario) -> Installation:
    """Return what the scenario's steps leave installed, with the problems met on the way."""
    installation = Installation(scenario)
    for step in scenario.steps:
        installation.install_step(step)
    installation.finish()
    return installation


class Installation:
    """What is installed so far. It starts with the base image's torch, if there is one."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        #: The torch that the scenario ends with.
        self.candidates, self.problems = image.find_image_torch(scenario)
        #: What is installed against torch, with what is wrong with it beside the torch of the moment.
        self._installed: dict[str, tuple[TorchDependent, list[Problem]]] = {}

    def _add(self, step: InstallStep, problems: Iterable[Problem]) -> None:
        self.problems += _adjust_for_step(step, problems)

    def install_step(self, step: InstallStep) -> None:
        scenario, before = self._scenario, self.candidates
        if "torch" in step.removes:
            self.candidates = None
        self._installed = {name: each for name, each in self._installed.items() if name not in step.removes}
        dependents = torch_dependents.list_dependents(step, scenario.matrix)
        new = [dependent for dependent in dependents if not self._is_satisfied(dependent)]
        asked = [requirement for requirement in step.requirements if requirement.name in TORCH[step.conda]]
        if any(not requirement.constraint for requirement in asked):
            self._install_torch(step, asked, new)
        elif bringer := self._find_torch_bringer(step, new):
            self._install_torch_for(step, asked, bringer, new)
        candidates = self.candidates
        if candidates is None:
            return
        if candidates is not before:
            self._judge_again(step, candidates)
        for dependent in new:
            found = _adjust_for_step(step, self._judge(dependent, candidates))
            # No other torch mends a lack of kernels, and an installer stops at a pair that it knows to clash.
            self.problems += [problem for problem in found if dependent.binds or problem.of_hardware]
            self._installed[dependent.requirement.name] = drift.narrow_to_installed(dependent, candidates), found
        if candidates.step is not step and not step.conda and not candidates.from_image:
            # pip goes through with it, and only then reports what torch lacks.
            later = libraries.check_pins(scenario, candidates._replace(step=step))
            self._add(step, (problem.soften()._replace(edit=None) for problem in later))
        self._add(step, indexes.check_spelling(step))
        others = (
            {requirement.name for requirement in step.requirements}
            - {dependent.requirement.name for dependent in dependents}
            - {*TORCH[step.conda]}
        )
        self._add(step, grading.check_packages(scenario, step, others, candidates))
        self._add(step, compilation.check_compiler(scenario, step, candidates))
        self._add(step, indexes.check_hidden_packages(step, bool(candidates.requirement.label)))
        self._add(step, indexes.check_copies(step))
        self._add(step, wheel_tags.check_wheel_tags(scenario, step))

    def _judge(self, dependent: TorchDependent, candidates: TorchCandidates) -> Iterator[Problem]:
        yield from grading.check_packages(self._scenario, dependent.step, [dependent.requirement.name], candidates)
        yield from drift.check_undeclared(self._scenario, dependent, candidates)
        yield from companion_variants.check_index(self._scenario, dependent, candidates)
        yield from companion_variants.check_own_source(self._scenario, dependent, candidates)

    def _judge_again(self, step: InstallStep, candidates: TorchCandidates) -> None:
        """Judge what earlier steps installed beside the torch that this step has put in place of theirs."""
        for name, (dependent, _) in self._installed.items():
            found = (
                self._judge(dependent, candidates)
                if dependent.requirement.versions
                else drift.check_left_behind(self._scenario, dependent, candidates)
            )
            self._installed[name] = (
                dependent,
                [problem._replace(edit=None) for problem in _adjust_for_step(step, found)],
            )

    def _is_satisfied(self, dependent: TorchDependent) -> bool:
        """Return whether the line has no version, and so leaves alone what an earlier step or the image installed."""
        name, held = dependent.requirement.name, self.candidates
        asked = [requirement for requirement in dependent.step.requirements if requirement.name == "torch"]
        if held and held.releases and not all_allow(asked, held.release):
            # Its torch goes, and the installer looks for a release that fits the new one.
            return False
        in_image = self.candidates and self.candidates.from_image and is_usual_companion(name)
        return (
            not dependent.requirement.versions
            and not dependent.step.upgrade
            and bool(name in self._installed or in_image)
        )

    def _find_torch_bringer(self, step: InstallStep, new: Sequence[TorchDependent]) -> TorchDependent | None:
        """Return the package for whose sake the installer adds a torch, or replaces the one that is there."""
        if step.no_deps or step.solved:
            return None
        if self.candidates is None:
            return min(
                (dependent for dependent in new if dependent.releases),
                key=lambda dependent: not dependent.binds,
                default=None,
            )
        return next((dependent for dependent in new if self._replaces_torch(dependent, self.candidates)), None)

    def _replaces_torch(self, dependent: TorchDependent, held: TorchCandidates) -> bool:
        """Return whether pip gives up the installed torch for the newest release of this package that it is offered."""
        if not held.releases or not dependent.releases:
            return False
        if dependent.binds and not any(map(dependent.fits, held.releases)):
            return True
        if (
            dependent.step.conda
            or dependent.step.first_index
            or any(requirement.name == "torch" for requirement in dependent.step.requirements)
        ):
            return False
        newest = next(
            (release for release in dependent.releases if drift.is_offered(self._scenario, dependent, release)), None
        )
        return bool(newest and newest.is_declared and not newest.fits(held.release))

    def _install_torch_for(
        self,
        step: InstallStep,
        constraints: list[DeclaredRequirement],
        dependent: TorchDependent,
        new: Sequence[TorchDependent],
    ) -> None:
        scenario, requirement, held = self._scenario, dependent.requirement, self.candidates
        label = requirement.label if requirement.name in scenario.matrix.companions.names else None
        torch = DeclaredRequirement(
            TORCH[step.conda][0], requirement.text, requirement.place, label=label, channel=requirement.channel
        )
        self.candidates = self._resolve_torch(step, [*constraints, torch], new)
        if held is None and not step.conda and not (step.closed and scenario.declared.complete):
            # Such a file is often used after torch was installed by hand.
            self.candidates = self.candidates._replace(is_guess=True)
        if held is None or not self.candidates.releases or self.candidates.release == held.release:
            return
        message = (
            f"`{requirement.text}` brings torch {self.candidates.release} in place of that of `{held.requirement.text}`"
        )
        hint = f"Pin the {requirement.name} that is built for torch {held.release}."
        if held.step.conda and not step.conda:
            finding = warning if any(map(dependent.fits, held.releases)) or scenario.declared.base else error
            self._add(step, [make_problem_at(requirement.place, finding("mixed-managers", f"pip's {message}", hint))])
        else:
            self._add(step, [make_problem_at(requirement.place, warning("torch-replaced", message, hint))])

    def _install_torch(
        self, step: InstallStep, asked: list[DeclaredRequirement], new: Sequence[TorchDependent]
    ) -> None:
        held, requirement = self.candidates, torch_dependents.find_most_specific(asked)
        is_kept = held is not None and self._keeps_torch(held, step, asked) and not self._find_torch_bringer(step, new)
        if not is_kept:
            self.candidates = self._resolve_torch(step, asked, new)
        if held is None or not held.step.conda or step.conda:
            return
        conda = f"conda's `{held.requirement.text}`"
        hint = "Let one of them install torch."
        if is_kept:
            self._add(
                step,
                [
                    make_problem_at(
                        requirement.place,
                        note("mixed-managers", f"pip is asked for torch too, and keeps {conda}", hint),
                    )
                ],
            )
            return
        differs = not any(all_allow(asked, version) for version in held.releases) if held.releases else False
        is_sure = differs and self._scenario.declared.base is None and not step.unsourced
        message = (
            f"pip installs `{requirement.text}` over {conda},"
            f" and conda's packages stay linked to the torch that is gone"
        )
        self._add(
            step, [make_problem_at(requirement.place, (error if is_sure else warning)("mixed-managers", message, hint))]
        )

    def _keeps_torch(self, held: TorchCandidates, step: InstallStep, asked: Sequence[DeclaredRequirement]) -> bool:
        """Return whether the installer finds the lines met already."""
        requirement = torch_dependents.find_most_specific(asked)
        if requirement.opaque or requirement.wheels or step.upgrade or (step.conda and not held.step.conda):
            return False
        if not held.releases:
            return not requirement.exact or (
                held.requirement.exact == requirement.exact and requirement.label in (None, held.requirement.label)
            )
        build = held.likeliest
        has_label = requirement.label is None or bool(
            build and not build.source.is_conda and build.variant == requirement.label
        )
        return has_label and all_allow(asked, held.release)

    def _resolve_torch(
        self, step: InstallStep, asked: Sequence[DeclaredRequirement], new: Sequence[TorchDependent]
    ) -> TorchCandidates:
        requirement = torch_dependents.find_most_specific(asked)
        if requirement.opaque:
            if step.conda and re.search(r"\+(cu|cpu|rocm)", requirement.text):
                message = f"`{requirement.text}` has a label of pip's, which no conda build has"
                self._add(
                    step,
                    [
                        make_problem_at(
                            requirement.place, error("no-such-build", message, "Drop it, or install torch with pip.")
                        )
                    ],
                )
            else:
                self._add(
                    step,
                    [
                        make_problem_at(
                            requirement.place, note("not-checked", f"what `{requirement.text}` installs is unknown")
                        )
                    ],
                )
            return TorchCandidates(requirement, step)
        linked = self._scenario.matrix.find_linked_build()
        if linked and requirement.wheels and all_allow(asked, linked.torch):
            return TorchCandidates(requirement, step, [linked.torch], lambda _: [linked])
        if other := next((line for line in asked if line.label not in (None, requirement.label)), None):
            message = f"no torch can satisfy `{requirement.text}` and `{other.text}`"
            self._add(
                step, [make_problem_at(other.place, error("conflict", message, "Keep one, or give each a marker."))]
            )
            return TorchCandidates(requirement, step)
        releases, problems = list_allowed_releases(asked, self._scenario.matrix)
        if not releases and not step.conda:
            problems = [indexes.excuse_vendor_release(step, requirement, problem) for problem in problems]
        self._add(step, problems)
        if not releases:
            return TorchCandidates(requirement, step)
        # A companion that stands alone is used with a torch that fits it, installed by other means.
        is_alone = self.candidates is None and not any(
            requirement.name in TORCH[step.conda] for requirement in step.requirements
        )
        for dependent in (
            dependent
            for dependent in new
            if dependent.binds or (is_alone and (dependent.leads or (dependent.requirement.exact and not step.closed)))
        ):
            # A bare name has a release for nearly every torch, so only the newest need a look.
            fitting = (
                filter(dependent.fits, releases)
                if dependent.requirement.versions
                else dropwhile(dependent.misses, releases)
            )
            releases = [*fitting] or releases
        if step.conda:
            from resolver.simulation.from_channels import find_conda_candidates as find_candidates
        else:
            from resolver.simulation.from_wheels import find_wheel_candidates as find_candidates
        found, problems = find_candidates(self._scenario, step, requirement, releases)
        self._add(step, problems)
        if not step.conda:
            self._add(step, libraries.check_pins(self._scenario, found))
        # Where the build is unknown, the release may still be known, and its companions with it.
        is_stable = not any(problem.finding.code == "nightly" for problem in problems)
        return found if found.releases or len(releases) > 1 or not is_stable else found._replace(releases=releases)

    def finish(self) -> None:
        scenario, candidates = self._scenario, self.candidates
        if candidates is None:
            return
        self.problems += [problem for _, found in self._installed.values() for problem in found]
        self._add(candidates.step, build_fit.check_builds(scenario, candidates))
        self._add(candidates.step, libraries.check_together(scenario, candidates))
        self._add(candidates.step, libraries.check_issue_limits(scenario, candidates))
        self._add(candidates.step, neighbours.check_neighbours(scenario, candidates))
        self._add(candidates.step, image.check_libc(scenario, candidates))


def _adjust_for_step(step: InstallStep, problems: Iterable[Problem]) -> list[Problem]:
    """Drop the edits for a solver's output, and soften the errors of a step that may never run."""
    found = [problem.soften() if step.doubtful else problem for problem in problems]
    return [problem._replace(edit=None) if step.solved else problem for problem in found]
