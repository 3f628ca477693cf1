"""The settings that make uv take each target's build."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from resolver.build import Build
from resolver.commands.pin.choice import Choice
from resolver.commands.pin.project import Project
from resolver.findings import Finding, join_words, warning
from resolver.matrix.builds import Matrix
from resolver.matrix.check_data import is_usual_companion
from resolver.matrix.neighbours import find_own_triton
from resolver.selection import ByTarget
from resolver.target import Platform
from resolver.writers import project_sources

Row = dict[str, str]


@dataclass
class Settings:
    #: The address of each index, by its name.
    indexes: dict[str, str] = field(default_factory=dict)
    sources: dict[str, list[Row]] = field(default_factory=dict)
    constraints: list[str] = field(default_factory=list)
    #: The requirements of each target's extra. Those extras exclude each other.
    extras: dict[str, list[str]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def make_settings(project: Project, choices: ByTarget[Choice], address: str, matrix: Matrix) -> Settings:
    """`address` is that of PyTorch's index. Markers part the targets where they can, and else extras do."""
    builds = {(choice.build.platform, str(choice.build)) for choice in choices.values()}
    by_extra = len(builds) > len({platform for platform, _ in builds})
    by_platform = len({name for platform, name in builds if platform is not Platform.MACOS}) > 1
    asked = {name: list_versions(project, choice, matrix, not by_extra) for name, choice in choices.items()}
    wanted = {name: {**choices[name].limits, **versions} for name, versions in asked.items()}
    settings = Settings()
    for name, choice in choices.items():
        build, own = choice.build, _mark_platform(choice.build.platform, {platform for platform, _ in builds})
        for package, versions in wanted[name].items():
            is_common = all(other.get(package) == versions for other in wanted.values())
            if by_extra and (package in asked[name] or (not is_common and package in (*project.needs, "numpy"))):
                linux = f"; {project_sources.LINUX_ONLY}" if package == find_own_triton(build) else ""
                settings.extras.setdefault(str(name), []).append(f"{package}{versions}{linux}")
            elif is_common or not by_extra:
                marker = choice.marker if is_common or len(builds) == 1 else own
                line = package + (versions or project_sources.ANY_VERSION)
                line += f"; {marker}" if marker and versions else ""
                settings.constraints += [] if line in settings.constraints else [line]
        if build.platform is Platform.MACOS:
            continue
        index = project_sources.name_index(build)
        settings.indexes[index] = project_sources.locate_index(build, address)
        row = {"index": index, "marker": own if by_platform and not by_extra else project_sources.get_marker(build)}
        for package in asked[name]:
            listed = settings.sources.setdefault(package, [])
            own_row = {**row, "extra": str(name)} if by_extra else dict(row)
            listed += [] if own_row in listed else [own_row]
    settings.findings += _drop_markers_of_labels(project, settings)
    if by_extra:
        message = "the targets take different builds, and with none of their extras uv takes the default index's torch"
        commands = join_words((f"`uv sync --extra {name}`" for name in settings.extras), "or")
        settings.findings.append(warning("target-extras", message, f"Run {commands}."))
    return settings


def list_versions(project: Project, choice: Choice, matrix: Matrix, with_usual: bool) -> dict[str, str]:
    """Return the range of each package that comes from the build's index."""
    names = [
        name for name in matrix.companions.names if name in project.needs or (with_usual and is_usual_companion(name))
    ]
    indexed = [name for name in names if _is_on_index(name, choice.build, matrix)]
    triton = filter(None, [find_own_triton(choice.build)])
    return {"torch": choice.versions} | {name: choice.limits.get(name, "") for name in (*indexed, *triton)}


def _is_on_index(name: str, build: Build, matrix: Matrix) -> bool:
    """Return whether the companion must come from torch's index. PyPI's may serve, and be the only one."""
    releases = build.companions.get(name, ())
    is_served = all(matrix.companions.pypi_serves(name, each, build.platform, build.wheel_variant) for each in releases)
    return is_usual_companion(name) or not is_served


def _mark_platform(platform: Platform, among: Collection[Platform]) -> str:
    marker = f"sys_platform == '{platform.markers['sys_platform']}'"
    if platform.is_linux and sum(each.is_linux for each in among) > 1:
        return f"{marker} and platform_machine == '{platform.markers['platform_machine']}'"
    return marker


def _drop_markers_of_labels(project: Project, settings: Settings) -> Iterator[Finding]:
    """A label that is asked for everywhere is only on PyTorch's index, so uv must look there for a Mac too."""
    for line in project.lines:
        rows = settings.sources.get(line.name, ())
        if line.label and not line.marker and len(rows) == 1 and rows[0].pop("marker", None):
            message = f"`{line.text}` names a build that macOS lacks, so the project does not install there"
            yield warning("platform", message, "Drop the label, and run `pin` again.").at(*line.place)
