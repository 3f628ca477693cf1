"""conda-lock.yml: an environment for each platform."""

from __future__ import annotations

from packaging.utils import canonicalize_name

from resolver.findings import Place
from resolver.readers import matchspec, pep508
from resolver.readers.declared import (
    DeclaredChannel,
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredRequirement,
    InstallStep,
)
from resolver.readers.yaml_nodes import compose_nodes


def read(file: str, text: str) -> DeclaredFile:
    root = compose_nodes(file, text)
    found: dict[str, tuple[list[DeclaredRequirement], list[DeclaredRequirement]]] = {}
    for row in root.get("package").items:
        conda, pip = found.setdefault(row.get("platform").text, ([], []))
        name, version, url = (row.get(key).text for key in ("name", "version", "url"))
        place = Place(file, row.line)
        if row.get("manager").text == "pip":
            pip.append(
                pep508.apply_location(DeclaredRequirement(canonicalize_name(name), f"{name}=={version}", place), url)
            )
        elif locked := matchspec.parse_file_address(url, place):
            conda.append(locked._replace(text=f"{name}={version}"))
    listed = root.get("metadata").get("channels").items
    channels = tuple(DeclaredChannel(node.get("url").text, Place(file, node.line)) for node in listed)
    return DeclaredFile(
        tuple(
            DeclaredEnvironment(
                (
                    InstallStep(tuple(conda), conda=True, channels=channels, solved=True),
                    InstallStep(tuple(pip), solved=True, no_deps=True),
                ),
                platform,
                platform=platform,
            )
            for platform, (conda, pip) in found.items()
        )
    )
