"""Which pytorch conda takes: the first channel that has it supplies it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from packaging.version import Version

from resolver.build import Build, Source
from resolver.findings import error, join_words, note, warning
from resolver.matrix import unknown_releases
from resolver.matrix.build_strings import parse_python
from resolver.matrix.builds import Matrix
from resolver.matrix.check_data import load_check_data
from resolver.matrix.conda import CHANNELS, identify_channel
from resolver.ranges import allows
from resolver.readers.declared import DeclaredRequirement, InstallStep
from resolver.simulation.conda_flavour import RequestedFlavour
from resolver.simulation.problem import Problem, make_problem_at
from resolver.simulation.scenario import Scenario
from resolver.simulation.torch_candidates import TorchCandidates
from resolver.target import Platform


def find_conda_candidates(
    scenario: Scenario, step: InstallStep, requirement: DeclaredRequirement, releases: Sequence[Version]
) -> tuple[TorchCandidates, list[Problem]]:
    """Return the builds that conda could take, and what is wrong with the channels."""
    conda = scenario.matrix.conda
    flavour = RequestedFlavour(step, requirement, conda.facts["cuda_packages"])
    names = _list_suppliers(scenario, step, requirement)
    if names[:1] == ["pytorch-nightly"]:
        return TorchCandidates(requirement, step), [
            make_problem_at(requirement.place, note("nightly", "pytorch comes from a nightly channel, not checked"))
        ]
    problems = list(_check_channel_order(scenario, step, requirement, flavour, names))
    source = identify_channel(names[0]) if names else None
    python = parse_python(requirement.build or "")
    if python and python not in scenario.pythons and not step.solved:
        message = f"`{requirement.text}` is built for Python {python}, not {scenario.pythons[0]}"
        return TorchCandidates(requirement, step), [
            make_problem_at(requirement.place, error("python", message, "Leave the build string out."))
        ]
    if certain := _find_certain_build(scenario, step, requirement, flavour, source, releases[0]):
        return TorchCandidates(requirement, step, releases[:1], lambda _: [certain]), list(
            _check_edited_export(scenario, requirement, flavour, certain)
        )
    if source is None:
        message = "pytorch comes from a channel whose builds are unknown, not checked"
        return TorchCandidates(requirement, step), problems or [
            make_problem_at(requirement.place, note("not-checked", message))
        ]
    # With flexible priority, conda's default, a later channel supplies what the first one lacks.
    later = [each for each in map(identify_channel, names[1:]) if each and each is not source]
    sources = [source, *later] if problems else [source]
    if not any(_list_builds(scenario, source, release) for release in releases):
        problems.append(_report_no_release(scenario, requirement, flavour, names, releases))
        if problems[-1].is_error or not later:
            return TorchCandidates(requirement, step), problems
        sources = later

    @cache
    def admitted(release: Version) -> list[Build]:
        offered = [build for source in sources for build in _list_builds(scenario, source, release)]
        builds = list(filter(flavour.admits, offered))
        return [build for build in reversed(builds) if not (python and python not in build.pythons)]

    is_guess = len(sources) > 1 or sources != [source]
    result = TorchCandidates(
        requirement, step, releases, lambda release: list(filter(scenario.takes, admitted(release))), is_guess
    )
    if build := result.likeliest:
        return result, [*problems, *([] if is_guess else _check_cuda_is_forced(scenario, result, build, flavour))]
    if newest := next((release for release in releases if admitted(release)), None):
        # Only the pytorch channel's list is sure, and another channel may have this Python.
        elsewhere = any(scenario.takes(build) for source in later for build in _list_builds(scenario, source, newest))
        is_guess = is_guess or source is Source.CONDA_FORGE or (elsewhere and "pytorch-cuda" not in flavour.cudas)
        return TorchCandidates(requirement, step, [newest], lambda release: admitted(release)[:1], is_guess), problems
    if allows(requirement.versions, "1.6"):
        return TorchCandidates(requirement, step), problems
    problem = _report_no_flavour(scenario, requirement, flavour, sources[0], releases)
    return TorchCandidates(requirement, step), [*problems, problem.soften() if is_guess else problem]


def _find_certain_build(
    scenario: Scenario,
    step: InstallStep,
    requirement: DeclaredRequirement,
    flavour: RequestedFlavour,
    source: Source | None,
    release: Version,
) -> Build | None:
    """Return the build if the file itself shows it, whatever the matrix lists."""
    conda, python = scenario.matrix.conda, parse_python(requirement.build or "")
    variant = "cpu" if flavour.is_cpu else flavour.variant
    if variant == "cpu" and scenario.platform is Platform.MACOS and scenario.wants_gpu:
        variant = "mps"
    if (
        step.solved
        and variant
        and python
        and (source := source or conda.identify_build_string(requirement.build or ""))
    ):
        return conda.make_build(source, release, variant, scenario.platform, [python])
    if variant and flavour.is_cpu and source is None:
        # Nothing that is judged of a CPU build depends on its channel.
        return conda.make_build(Source.CONDA_FORGE, release, variant, scenario.platform, scenario.pythons)
    return None


def _check_edited_export(
    scenario: Scenario, requirement: DeclaredRequirement, flavour: RequestedFlavour, build: Build
) -> Iterator[Problem]:
    """Report what no solver can have written: a release past the pytorch channel's end, or another CUDA's selector."""
    if build.source is not Source.CONDA_PYTORCH:
        return
    if build.torch > max(
        other_build.torch for other_build in _list_channel_builds(scenario.matrix, Platform.LINUX, build.source)
    ):
        yield _report_no_release(scenario, requirement, flavour, [CHANNELS[build.source]], [build.torch])
    elif (
        build.cuda
        and not flavour.admits(build)
        and (line := flavour.cudas.get(flavour.get_selector(build.source, build.torch)))
    ):
        message = f"pytorch {build.torch} is built for CUDA {build.cuda}, which `{line.text}` rules out"
        yield make_problem_at(
            line.place, warning("cuda-libraries", message, f"Use `{line.name}={build.cuda}`, or export again.")
        )


def _list_builds(scenario: Scenario, source: Source, release: Version) -> list[Build]:
    return scenario.drop_macos_twins(_list_channel_builds(scenario.matrix, scenario.platform, source, release))


@cache
def _list_channel_builds(
    matrix: Matrix, platform: Platform, source: Source, release: Version | None = None
) -> list[Build]:
    return matrix.conda.list_builds(platform, source, release)


def _list_suppliers(scenario: Scenario, step: InstallStep, requirement: DeclaredRequirement) -> list[str]:
    """Return the channels that have pytorch, in the order in which they are asked."""
    if requirement.channel:
        return [requirement.channel]
    conda = scenario.matrix.conda
    names = [channel.name for channel in step.channels]
    source = conda.identify_build_string(requirement.build or "")
    if source is Source.CONDA_PYTORCH or (source and (CHANNELS[source] in names or not names)):
        return [CHANNELS[source]]
    if not names and any(requirement.name == "pytorch-cuda" for requirement in step.requirements):
        # The channels are given elsewhere, and only one has this package.
        return [CHANNELS[Source.CONDA_PYTORCH]]
    others = load_check_data()["other_suppliers"]["names"]
    found = [
        name for name in names if identify_channel(name) or name == "pytorch-nightly" or re.fullmatch(others, name)
    ]
    if "nodefaults" not in names and "defaults" not in found:
        found.append("defaults")
    return found


def _check_channel_order(
    scenario: Scenario, step: InstallStep, requirement: DeclaredRequirement, flavour: RequestedFlavour, names: list[str]
) -> Iterator[Problem]:
    pytorch = CHANNELS[Source.CONDA_PYTORCH]
    if step.solved or scenario.platform is Platform.MACOS or not names or names[0] == pytorch:
        return
    if "pytorch-cuda" in flavour.cudas or (pytorch in names and (flavour.asks_for_cuda or scenario.wants_gpu)):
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
        yield make_problem_at(requirement.place, warning("channel-order", message, hint))


def _report_no_release(
    scenario: Scenario,
    requirement: DeclaredRequirement,
    flavour: RequestedFlavour,
    names: list[str],
    releases: Sequence[Version],
) -> Problem:
    conda, source = scenario.matrix.conda, identify_channel(names[0])
    assert source is not None
    if not conda.is_surveyed(source, releases[0]):
        return make_problem_at(
            requirement.place,
            unknown_releases.note_newer_than_matrix(f"`{requirement.text}` on {names[0]}", scenario.matrix),
        )
    has = sorted({build.torch for build in _list_channel_builds(scenario.matrix, scenario.platform, source)})
    message = f"the {names[0]} channel has no `{requirement.text}` for {scenario.platform}"
    if has and has[-1] < releases[-1]:
        message += f": it ends at {has[-1]}"
        hint = f"Use pytorch {has[-1]}, or take a later one from conda-forge or with pip."
    else:
        near = [version for version in has if version < releases[-1]][-1:] + [
            version for version in has if version > releases[0]
        ][:1]
        hint = f"It has {join_words(near)}." if near else "Take it from another channel, or with pip."
    # Only the pytorch channel's list is sure, and only its builds go with pytorch-cuda.
    is_sure = source is Source.CONDA_PYTORCH and (len(names) == 1 or "pytorch-cuda" in flavour.cudas)
    if not is_sure and names[1:]:
        message += f"; {names[1]} can supply it only where channel priority is not strict"
    is_sure = is_sure and (scenario.is_stated or scenario.platform is not Platform.MACOS)
    return make_problem_at(requirement.place, (error if is_sure else warning)("no-such-build", message, hint))


def _report_no_flavour(
    scenario: Scenario,
    requirement: DeclaredRequirement,
    flavour: RequestedFlavour,
    source: Source,
    releases: Sequence[Version],
) -> Problem:
    release = next((version for version in releases if _list_builds(scenario, source, version)), releases[0])
    builds = _list_builds(scenario, source, release)
    cudas = [build.cuda for build in builds if build.cuda]
    hint = f"pytorch {release} has CUDA {join_words(cudas)} there." if cudas else ""
    line = flavour.cudas.get(flavour.get_selector(source, release)) or next(iter(flavour.cudas.values()), None)
    where = f"the {CHANNELS[source]} channel has no build of `{requirement.text}` for {scenario.platform}"
    is_sure = source is Source.CONDA_PYTORCH
    if (
        line is None
        or flavour.is_cpu
        or (flavour.variant and all(build.variant != flavour.variant for build in builds))
    ):
        return make_problem_at(requirement.place, (error if is_sure else warning)("no-such-build", where, hint))
    if flavour.is_gpu:
        return make_problem_at(
            line.place, (error if is_sure else warning)("no-such-build", f"{where} with `{line.text}`", hint)
        )
    message = f"{where} with `{line.text}`, so conda satisfies both lines with a CPU build, or one of another CUDA"
    return make_problem_at(
        line.place, (error if is_sure or scenario.wants_gpu else warning)("cpu-build", message, hint)
    )


def _check_cuda_is_forced(
    scenario: Scenario, candidates: TorchCandidates, build: Build, flavour: RequestedFlavour
) -> Iterator[Problem]:
    """Report where a fitting CUDA build exists, and nothing makes the solver take it."""
    step, requirement = candidates.step, candidates.requirement
    if flavour.is_cpu and "pytorch-cuda" in flavour.cudas and not scenario.wants_gpu:
        message = (
            f"`{flavour.cudas['pytorch-cuda'].text}` is asked for, and another line holds pytorch to its CPU build"
        )
        yield make_problem_at(
            requirement.place, warning("cpu-build", message, "Remove `cpuonly`, or the line for CUDA.")
        )
    if step.solved or build.cuda is None:
        return
    if step.hides_gpu and build.source is Source.CONDA_FORGE and (scenario.wants_gpu or flavour.asks_for_cuda):
        message = "no GPU is among the system requirements, so conda-forge's CUDA builds cannot be chosen"
        yield make_problem_at(
            requirement.place,
            warning("cpu-build", message, f'Add `cuda = "{build.cuda.major}"` to [system-requirements].'),
        )
    if flavour.is_gpu or not flavour.cudas or build.source is not Source.CONDA_PYTORCH:
        return
    selector = flavour.get_selector(build.source, build.torch)
    newest = next(
        version
        for version in candidates.releases
        if any(map(scenario.takes, _list_builds(scenario, build.source, version)))
    )
    if selector not in flavour.cudas:
        line = next(iter(flavour.cudas.values()))
        message = f"`{line.text}` does not select a build of pytorch {build.torch}, so conda may take the CPU build"
        yield make_problem_at(line.place, warning("cpu-build", message, f"Ask for `{selector}={build.cuda}`."))
    elif newest != build.torch:
        message = f"only pytorch up to {build.torch} has a CUDA {build.cuda} build, so conda may take a newer CPU build"
        yield make_problem_at(
            requirement.place,
            (warning if scenario.wants_gpu else note)("cpu-build", message, f"Pin `pytorch={build.torch}`."),
        )
