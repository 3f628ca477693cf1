"""pyproject.toml: an environment for the project alone, and one for each extra or group."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from packaging.utils import canonicalize_name

from resolver.findings import error
from resolver.readers import pixi, poetry, uv
from resolver.readers.declared import Declared, DeclaredEnvironment, Index, Role, Wanted
from resolver.readers.pip_options import Word
from resolver.readers.requirements import PipRun
from resolver.readers.toml_tables import Value, load


def read(file: str, text: str, selected: Collection[str] | None = None) -> Declared:
    """With `selected`, the one environment that has these extras and groups."""
    root = load(file, text)
    project, tool = root.get("project"), root.get("tool")
    name = project.get("name").text or tool.get("poetry", "name").text
    run = PipRun()
    lists = {"": project.get("dependencies")}
    for table in (root.get("dependency-groups"), project.get("optional-dependencies")):
        lists |= {canonicalize_name(key): value for key, value in table.entries()}
    run.findings += [
        error("syntax", "the requirements are one text, and not a list").at(*each.place)
        for each in lists.values()
        if each.text
    ]
    parts = {part: list(_listed(part, lists, canonicalize_name(name), run, set())) for part in lists}
    python = poetry.python(tool.get("poetry")) or poetry.constraint(project.get("requires-python").text) or ""
    if tool.get("pixi"):
        return Declared(pixi.environments(tool.get("pixi"), parts, python), tuple(run.findings), name or None)
    poetry.add_to(parts, tool.get("poetry"))
    settings = uv.Settings(tool.get("uv"), run)
    others = (*poetry.indexes(tool.get("poetry")), *_pdm_indexes(tool.get("pdm")))

    def environment(chosen: Collection[str]) -> DeclaredEnvironment:
        step = settings.step([each for part in ("", *chosen) for each in parts.get(part, ())], chosen)
        title = "".join(f"extra or group {part}" for part in chosen)
        return DeclaredEnvironment((step._replace(indexes=step.indexes + others),), title, python)

    if selected is None:
        choices = [[part] if part else [] for part in parts]
    else:
        choices = [list(map(canonicalize_name, selected))]
    return Declared(tuple(map(environment, choices)), tuple(dict.fromkeys(run.findings)), name or None)


def _listed(part: str, lists: dict[str, Value], project: str, run: PipRun, seen: set[str]) -> Iterator[Wanted]:
    """A list's requirements, with those of the groups and of the project's own extras that it names."""
    if part in seen or part not in lists:
        return
    seen.add(part)
    for item in lists[part].items():
        if group := item.get("include-group").text:
            yield from _listed(canonicalize_name(group), lists, project, run, seen)
        for wanted in run.parsed(Word(item.text, item.place)) if item.text and "{root:" not in item.text else ():
            if not project or wanted.name != project:
                yield wanted
            elif not wanted.marker:
                for extra in wanted.extras.strip("[]").split(","):
                    yield from _listed(canonicalize_name(extra.strip()), lists, project, run, seen)


def _pdm_indexes(table: Value) -> Iterator[Index]:
    for source in table.get("source").items():
        url = source.get("url")
        yield Index(url.text, Role.LINKS if source.get("type").text == "find_links" else Role.EXTRA, url.place)
