"""pixi.toml, and `[tool.pixi]`: an environment for each of its own, on each platform."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from packaging.utils import canonicalize_name

from resolver.readers import matchspec, pep508, poetry
from resolver.readers.declared import (
    DeclaredChannel,
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredIndex,
    DeclaredRequirement,
    IndexRole,
    InstallStep,
    Tool,
    parse_channel_name,
)
from resolver.readers.uv import read_flat_indexes
from resolver.spec.source_tables import spell_source
from resolver.toml_text import TomlValue, load_toml


def read(file: str, text: str) -> DeclaredFile:
    root = load_toml(file, text)
    return DeclaredFile(read_environments(root, {}, ""), name=_get_workspace(root).get("name").text or None)


def read_environments(
    root: TomlValue, project: Mapping[str, Sequence[DeclaredRequirement]], python: str
) -> tuple[DeclaredEnvironment, ...]:
    """Return each environment on each platform. `project` holds a pyproject's requirements by extra or group."""
    found = []
    named = {"default": root.get("environments", "default"), **dict(root.get("environments").entries())}
    for name, value in named.items():
        features = [item.text for item in (value.get("features") if isinstance(value.value, dict) else value).items()]
        features += [] if value.get("no-default-feature") else [""]
        tables = [root.get("feature", feature) if feature else root for feature in features]
        listed = [requirement for feature in features for requirement in project.get(canonicalize_name(feature), ())]
        limits = [_list_platforms(table) for table in (*tables, _get_workspace(root)) if table.get("platforms")]
        platforms: list[str | None] = [None]
        if limits:
            allowed = set(limits[0]).intersection(*limits)
            platforms = [platform for platform in limits[0] if platform in allowed]
        for platform in platforms:
            steps = _make_steps(root, tables, listed, platform)
            title = f"environment {name} on {platform}" if platform else f"environment {name}"
            rows = (row for table in reversed(tables) for row in table.get("activation", "env").entries())
            variables = tuple({key: each.text for key, each in rows}.items())
            found.append(DeclaredEnvironment(steps, title, python, platform, variables=variables))
    return tuple(found)


def _get_workspace(root: TomlValue) -> TomlValue:
    return root.get("workspace") or root.get("project")


def _list_platforms(table: TomlValue) -> list[str]:
    return [item.text or item.get("platform").text for item in table.get("platforms").items()]


def _make_steps(
    root: TomlValue, tables: list[TomlValue], listed: list[DeclaredRequirement], platform: str | None
) -> tuple[InstallStep, InstallStep]:
    workspace = _get_workspace(root)
    channels = [
        DeclaredChannel(item.text or item.get("channel").text, item.place)
        for table in (*tables, workspace)
        for item in table.get("channels").items()
    ]
    conda = [
        _read_conda_row(name, value) for table in tables for name, value in _merge_rows(table, "dependencies", platform)
    ]
    pip = [
        _read_pip_row(name, value)
        for table in tables
        for name, value in _merge_rows(table, "pypi-dependencies", platform)
    ]
    indexes = [index for table in (*tables, workspace) for index in read_flat_indexes(table.get("pypi-options"))]
    has_gpu = any(table.get("system-requirements", "cuda") for table in tables) or any(
        item.get("cuda") for item in workspace.get("platforms").items()
    )
    return (
        InstallStep(
            tuple(conda),
            conda=True,
            channels=(*channels, DeclaredChannel("nodefaults", workspace.place)),
            hides_gpu=not has_gpu,
            tool=Tool.PIXI,
        ),
        InstallStep((*pip, *listed), indexes=tuple(indexes), first_index=True, closed=True, tool=Tool.PIXI),
    )


def _merge_rows(table: TomlValue, key: str, platform: str | None) -> Iterator[tuple[str, TomlValue]]:
    """Return a table's rows. A target's table overrides the general one, and a platform's overrides its family's."""
    rows = dict(table.get(key).entries())
    if platform:
        family = platform.partition("-")[0]
        for target in (("unix" if family != "win" else ""), family, platform):
            rows.update(table.get("target", target, key).entries())
    return iter(rows.items())


def _read_conda_row(name: str, value: TomlValue) -> DeclaredRequirement:
    version, build = matchspec.split_version_and_build(value.text or value.get("version").text)
    channel, build = value.get("channel").text, build or value.get("build").text
    requirement = DeclaredRequirement(
        name.lower(),
        f"{name} {version}".strip(),
        value.place,
        build=build or None,
        location=f"{channel and f'{channel}::'}{name} {version or '*'} {build}".strip(),
        channel=parse_channel_name(channel) or None,
        opaque=bool(value.get("path") or value.get("git") or value.get("url")),
    )
    return matchspec.apply_version(requirement, version)


def _read_pip_row(name: str, value: TomlValue) -> DeclaredRequirement:
    typed = value.text or value.get("version").text
    extras = ",".join(item.text for item in value.get("extras").items())
    requirement = DeclaredRequirement(
        canonicalize_name(name), f"{name} {typed}".strip(), value.place, extras=extras and f"[{extras}]"
    )
    if location := spell_source(value):
        return pep508.apply_link(requirement, location, bool(value.get("editable")))
    if index := value.get("index"):
        requirement = requirement._replace(routes=((None, DeclaredIndex(index.text, IndexRole.MAIN, index.place)),))
    versions = poetry.convert_constraint(typed)
    return requirement._replace(opaque=True) if versions is None else pep508.apply_versions(requirement, versions)
