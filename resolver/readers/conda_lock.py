"""conda-lock.yml: an environment for each platform."""

from __future__ import annotations

from packaging.utils import canonicalize_name

from resolver.findings import Place
from resolver.readers import matchspec, pep508
from resolver.readers.declared import Channel, Declared, DeclaredEnvironment, Step, Wanted
from resolver.readers.yaml_nodes import compose


def read(file: str, text: str) -> Declared:
    root = compose(file, text)
    found: dict[str, tuple[list[Wanted], list[Wanted]]] = {}
    for row in root.get("package").items:
        conda, pip = found.setdefault(row.get("platform").text, ([], []))
        name, version, url = (row.get(key).text for key in ("name", "version", "url"))
        place = Place(file, row.line)
        if row.get("manager").text == "pip":
            pip.append(pep508.located(Wanted(canonicalize_name(name), f"{name}=={version}", place), url))
        elif locked := matchspec.of_file(url, place):
            conda.append(locked._replace(text=f"{name}={version}"))
    listed = root.get("metadata").get("channels").items
    channels = tuple(Channel(node.get("url").text, Place(file, node.line)) for node in listed)
    return Declared(
        tuple(
            DeclaredEnvironment(
                (
                    Step(tuple(conda), conda=True, channels=channels, solved=True),
                    Step(tuple(pip), solved=True, no_deps=True),
                ),
                platform,
                platform=platform,
            )
            for platform, (conda, pip) in found.items()
        )
    )
