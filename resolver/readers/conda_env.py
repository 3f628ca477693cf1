"""conda's environment.yml, written or exported."""

from __future__ import annotations

import re
from collections.abc import Iterator

from resolver.findings import BadValue, Finding, Place, error, warning
from resolver.readers import matchspec
from resolver.readers.declared import (
    NEVER,
    DeclaredChannel,
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredRequirement,
    InstallStep,
)
from resolver.readers.generated import apply_header
from resolver.readers.pip_options import Word
from resolver.readers.requirements import PipRun
from resolver.readers.yaml_nodes import Node, compose_nodes

_KEYS = ("channels", "dependencies")
_SELECTORS = {
    "linux": "sys_platform == 'linux'",
    "linux64": "(sys_platform == 'linux' and platform_machine == 'x86_64')",
    "osx": "sys_platform == 'darwin'",
    "win": "sys_platform == 'win32'",
    "win64": "sys_platform == 'win32'",
    "unix": "os_name == 'posix'",
    "x86_64": "platform_machine in 'x86_64 AMD64'",
    "aarch64": "platform_machine == 'aarch64'",
    "arm64": "platform_machine == 'arm64'",
    "not linux": "sys_platform != 'linux'",
    "not osx": "sys_platform != 'darwin'",
    "not win": "sys_platform != 'win32'",
    "not unix": "os_name != 'posix'",
    "not aarch64": "platform_machine != 'aarch64'",
    "not arm64": "platform_machine != 'arm64'",
}


def read(file: str, text: str) -> DeclaredFile:
    root = compose_nodes(file, text)
    lines = text.split("\n")
    findings = list(_check_keys(root, file, text))
    requirements: list[DeclaredRequirement] = []
    pip, pip_lines, blocks = PipRun(), [], []
    listed = root.get("dependencies")
    if listed.text or listed.entries:
        findings.append(
            error("syntax", "`dependencies` is not a list", "Start each line with `- `.").at(file, listed.line)
        )
    for item in listed.items:
        if "pip" in item.entries:
            blocks.append(item.line)
            if item.get("pip").text or item.get("pip").entries:
                findings.append(
                    error("syntax", "`pip:` is not a list", "Start each line with `- `.").at(file, item.line)
                )
            pip_lines += [Word(_to_line(node), Place(file, node.line)) for node in item.get("pip").items]
            continue
        key, node = next(iter(item.entries.items()), ("", item))
        selector = re.fullmatch(r"sel\((\w+)\)", key) if key else None
        try:
            found = matchspec.parse(node.text if selector else _to_line(item), Place(file, node.line))
        except BadValue as fault:
            findings.append(fault.finding.at(file, item.line))
        else:
            requirements.append(
                found._replace(marker=_convert_selector(selector[1])) if selector else found._replace(own_line=True)
            )
    if len(blocks) > 1:
        message = f"of the {len(blocks)} `pip:` blocks conda keeps only the last; all of them are checked"
        findings.append(
            warning("pip-blocks", message, "Join them, unless only micromamba reads this.").at(file, blocks[0])
        )
    # conda writes these lines to a requirements file, one each.
    pip.add_lines(pip_lines)

    def selected(requirement: DeclaredRequirement) -> DeclaredRequirement:
        line = lines[requirement.place.line - 1] if requirement.place.file == file else ""
        match = re.search(r"#\s*\[([\w ()]+)\]\s*$", line) if "#" in line else None
        return requirement._replace(marker=requirement.marker or _convert_selector(match[1])) if match else requirement

    channels = tuple(DeclaredChannel(node.text, Place(file, node.line)) for node in root.get("channels").items)
    exported = len(requirements) > 10 and all(requirement.build for requirement in requirements)
    steps = (
        InstallStep(tuple(map(selected, requirements)), conda=True, channels=channels, solved=exported),
        pip.make_step()._replace(requirements=tuple(map(selected, pip.requirements)), closed=True),
    )
    variables = tuple((name, node.text) for name, node in root.get("variables").entries.items())
    platforms = [node.text for node in root.get("platforms").items] or [""]
    environments = tuple(
        apply_header(
            DeclaredEnvironment(steps, platform, platform=platform or None, complete=pip.complete, variables=variables),
            text,
        )
        for platform in platforms
    )
    return DeclaredFile(environments, (*findings, *pip.findings), root.get("name").text or None)


def _check_keys(root: Node, file: str, text: str) -> Iterator[Finding]:
    """Warn of a misspelt or repeated key, since conda goes on without the lines under it."""
    for key in _KEYS:
        starts = [match.start() for match in re.finditer(rf"(?m)^{key}\s*:", text)]
        if len(starts) > 1:
            finding = warning("repeated-key", f"`{key}` is given again, and the earlier one is lost", "Join them.")
            yield finding.at(file, text.count("\n", 0, starts[1]) + 1)
        for typed, node in () if key in root.entries else root.entries.items():
            if typed[:4].lower() == key[:4]:
                yield warning("unknown-key", f"conda ignores `{typed}`", f"Did you mean `{key}`?").at(file, node.line)


def _to_line(node: Node) -> str:
    """Return an item's text. YAML takes a line with `: ` in it for a mapping."""
    return node.text or "".join(f"{key}: {value.text}" for key, value in node.entries.items())


def _convert_selector(selector: str) -> str:
    """Return a selector as a marker. One that is not understood never holds, so that no conflict is invented."""
    parts = [part.strip() for part in re.split(r"\b(and|or)\b", selector)]
    known = all(part in _SELECTORS for part in parts[::2])
    return " ".join(_SELECTORS.get(part, part) for part in parts) if known else NEVER
