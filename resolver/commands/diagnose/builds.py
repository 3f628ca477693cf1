"""What the rules on builds say of a failure: why this build does not fit, and which one does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from resolver.build import Build, Source
from resolver.commands.diagnose.situation import Situation
from resolver.compat import known_issues
from resolver.compat.choice import BuildRequest, find_best
from resolver.compat.rules import Fit, Verdict, judge_build
from resolver.findings import join_words, select_errors
from resolver.matrix.rows import compress_pythons
from resolver.simulation.index_urls import TORCH_INDEX
from resolver.target import Target


def list_objections(situation: Situation) -> list[str]:
    """Return why the build cannot run on this GPU or driver."""
    verdict = _judge_installed_build(situation)
    errors = select_errors(verdict.findings) if verdict else ()
    return [finding.message for finding in errors if finding.code != known_issues.CODE]


def is_known_to_fit(situation: Situation) -> bool:
    verdict = _judge_installed_build(situation)
    return bool(situation.target.gpus and verdict and verdict.fit is Fit.YES)


def _judge_installed_build(situation: Situation) -> Verdict | None:
    """It did install, so its Python and glibc are right."""
    target = replace(situation.target, python=None, glibc=None)
    return judge_build(situation.build, target, situation.matrix) if situation.build else None


def suggest_build(situation: Situation) -> str:
    """Return a hint that names the nearest build that fits: of the same release if there is one."""
    target = situation.target
    if situation.linked:
        return "The spec gives torch's wheel. `envresolve lock` judges another one, or a release in its place."
    if not target.gpus and target.driver is None:
        return "With `--gpu`, and `--driver` if it is old, this names a build that fits."
    for python in dict.fromkeys([target.python, None]):
        build = _find_nearest_build(situation, replace(target, python=python))
        if build:
            pythons = "" if python == target.python else f", with Python {compress_pythons(build.pythons)}"
            return f"torch {build} fits {_describe_target(situation, build)}{pythons}: {_format_install(build)}"
    return f"No build of torch in the matrix fits {_describe_target(situation, None)}. `envresolve explain` says why."


def explain_missing_wheel(text: str, situation: Situation) -> Iterator[str]:
    """Yield why an installer finds no file for a pin of torch or a companion."""
    names = "|".join(["torch", *situation.matrix.companions.names])
    match = re.search(rf"(?:found for|the requirement) ({names})(?:==([\w.+]+))?(?![\w-])", text)
    if match is None:
        return
    try:
        version = Version(match[2]) if match[2] else None
    except InvalidVersion:
        return
    target, matrix = situation.target, situation.matrix
    if version and version.local:
        yield f"A release with a label such as +{version.local} is only on {TORCH_INDEX}/{version.local}."
    if match[1] != "torch":
        return
    release = Version(version.public) if version else matrix.releases[-1]
    builds = matrix.list_release_builds(release, target.platform)
    if version and version.local and builds and all(build.wheel_variant != version.local for build in builds):
        variants = dict.fromkeys(build.wheel_variant for build in builds)
        yield f"torch {release} has no such build for {target.platform}, only {join_words(variants)}."
    elif builds:
        pythons = sorted({python for build in builds for python in build.pythons}, key=lambda each: (len(each), each))
        yield f"torch {release} has wheels for Python {compress_pythons(pythons).replace(' ', ', ')}."


def _find_nearest_build(situation: Situation, target: Target) -> Build | None:
    """Try this release, then later ones from the nearest on, then earlier ones. With none known, the newest first."""
    matrix, release = situation.matrix, situation.release
    later = [each for each in matrix.releases if release and each >= release]
    for each in [*later, *(each for each in reversed(matrix.releases) if each not in later)]:
        if target.gpus:
            option = find_best(BuildRequest(target, SpecifierSet(f"=={each}")), matrix)
            fitting = [option.build] if option and option.fit is Fit.YES else []
        else:
            builds = [build for build in matrix.list_release_builds(each, target.platform) if build.cuda]
            fitting = [build for build in builds if judge_build(build, target, matrix).fit is Fit.YES]
        if fitting:
            return max(fitting, key=lambda build: (build.cuda.parts if build.cuda else (), build.folder is not None))
    return None


def _describe_target(situation: Situation, build: Build | None) -> str:
    target = situation.target
    if not target.gpus:
        return f"driver {target.driver}"
    if target.driver:
        return f"{join_words(target.gpus)} on driver {target.driver}"
    return join_words(target.gpus) + (f" from driver {build.min_driver} on" if build and build.min_driver else "")


def _format_install(build: Build) -> str:
    index = f" --index-url {TORCH_INDEX}/{build.folder}" if build.folder and build.source is not Source.PYPI else ""
    command = f"`pip install --force-reinstall torch=={build.torch}{index}`"
    companions = [f"{name}=={versions[0]}" for name, versions in build.companions.items() if versions]
    return f"{command}. Add {join_words(companions, 'or')} if you use it." if companions else command
