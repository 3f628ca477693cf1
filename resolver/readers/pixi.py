"""pixi.toml, and `[tool.pixi]`: an environment for each of its own, on each platform."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from packaging.utils import canonicalize_name

from resolver.readers import matchspec, pep508, poetry
from resolver.readers.declared import Channel, Declared, DeclaredEnvironment, Index, Role, Step, Wanted, channel_name
from resolver.readers.toml_tables import Value, load
from resolver.readers.uv import flat_indexes


def read(file: str, text: str) -> Declared:
    root = load(file, text)
    return Declared(environments(root, {}, ""), name=_workspace(root).get("name").text or None)


def environments(root: Value, project: Mapping[str, Sequence[Wanted]], python: str) -> tuple[DeclaredEnvironment, ...]:
    """`project` holds a pyproject's requirements by extra or group, each of which is a feature."""
    found = []
    named = {"default": root.get("environments", "default"), **dict(root.get("environments").entries())}
    for name, value in named.items():
        features = [item.text for item in (value.get("features") if isinstance(value.value, dict) else value).items()]
        features += [] if value.get("no-default-feature") else [""]
        tables = [root.get("feature", feature) if feature else root for feature in features]
        listed = [each for feature in features for each in project.get(canonicalize_name(feature), ())]
        limits = [_platforms(table) for table in (*tables, _workspace(root)) if table.get("platforms")]
        platforms: list[str | None] = [None]
        if limits:
            allowed = set(limits[0]).intersection(*limits)
            platforms = [platform for platform in limits[0] if platform in allowed]
        for platform in platforms:
            steps = _steps(root, tables, listed, platform)
            title = f"environment {name} on {platform}" if platform else f"environment {name}"
            found.append(DeclaredEnvironment(steps, title, python, platform))
    return tuple(found)


def _workspace(root: Value) -> Value:
    return root.get("workspace") or root.get("project")


def _platforms(table: Value) -> list[str]:
    return [item.text or item.get("platform").text for item in table.get("platforms").items()]


def _steps(root: Value, tables: list[Value], listed: list[Wanted], platform: str | None) -> tuple[Step, Step]:
    workspace = _workspace(root)
    channels = [
        Channel(item.text or item.get("channel").text, item.place)
        for table in (*tables, workspace)
        for item in table.get("channels").items()
    ]
    conda = [_conda(name, value) for table in tables for name, value in _rows(table, "dependencies", platform)]
    pip = [_pip(name, value) for table in tables for name, value in _rows(table, "pypi-dependencies", platform)]
    indexes = [index for table in (*tables, workspace) for index in flat_indexes(table.get("pypi-options"))]
    has_gpu = any(table.get("system-requirements", "cuda") for table in tables) or any(
        item.get("cuda") for item in workspace.get("platforms").items()
    )
    return (
        Step(
            tuple(conda),
            conda=True,
            channels=(*channels, Channel("nodefaults", workspace.place)),
            hides_gpu=not has_gpu,
        ),
        Step((*pip, *listed), indexes=tuple(indexes), first_index=True, closed=True),
    )


def _rows(table: Value, key: str, platform: str | None) -> Iterator[tuple[str, Value]]:
    """A target's table overrides the general one, and a platform's its family's."""
    rows = dict(table.get(key).entries())
    if platform:
        family = platform.partition("-")[0]
        for target in (("unix" if family != "win" else ""), family, platform):
            rows.update(table.get("target", target, key).entries())
    return iter(rows.items())


def _conda(name: str, value: Value) -> Wanted:
    version, build = matchspec.version_and_build(value.text or value.get("version").text)
    channel = value.get("channel").text
    wanted = Wanted(
        name.lower(),
        f"{name} {version}".strip(),
        value.place,
        build=build or value.get("build").text or None,
        channel=channel_name(channel) or None,
        opaque=bool(value.get("path") or value.get("git") or value.get("url")),
    )
    return matchspec.with_version(wanted, version)


def _pip(name: str, value: Value) -> Wanted:
    typed = value.text or value.get("version").text
    wanted = Wanted(canonicalize_name(name), f"{name} {typed}".strip(), value.place)
    if location := value.get("url").text or value.get("path").text or value.get("git").text:
        return pep508.located(wanted._replace(text=f"{name} @ {location}"), location)
    if index := value.get("index"):
        wanted = wanted._replace(routes=((None, Index(index.text, Role.MAIN, index.place)),))
    versions = poetry.constraint(typed)
    return wanted._replace(opaque=True) if versions is None else pep508.with_versions(wanted, versions)
