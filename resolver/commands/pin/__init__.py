"""`pin`: the right build, written into a project that another tool locks. It is offline."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from resolver.build import Build
from resolver.commands.pin import editing
from resolver.commands.pin.choice import Choice, choose_builds, keep_locked_torch
from resolver.commands.pin.own_sources import OwnSources
from resolver.commands.pin.project import Project, read_project, read_targets
from resolver.commands.pin.settings import list_versions, make_settings
from resolver.files import decode_text, encode_like, read_bytes, write_all
from resolver.findings import Finding, Refusal, error, name_targets, note, warning
from resolver.matrix.builds import Matrix
from resolver.matrix.loading import Knowledge
from resolver.project.partial_target import get_spec_target
from resolver.readers.declared import Tool
from resolver.readers.text import KEEP_BYTES, read_source
from resolver.selection import ByTarget
from resolver.simulation.alternatives import judge_file
from resolver.simulation.problem import mask_secrets
from resolver.simulation.weighing import ScenarioResult
from resolver.spec.model import Spec
from resolver.target import Platform
from resolver.writers import project_sources


@dataclass(frozen=True)
class Pinning:
    tool: Tool
    builds: ByTarget[Build]
    findings: tuple[Finding, ...]
    #: The file's new text, or None where it stays as it is.
    text: str | None = None
    #: What the user is to write, where `pin` does not.
    lines: Sequence[str] = ()


def plan_pin(file: str, flags: Mapping[str, Sequence[str]], address: str, known: Knowledge) -> Pinning:
    """Return what pinning the project takes, or raise InvalidInput or Refusal. `address` is PyTorch's index."""
    text, matrix = read_source(file), known.matrix
    # A fault is reported at its line in the file as it is.
    specs = read_targets(read_project(file, text), flags, known)
    base = editing.remove_own_lines(text)
    project = read_project(file, base)
    own = OwnSources(project, {get_spec_target(spec).usual_platform for spec in specs.values()})
    variants = {*own.list_variants("torch")} - {None, "cpu"}

    def plan(asked: ByTarget[Spec]) -> Pinning:
        choices = choose_builds(project, asked, next(iter(variants)) if len(variants) == 1 else None, matrix)
        if project.tool is not Tool.UV:
            return _plan_lines(project, choices, address, matrix)
        pinning = _plan_edit(project, own, base, specs, choices, address, matrix)
        if pinning.text and editing.says_the_same(text, pinning.text):
            return replace(
                pinning, text=None, findings=tuple(each for each in pinning.findings if each.code != "replaced")
            )
        return pinning

    # A team that has locked a release keeps it, unless what stands in the file is what `pin` would choose afresh.
    fresh = plan(specs)
    if (fresh.text or fresh.lines) and (held := keep_locked_torch(project, specs)):
        with contextlib.suppress(Refusal):
            return plan(held)
    return fresh


def write_pin(file: str, text: str) -> None:
    original = read_bytes(Path(file))
    edited = editing.restore_line_ends(decode_text(original, KEEP_BYTES), text)
    write_all({Path(file): encode_like(original, edited, KEEP_BYTES)})


def _describe(project: Project, choices: ByTarget[Choice]) -> Pinning:
    builds = {name: choice.build for name, choice in choices.items()}
    return Pinning(project.tool, builds, tuple(name_targets({name: each.findings for name, each in choices.items()})))


def _plan_lines(project: Project, choices: ByTarget[Choice], address: str, matrix: Matrix) -> Pinning:
    lines: list[str] = []
    table = "tool.pixi." if project.root.get("tool", "pixi") else ""
    for name, choice in choices.items():
        build, url = choice.build, project_sources.locate_index(choice.build, address)
        versions = list_versions(project, choice, matrix, with_usual=False)
        limits = {each: limit for each, limit in choice.limits.items() if each in (*project.needs, "numpy")}
        lines += [f"# For target {name}:"] if name else []
        if build.source.is_conda:
            lines += project_sources.render_pixi_conda_lines(build, table)
        elif build.platform is Platform.MACOS:
            lines.append(f"# macOS takes torch{choice.versions} from the default index.")
        elif project.tool is Tool.PIXI:
            lines += project_sources.render_pixi_lines(url, versions, table)
        else:
            lines += project_sources.render_poetry_lines(build, url, versions)
        lines += [f'{each} = "{limit}"' for each, limit in limits.items() if each not in versions]
    return replace(_describe(project, choices), lines=lines)


