"""How to take a build of torch, in the words of the tool that a file is for."""

from __future__ import annotations

from resolver.build import Build
from resolver.readers.declared import InstallStep, Tool
from resolver.simulation.index_urls import TORCH_INDEX
from resolver.simulation.scenario import Scenario
from resolver.writers import project_sources


def describe_remedy(scenario: Scenario, step: InstallStep, build: Build) -> str:
    """Return a hint that the build fits, and how to get it with its companions."""
    url, versions = f"{TORCH_INDEX}/{build.folder}", {"torch": f"=={build.torch}"}
    for name, releases in scenario.matrix.companions.find_for_torch(build.torch).items():
        if name in scenario.names and releases:
            versions[name] = f"=={releases[0]}"
    in_pyproject = any(line.place.file.endswith("pyproject.toml") for line in step.requirements)
    table = "tool.pixi." if in_pyproject else ""
    if build.source.is_conda:
        fits = f"pytorch {build.torch}" + (f" with CUDA {build.cuda} fits." if build.cuda else " fits.")
        if step.tool is not Tool.PIXI:
            return fits
        return "\n".join([f"{fits} Write:", *project_sources.render_pixi_conda_lines(build, table)])
    if step.tool is Tool.PIP:
        return f"`torch=={build}` fits, with `--extra-index-url {url}`."
    if step.tool is Tool.PACKAGE:
        return (
            f'torch {build} fits. Allow it here, as with `"torch=={build.torch}"`. A package cannot name an index, '
            f"so install it with `--extra-index-url {url}`."
        )
    if step.tool is Tool.UV:
        start = "`envresolve pin pyproject.toml` writes such lines, for `uv lock` to take:"
        lines = project_sources.render_uv_lines(build, url, versions)
    elif step.tool is Tool.POETRY:
        start = "Write this in pyproject.toml, and run `poetry lock`:"
        lines = project_sources.render_poetry_lines(build, url, versions)
    else:
        start, lines = "Write this, and run `pixi lock`:", project_sources.render_pixi_lines(url, versions, table)
    return "\n".join([f"torch {build} fits. {start}", *lines])


def describe_source(scenario: Scenario, step: InstallStep, variant: str, otherwise: str) -> str:
    """Return how a project takes a variant of the torch that it pins. pip's own words are given as `otherwise`."""
    pinned = {line.exact for line in step.requirements if line.name == "torch"}
    builds = (
        build
        for release in scenario.matrix.releases
        if str(release) in pinned
        for build in scenario.matrix.list_release_builds(release, scenario.platform)
    )
    build = next((each for each in builds if each.folder == variant), None)
    return describe_remedy(scenario, step, build) if build and step.tool is not Tool.PIP else otherwise
