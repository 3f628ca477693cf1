"""One scene, step by step: the last install of torch wins."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

from resolver.findings import error, note, warning
from resolver.readers.declared import Step, Wanted, all_allow
from resolver.simulation import (
    build_fit,
    companion_variants,
    compilation,
    drift,
    grading,
    image,
    indexes,
    libraries,
    torch_dependents,
    wheel_tags,
)
from resolver.simulation.problem import Problem, at
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply, allowed_releases
from resolver.simulation.torch_dependents import Bond

#: What installs torch itself, for pip and for conda.
TORCH = {False: ("torch",), True: ("pytorch", "pytorch-gpu", "pytorch-cpu")}


class Walk:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        #: The torch that the scene ends with.
        self.supply, self.problems = image.own_torch(scene)
        #: What is installed against torch, with what is wrong with it beside the torch of the moment.
        self._installed: dict[str, tuple[Bond, list[Problem]]] = {}
        for step in scene.steps:
            self._step(step)
        self._finish()

    def _add(self, step: Step, problems: Iterable[Problem]) -> None:
        self.problems += _as_of(step, problems)

    def _step(self, step: Step) -> None:
        scene, before = self._scene, self.supply
        if "torch" in step.removes:
            self.supply = None
        self._installed = {name: each for name, each in self._installed.items() if name not in step.removes}
        bonds = torch_dependents.bonds(step, scene.matrix)
        new = [bond for bond in bonds if not self._is_satisfied(bond)]
        asked = [each for each in step.wanted if each.name in TORCH[step.conda]]
        if any(not each.constraint for each in asked):
            self._install(step, asked, new)
        elif bringer := self._bringer(step, new):
            self._bring(step, asked, bringer, new)
        supply = self.supply
        if supply is None:
            return
        if supply is not before:
            self._judge_again(step, supply)
        for bond in new:
            found = _as_of(step, self._judge(bond, supply))
            # No other torch mends a lack of kernels, and an installer stops at a pair that it knows to clash.
            self.problems += [each for each in found if bond.binds or each.of_hardware]
            self._installed[bond.wanted.name] = drift.as_installed(bond, supply), found
        if supply.step is not step and not step.conda and not supply.from_image:
            # pip goes through with it, and only then reports what torch lacks.
            later = libraries.check_pins(scene, supply._replace(step=step))
            self._add(step, (each.softened()._replace(edit=None) for each in later))
        self._add(step, indexes.misspelt(step))
        others = {each.name for each in step.wanted} - {bond.wanted.name for bond in bonds} - {*TORCH[step.conda]}
        self._add(step, grading.check_packages(scene, step, others, supply))
        self._add(step, compilation.check_compiler(scene, step, supply))
        self._add(step, indexes.hidden(step, bool(supply.wanted.label)))
        self._add(step, wheel_tags.check_wheel_tags(scene, step))

    def _judge(self, bond: Bond, supply: Supply) -> Iterator[Problem]:
        yield from grading.check_packages(self._scene, bond.step, [bond.wanted.name], supply)
        yield from drift.check_undeclared(self._scene, bond, supply)
        yield from companion_variants.check_index(self._scene, bond, supply)

    def _judge_again(self, step: Step, supply: Supply) -> None:
        """Judge what earlier steps installed beside the torch that this step has put in place of theirs."""
        for name, (bond, _) in self._installed.items():
            found = self._judge(bond, supply) if bond.wanted.versions else drift.left_behind(self._scene, bond, supply)
            self._installed[name] = bond, [each._replace(edit=None) for each in _as_of(step, found)]

    def _is_satisfied(self, bond: Bond) -> bool:
        """A line with no version leaves alone what an earlier step or the image installed."""
        name, held = bond.wanted.name, self.supply
        asked = [each for each in bond.step.wanted if each.name == "torch"]
        if held and held.releases and not all_allow(asked, held.release):
            # Its torch goes, and the installer looks for a release that fits the new one.
            return False
        in_image = self.supply and self.supply.from_image and name in ("torchvision", "torchaudio")
        return not bond.wanted.versions and not bond.step.upgrade and bool(name in self._installed or in_image)

    def _bringer(self, step: Step, new: Sequence[Bond]) -> Bond | None:
        """The package for whose sake the installer adds a torch, or replaces the one that is there."""
        if step.no_deps or step.solved:
            return None
        if self.supply is None:
            return min((bond for bond in new if bond.releases), key=lambda bond: not bond.binds, default=None)
        return next((bond for bond in new if self._outgrows(bond, self.supply)), None)

    def _outgrows(self, bond: Bond, held: Supply) -> bool:
        """pip takes the newest release that it is offered, and gives up an installed torch for it."""
        if not held.releases or not bond.releases:
            return False
        if bond.binds and not any(map(bond.fits, held.releases)):
            return True
        if bond.step.conda or bond.step.first_index or any(each.name == "torch" for each in bond.step.wanted):
            return False
        newest = next((each for each in bond.releases if drift.is_offered(self._scene, bond, each)), None)
        return bool(newest and newest.is_declared and not newest.fits(held.release))

    def _bring(self, step: Step, constraints: list[Wanted], bond: Bond, new: Sequence[Bond]) -> None:
        scene, wanted, held = self._scene, bond.wanted, self.supply
        label = wanted.label if wanted.name in scene.matrix.companions.names else None
        torch = Wanted(TORCH[step.conda][0], wanted.text, wanted.place, label=label, channel=wanted.channel)
        self.supply = self._resolve(step, [*constraints, torch], new)
        if held is None and not step.conda and not (step.closed and scene.environment.complete):
            # Such a file is often used after torch was installed by hand.
            self.supply = self.supply._replace(is_guess=True)
        if held is None or not self.supply.releases or self.supply.release == held.release:
            return
        message = f"`{wanted.text}` brings torch {self.supply.release} in place of that of `{held.wanted.text}`"
        hint = f"Pin the {wanted.name} that is built for torch {held.release}."
        if held.step.conda and not step.conda:
            finding = warning if any(map(bond.fits, held.releases)) or scene.environment.base else error
            self._add(step, [at(wanted.place, finding("mixed-managers", f"pip's {message}", hint))])
        else:
            self._add(step, [at(wanted.place, warning("torch-replaced", message, hint))])

    def _install(self, step: Step, asked: list[Wanted], new: Sequence[Bond]) -> None:
        held, wanted = self.supply, torch_dependents.foremost(asked)
        is_kept = held is not None and self._keeps(held, step, asked) and not self._bringer(step, new)
        if not is_kept:
            self.supply = self._resolve(step, asked, new)
        if held is None or not held.step.conda or step.conda:
            return
        conda = f"conda's `{held.wanted.text}`"
        hint = "Let one of them install torch."
        if is_kept:
            self._add(
                step, [at(wanted.place, note("mixed-managers", f"pip is asked for torch too, and keeps {conda}", hint))]
            )
            return
        differs = not any(all_allow(asked, each) for each in held.releases) if held.releases else False
        is_sure = differs and self._scene.environment.base is None and not step.unsourced
        message = (
            f"pip installs `{wanted.text}` over {conda}, and conda's packages stay linked to the torch that is gone"
        )
        self._add(step, [at(wanted.place, (error if is_sure else warning)("mixed-managers", message, hint))])

    def _keeps(self, held: Supply, step: Step, asked: Sequence[Wanted]) -> bool:
        """Whether the installer finds the lines met already."""
        wanted = torch_dependents.foremost(asked)
        if wanted.opaque or wanted.wheels or step.upgrade or (step.conda and not held.step.conda):
            return False
        if not held.releases:
            return not wanted.exact or (held.wanted.exact == wanted.exact and wanted.label in (None, held.wanted.label))
        build = held.likeliest
        has_label = wanted.label is None or bool(build and not build.source.is_conda and build.variant == wanted.label)
        return has_label and all_allow(asked, held.release)

    def _resolve(self, step: Step, asked: Sequence[Wanted], new: Sequence[Bond]) -> Supply:
        wanted = torch_dependents.foremost(asked)
        if wanted.opaque:
            if step.conda and re.search(r"\+(cu|cpu|rocm)", wanted.text):
                message = f"`{wanted.text}` has a label of pip's, which no conda build has"
                self._add(
                    step, [at(wanted.place, error("no-such-build", message, "Drop it, or install torch with pip."))]
                )
            else:
                self._add(step, [at(wanted.place, note("not-checked", f"what `{wanted.text}` installs is unknown"))])
            return Supply(wanted, step)
        if other := next((each for each in asked if each.label not in (None, wanted.label)), None):
            message = f"no torch can satisfy `{wanted.text}` and `{other.text}`"
            self._add(step, [at(other.place, error("conflict", message, "Keep one, or give each a marker."))])
            return Supply(wanted, step)
        releases, problems = allowed_releases(asked, self._scene.matrix)
        self._add(step, problems)
        if not releases:
            return Supply(wanted, step)
        # A companion that stands alone is used with a torch that fits it, installed by other means.
        is_alone = self.supply is None and not any(each.name in TORCH[step.conda] for each in step.wanted)
        for bond in (each for each in new if each.binds or (is_alone and each.wanted.exact and not step.closed)):
            # A bare name has a release for nearly every torch, so only the newest need a look.
            fitting = filter(bond.fits, releases) if bond.wanted.versions else dropwhile(bond.misses, releases)
            releases = [*fitting] or releases
        if step.conda:
            from resolver.simulation.from_channels import supply
        else:
            from resolver.simulation.from_wheels import supply
        found, problems = supply(self._scene, step, wanted, releases)
        self._add(step, problems)
        if not step.conda:
            self._add(step, libraries.check_pins(self._scene, found))
        # Where the build is unknown, the release may still be known, and its companions with it.
        is_stable = not any(each.finding.code == "nightly" for each in problems)
        return found if found.releases or len(releases) > 1 or not is_stable else found._replace(releases=releases)

    def _finish(self) -> None:
        scene, supply = self._scene, self.supply
        if supply is None:
            return
        self.problems += [problem for _, found in self._installed.values() for problem in found]
        self._add(supply.step, build_fit.check(scene, supply))
        self._add(supply.step, libraries.check_together(scene, supply))
        self._add(supply.step, libraries.check_issue_limits(scene, supply))
        self._add(supply.step, image.against_torch(scene, supply))


def _as_of(step: Step, problems: Iterable[Problem]) -> list[Problem]:
    """A solver's output is mended by solving again, and a step that may never run proves nothing."""
    found = [each.softened() if step.doubtful else each for each in problems]
    return [each._replace(edit=None) if step.solved else each for each in found]
