"""pixi.lock: each of its environments on each platform."""

from __future__ import annotations

from collections.abc import Mapping

from resolver.findings import Place, note
from resolver.readers import matchspec, pep508
from resolver.readers.declared import (
    DeclaredChannel,
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredRequirement,
    InstallStep,
    Tool,
)
from resolver.readers.locked_packages import describe_link, describe_release
from resolver.readers.yaml_nodes import Node, compose_nodes
from resolver.spec import source_tables


def read(file: str, text: str) -> DeclaredFile:
    root = compose_nodes(file, text)
    if not root.get("environments").entries:
        finding = note("not-checked", "has no `environments`, as before version 4, and is not read", "Lock it again.")
        return DeclaredFile((), (finding.at(file, 1),))
    # Before version 6 a record has `url` or `path`.
    records = {
        row.get("pypi").text or row.get("url").text or row.get("path").text: row for row in root.get("packages").items
    }
    subdirs = {row.get("name").text: row.get("subdir").text for row in root.get("platforms").items}
    environments = []
    for name, table in root.get("environments").entries.items():
        channels = tuple(
            DeclaredChannel(row.get("url").text, Place(file, row.line)) for row in table.get("channels").items
        )
        for platform, listed in table.get("packages").entries.items():
            conda = (matchspec.parse_file_address(row.get("conda").text, Place(file, row.line)) for row in listed.items)
            pip = (_read_pip_package(file, row, records) for row in listed.items if "pypi" in row.entries)
            named = (line._replace(text=f"{line.name}={line.exact or ''}") for line in conda if line)
            steps = (
                InstallStep(tuple(named), conda=True, channels=channels, solved=True, tool=Tool.PIXI),
                InstallStep(tuple(pip), solved=True, no_deps=True, tool=Tool.PIXI),
            )
            title = f"environment {name} on {platform}"
            environments.append(DeclaredEnvironment(steps, title, platform=subdirs.get(platform) or platform))
    return DeclaredFile(tuple(environments))


def _read_pip_package(file: str, row: Node, records: Mapping[str, Node]) -> DeclaredRequirement:
    address, place = row.get("pypi").text, Place(file, row.line)
    record, wheel = records.get(address, row), pep508.parse_wheel_name(address)
    name = record.get("name").text or (wheel.name if wheel else "")
    if address.startswith("git+"):
        return describe_link(name, source_tables.spell_locked_git(address), place)
    if "/packages/" in address and not address.startswith("direct+"):
        return describe_release(
            name, record.get("version").text or (wheel.version if wheel else ""), place, "", [address]
        )
    return describe_link(name, address.removeprefix("direct+"), place, record.get("editable").text == "true")