def _plan_edit(
    project: Project,
    own: OwnSources,
    base: str,
    specs: ByTarget[Spec],
    choices: ByTarget[Choice],
    address: str,
    matrix: Matrix,
) -> Pinning:
    pinning = _describe(project, choices)
    settings = make_settings(project, choices, address, matrix)
    by_hand = editing.add_settings("", settings).replace(f"  # {editing.MARK}", "").strip()
    if source := own.find_intricate(list(settings.sources)):
        if fitting := _find_fitting_builds(project, specs, matrix):
            finding = note("own-build", "your own sources have a build that fits, so they stay").at(*source.place)
            return Pinning(project.tool, fitting, (finding,))
        message = "this source is your own, and says more than one index can, so it is left alone"
        hint = f"Remove it and run `pin` again, or merge these lines:\n{by_hand}"
        raise Refusal(error("not-ours", message, hint).at(*source.place))
    findings = [*settings.findings, *own.reuse(settings)]
    if not project.declared.environments[0].complete:
        message = "only a build can tell the project's dependencies, so the range of torch may not suit them"
        findings.append(warning("not-followed", message, "Give their torch with `--torch`.").at(project.file))
    for url in own.list_open_indexes():
        if base != (base := editing.make_explicit(base, url.text)):
            message = "your index is made explicit, since uv would take its old copies of other packages"
            findings.append(
                warning("replaced", message, "Give a source to any other that is to come from it.").at(*url.place)
            )
    try:
        for key, value in (own.rows[name] for name in settings.sources if name in own.rows):
            base = editing.comment_out_source(base, key)
            message = f"your source of {key} has another build, so it becomes a comment, and pin's takes its place"
            findings.append(warning("replaced", message).at(*value.place))
        text = editing.add_settings(base, settings)
    except editing.CannotEdit:
        message = "[tool.uv] is written in a form, such as an inline table, that `pin` cannot add to"
        raise Refusal(error("not-ours", message, f"Write these lines yourself:\n{by_hand}").at(project.file)) from None
    findings += _list_remaining(read_project(project.file, text), specs, pinning.findings, matrix)
    return replace(pinning, text=text, findings=(*pinning.findings, *findings))


def _find_fitting_builds(project: Project, specs: ByTarget[Spec], matrix: Matrix) -> ByTarget[Build]:
    """Return, for each target, a build that the project has already. It is empty unless all have one."""
    found = {}
    for name, spec in specs.items():
        results = judge_file(project.file, project.declared, get_spec_target(spec), matrix)[1]
        builds = (each.build for each in results if _has_own_build(each, spec))
        if (build := next(builds, None)) is None:
            return {}
        found[name] = build
    return found


def _has_own_build(result: ScenarioResult, spec: Spec) -> bool:
    """Return whether a source of the user's gives this target a build that fits."""
    if not (result.is_sound and result.candidates and result.build and result.scenario.stated_target.gpus):
        return False
    line = result.candidates.requirement
    return bool(line.routes or line.wheels) and spec.torch.contains(result.build.torch)


def _list_remaining(project: Project, specs: ByTarget[Spec], said: Sequence[Finding], matrix: Matrix) -> list[Finding]:
    """Return what `check` would still hold against the project, as warnings."""
    if len(specs) > 1:
        return []
    problems = judge_file(project.file, project.declared, get_spec_target(next(iter(specs.values()))), matrix)[0]
    messages = {finding.message for finding in said}
    findings = (
        mask_secrets(problem.soften().finding) for problem in problems if problem.finding.message not in messages
    )
    return list(
        dict.fromkeys(finding for finding in findings if finding.severity != "note" or finding.code == "open-index")
    )
