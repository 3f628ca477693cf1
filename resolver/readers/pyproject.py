"""pyproject.toml: an environment for the project alone, and one for each extra or group."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from os.path import relpath
from pathlib import Path

from packaging.utils import canonicalize_name

from resolver.files import read_if_text
from resolver.findings import error
from resolver.readers import pixi, poetry, uv
from resolver.readers.declared import (
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredIndex,
    DeclaredRequirement,
    IndexRole,
    Tool,
)
from resolver.readers.pip_options import Word
from resolver.readers.requirements import PipRun
from resolver.toml_text import TomlValue, load_toml


def read(file: str, text: str, selected: Collection[str] | None = None) -> DeclaredFile:
    """Return the project's environments. With `selected`, return just the one that has these extras and groups."""
    root = load_toml(file, text)
    project, tool = root.get("project"), root.get("tool")
    name = project.get("name").text or tool.get("poetry", "name").text
    run = PipRun()
    lists = {"": project.get("dependencies")}
    for table in (root.get("dependency-groups"), project.get("optional-dependencies")):
        lists |= {canonicalize_name(key): value for key, value in table.entries()}
    run.findings += [
        error("syntax", "the requirements are one text, and not a list").at(*value.place)
        for value in lists.values()
        if value.text
    ]
    parts = {part: list(_read_list(part, lists, canonicalize_name(name), run, set())) for part in lists}
    is_complete = _add_dynamic(root, parts, run)
    python = (
        poetry.read_python(tool.get("poetry")) or poetry.convert_constraint(project.get("requires-python").text) or ""
    )
    if tool.get("pixi"):
        return DeclaredFile(pixi.read_environments(tool.get("pixi"), parts, python), tuple(run.findings), name or None)
    poetry.add_dependencies(parts, tool.get("poetry"))
    settings = uv.UvSettings(root, find_workspace(file, root), run)
    if settings.dev:
        parts.setdefault("dev", []).extend(settings.dev)
    named = {requirement.name for listed in parts.values() for requirement in listed}
    if not tool.get("uv", "workspace"):
        run.findings += settings.find_unused(named)
    others = (*poetry.read_indexes(tool.get("poetry")), *_read_pdm_indexes(tool.get("pdm")))
    installer = _detect_tool(file, root)

    def environment(chosen: Collection[str]) -> DeclaredEnvironment:
        step = settings.make_step(
            [requirement for part in ("", *chosen) for requirement in parts.get(part, ())], chosen, named
        )
        title = "".join(f"extra or group {part}" for part in chosen)
        return DeclaredEnvironment(
            (step._replace(indexes=step.indexes + others, tool=installer),), title, python, complete=is_complete
        )

    if selected is None:
        choices = [[part] if part else [] for part in parts]
    else:
        choices = [list(map(canonicalize_name, selected))]
    return DeclaredFile(tuple(map(environment, choices)), tuple(dict.fromkeys(run.findings)), name or None)


def _add_dynamic(root: TomlValue, parts: dict[str, list[DeclaredRequirement]], run: PipRun) -> bool:
    """Add the requirements that setuptools reads from files. Return whether the project's own are all known."""
    table = root.get("tool", "setuptools", "dynamic")
    extras = {str(canonicalize_name(key)): value for key, value in table.get("optional-dependencies").entries()}
    for part, value in {"": table.get("dependencies"), **extras}.items():
        names = value.get("file")
        for name in [names] if names.text else names.items():
            included = PipRun()
            included.add_option("--requirement", Word(name.text, name.place))
            parts.setdefault(part, []).extend(included.requirements)
            run.findings += included.findings
            run.complete = run.complete and included.complete
    is_dynamic = "dependencies" in (item.text for item in root.get("project", "dynamic").items())
    return run.complete and (not is_dynamic or bool(table.get("dependencies") or root.get("tool", "poetry")))


def _detect_tool(file: str, root: TomlValue) -> Tool:
    for tool, key in ((Tool.UV, "uv"), (Tool.POETRY, "poetry")):
        if root.get("tool", key) or Path(file).with_name(f"{key}.lock").exists():
            return tool
    return Tool.PACKAGE if root.get("build-system") else Tool.PIP


def find_workspace(file: str, root: TomlValue) -> TomlValue:
    """Return `[tool.uv]` of the workspace that the project is a member of, or an empty table."""
    here = Path(file).absolute().parent
    for folder in () if (here / ".git").exists() else here.parents:
        path = folder / "pyproject.toml"
        if "workspace" in (text := read_if_text(path) or ""):
            table = load_toml(relpath(path), text).get("tool", "uv")
            members = (item.text.removeprefix("./").rstrip("/") for item in table.get("workspace", "members").items())
            if any(fnmatchcase(here.relative_to(folder).as_posix(), pattern) for pattern in members):
                return table
        if (folder / ".git").exists():
            break
    return root.with_value(None)


def _read_list(
    part: str, lists: dict[str, TomlValue], project: str, run: PipRun, seen: set[str]
) -> Iterator[DeclaredRequirement]:
    """Yield a list's requirements, with those of the groups and of the project's own extras that it names."""
    if part in seen or part not in lists:
        return
    seen.add(part)
    for item in lists[part].items():
        if group := item.get("include-group").text:
            yield from _read_list(canonicalize_name(group), lists, project, run, seen)
        for requirement in run.parse(Word(item.text, item.place)) if item.text and "{root:" not in item.text else ():
            if not project or requirement.name != project:
                yield requirement
            elif not requirement.marker:
                for extra in requirement.extras.strip("[]").split(","):
                    yield from _read_list(canonicalize_name(extra.strip()), lists, project, run, seen)


def _read_pdm_indexes(table: TomlValue) -> Iterator[DeclaredIndex]:
    for source in table.get("source").items():
        url = source.get("url")
        yield DeclaredIndex(
            url.text, IndexRole.LINKS if source.get("type").text == "find_links" else IndexRole.EXTRA, url.place
        )
