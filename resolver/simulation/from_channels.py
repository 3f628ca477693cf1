"""Which pytorch conda takes: the first channel that has it supplies it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from packaging.version import Version

from resolver.build import Build, Source
from resolver.findings import error, listed, note, warning
from resolver.matrix import unknown_releases
from resolver.matrix.build_strings import python_of
from resolver.matrix.builds import Matrix
from resolver.matrix.check_data import facts
from resolver.matrix.conda import CHANNELS, source_of
from resolver.ranges import allows
from resolver.readers.declared import Step, Wanted
from resolver.simulation.conda_flavour import Flavour
from resolver.simulation.problem import Problem, at
from resolver.simulation.scenario import Scene
from resolver.simulation.torch_candidates import Supply
from resolver.target import Platform


def supply(scene: Scene, step: Step, wanted: Wanted, releases: Sequence[Version]) -> tuple[Supply, list[Problem]]:
    conda = scene.matrix.conda
    flavour = Flavour(step, wanted, conda.facts["cuda_packages"])
    names = _suppliers(scene, step, wanted)
    if names[:1] == ["pytorch-nightly"]:
        return Supply(wanted, step), [
            at(wanted.place, note("nightly", "pytorch comes from a nightly channel, not checked"))
        ]
    problems = list(_order(scene, step, wanted, flavour, names))
    source = source_of(names[0]) if names else None
    python = python_of(wanted.build or "")
    if python and python not in scene.pythons and not step.solved:
        message = f"`{wanted.text}` is built for Python {python}, not {scene.pythons[0]}"
        return Supply(wanted, step), [at(wanted.place, error("python", message, "Leave the build string out."))]
    if certain := _certain(scene, step, wanted, flavour, source, releases[0]):
        return Supply(wanted, step, releases[:1], lambda _: [certain]), list(
            _edited_by_hand(scene, wanted, flavour, certain)
        )
    if source is None:
        message = "pytorch comes from a channel whose builds are unknown, not checked"
        return Supply(wanted, step), problems or [at(wanted.place, note("not-checked", message))]
    # With flexible priority, conda's default, a later channel supplies what the first one lacks.
    later = [each for each in map(source_of, names[1:]) if each and each is not source]
    sources = [source, *later] if problems else [source]
    if not any(_builds(scene, source, release) for release in releases):
        problems.append(_no_release(scene, wanted, flavour, names, releases))
        if problems[-1].is_error or not later:
            return Supply(wanted, step), problems
        sources = later

    @cache
    def admitted(release: Version) -> list[Build]:
        offered = [build for each in sources for build in _builds(scene, each, release)]
        builds = list(filter(flavour.admits, offered))
        return [build for build in reversed(builds) if not (python and python not in build.pythons)]

    is_guess = len(sources) > 1 or sources != [source]
    result = Supply(wanted, step, releases, lambda release: list(filter(scene.takes, admitted(release))), is_guess)
    if build := result.likeliest:
        return result, [*problems, *([] if is_guess else _left_to_solver(scene, result, build, flavour))]
    if newest := next((release for release in releases if admitted(release)), None):
        # Only the pytorch channel's list is sure, and another channel may have this Python.
        elsewhere = any(scene.takes(build) for each in later for build in _builds(scene, each, newest))
        is_guess = is_guess or source is Source.CONDA_FORGE or (elsewhere and "pytorch-cuda" not in flavour.cudas)
        return Supply(wanted, step, [newest], lambda release: admitted(release)[:1], is_guess), problems
    if allows(wanted.versions, "1.6"):
        return Supply(wanted, step), problems
    problem = _no_flavour(scene, wanted, flavour, sources[0], releases)
    return Supply(wanted, step), [*problems, problem.softened() if is_guess else problem]


def _certain(
    scene: Scene, step: Step, wanted: Wanted, flavour: Flavour, source: Source | None, release: Version
) -> Build | None:
    """The build where the file itself shows it, whatever the matrix lists."""
    conda, python = scene.matrix.conda, python_of(wanted.build or "")
    variant = "cpu" if flavour.is_cpu else flavour.variant
    if variant == "cpu" and scene.platform is Platform.MACOS and scene.wants_gpu:
        variant = "mps"
    if step.solved and variant and python and (source := source or conda.named_like(wanted.build or "")):
        return conda.build(source, release, variant, scene.platform, [python])
    if variant and flavour.is_cpu and source is None:
        # Nothing that is judged of a CPU build depends on its channel.
        return conda.build(Source.CONDA_FORGE, release, variant, scene.platform, scene.pythons)
    return None


def _edited_by_hand(scene: Scene, wanted: Wanted, flavour: Flavour, build: Build) -> Iterator[Problem]:
    """What no solver can have put in a list: a release past the pytorch channel's end, or another CUDA's selector."""
    if build.source is not Source.CONDA_PYTORCH:
        return
    if build.torch > max(each.torch for each in _listed(scene.matrix, Platform.LINUX, build.source)):
        yield _no_release(scene, wanted, flavour, [CHANNELS[build.source]], [build.torch])
    elif (
        build.cuda
        and not flavour.admits(build)
        and (line := flavour.cudas.get(flavour.selector(build.source, build.torch)))
    ):
        message = f"pytorch {build.torch} is built for CUDA {build.cuda}, which `{line.text}` rules out"
        yield at(line.place, warning("cuda-libraries", message, f"Use `{line.name}={build.cuda}`, or export again."))


def _builds(scene: Scene, source: Source, release: Version) -> list[Build]:
    return scene.distinct(_listed(scene.matrix, scene.platform, source, release))


@cache
def _listed(matrix: Matrix, platform: Platform, source: Source, release: Version | None = None) -> list[Build]:
    return matrix.conda.builds(platform, source, release)


def _suppliers(scene: Scene, step: Step, wanted: Wanted) -> list[str]:
    """The channels that have pytorch, in the order in which they are asked."""
    if wanted.channel:
        return [wanted.channel]
    conda = scene.matrix.conda
    names = [channel.name for channel in step.channels]
    source = conda.named_like(wanted.build or "")
    if source is Source.CONDA_PYTORCH or (source and (CHANNELS[source] in names or not names)):
        return [CHANNELS[source]]
    if not names and any(each.name == "pytorch-cuda" for each in step.wanted):
        # The channels are given elsewhere, and only one has this package.
        return [CHANNELS[Source.CONDA_PYTORCH]]
    others = facts()["other_suppliers"]["names"]
    found = [name for name in names if source_of(name) or name == "pytorch-nightly" or re.fullmatch(others, name)]
    if "nodefaults" not in names and "defaults" not in found:
        found.append("defaults")
    return found


def _order(scene: Scene, step: Step, wanted: Wanted, flavour: Flavour, names: list[str]) -> Iterator[Problem]:
    pytorch = CHANNELS[Source.CONDA_PYTORCH]
    if step.solved or scene.platform is Platform.MACOS or not names or names[0] == pytorch:
        return
    if "pytorch-cuda" in flavour.cudas or (pytorch in names and (flavour.asks_for_cuda or scene.wants_gpu)):
        if flavour.is_cpu or flavour.is_gpu:
            return
        why = (
            f"{names[0]} has priority over the pytorch channel"
            if pytorch in names
            else "the pytorch channel is not asked"
        )
        selects = ", where `pytorch-cuda` selects nothing" if "pytorch-cuda" in flavour.cudas else ""
        message = f"{why}, so pytorch comes from {names[0]}{selects}, and it may be a CPU build"
        hint = "Put `pytorch` first in the order of channels, or write `pytorch::pytorch`."
        yield at(wanted.place, warning("channel-order", message, hint))


def _no_release(
    scene: Scene, wanted: Wanted, flavour: Flavour, names: list[str], releases: Sequence[Version]
) -> Problem:
    conda, source = scene.matrix.conda, source_of(names[0])
    assert source is not None
    if not conda.is_surveyed(source, releases[0]):
        return at(wanted.place, unknown_releases.newer_than_matrix(f"`{wanted.text}` on {names[0]}", scene.matrix))
    has = sorted({build.torch for build in _listed(scene.matrix, scene.platform, source)})
    message = f"the {names[0]} channel has no `{wanted.text}` for {scene.platform}"
    if has and has[-1] < releases[-1]:
        message += f": it ends at {has[-1]}"
        hint = f"Use pytorch {has[-1]}, or take a later one from conda-forge or with pip."
    else:
        near = [each for each in has if each < releases[-1]][-1:] + [each for each in has if each > releases[0]][:1]
        hint = f"It has {listed(near)}." if near else "Take it from another channel, or with pip."
    # Only the pytorch channel's list is sure, and only its builds go with pytorch-cuda.
    is_sure = source is Source.CONDA_PYTORCH and (len(names) == 1 or "pytorch-cuda" in flavour.cudas)
    if not is_sure and names[1:]:
        message += f"; {names[1]} can supply it only where channel priority is not strict"
    is_sure = is_sure and (scene.is_told or scene.platform is not Platform.MACOS)
    return at(wanted.place, (error if is_sure else warning)("no-such-build", message, hint))


def _no_flavour(scene: Scene, wanted: Wanted, flavour: Flavour, source: Source, releases: Sequence[Version]) -> Problem:
    release = next((each for each in releases if _builds(scene, source, each)), releases[0])
    builds = _builds(scene, source, release)
    cudas = [build.cuda for build in builds if build.cuda]
    hint = f"pytorch {release} has CUDA {listed(cudas)} there." if cudas else ""
    line = flavour.cudas.get(flavour.selector(source, release)) or next(iter(flavour.cudas.values()), None)
    where = f"the {CHANNELS[source]} channel has no build of `{wanted.text}` for {scene.platform}"
    is_sure = source is Source.CONDA_PYTORCH
    if line is None or flavour.is_cpu or (flavour.variant and all(each.variant != flavour.variant for each in builds)):
        return at(wanted.place, (error if is_sure else warning)("no-such-build", where, hint))
    if flavour.is_gpu:
        return at(line.place, (error if is_sure else warning)("no-such-build", f"{where} with `{line.text}`", hint))
    message = f"{where} with `{line.text}`, so conda satisfies both lines with a CPU build, or one of another CUDA"
    return at(line.place, (error if is_sure or scene.wants_gpu else warning)("cpu-build", message, hint))


def _left_to_solver(scene: Scene, supply: Supply, build: Build, flavour: Flavour) -> Iterator[Problem]:
    """A fitting CUDA build exists, and nothing makes the solver take it."""
    step, wanted = supply.step, supply.wanted
    if flavour.is_cpu and "pytorch-cuda" in flavour.cudas and not scene.wants_gpu:
        message = (
            f"`{flavour.cudas['pytorch-cuda'].text}` is asked for, and another line holds pytorch to its CPU build"
        )
        yield at(wanted.place, warning("cpu-build", message, "Remove `cpuonly`, or the line for CUDA."))
    if step.solved or build.cuda is None:
        return
    if step.hides_gpu and build.source is Source.CONDA_FORGE and (scene.wants_gpu or flavour.asks_for_cuda):
        message = "no GPU is among the system requirements, so conda-forge's CUDA builds cannot be chosen"
        yield at(
            wanted.place, warning("cpu-build", message, f'Add `cuda = "{build.cuda.major}"` to [system-requirements].')
        )
    if flavour.is_gpu or not flavour.cudas or build.source is not Source.CONDA_PYTORCH:
        return
    selector = flavour.selector(build.source, build.torch)
    newest = next(each for each in supply.releases if any(map(scene.takes, _builds(scene, build.source, each))))
    if selector not in flavour.cudas:
        line = next(iter(flavour.cudas.values()))
        message = f"`{line.text}` does not select a build of pytorch {build.torch}, so conda may take the CPU build"
        yield at(line.place, warning("cpu-build", message, f"Ask for `{selector}={build.cuda}`."))
    elif newest != build.torch:
        message = f"only pytorch up to {build.torch} has a CUDA {build.cuda} build, so conda may take a newer CPU build"
        yield at(
            wanted.place, (warning if scene.wants_gpu else note)("cpu-build", message, f"Pin `pytorch={build.torch}`.")
        )
