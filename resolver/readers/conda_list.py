"""conda's lists: `@EXPLICIT` files, and what `conda list` prints with and without `--export`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from resolver.findings import BadValue, Finding, warning
from resolver.readers import matchspec, pep508
from resolver.readers.declared import (
    DeclaredEnvironment,
    DeclaredFile,
    DeclaredRequirement,
    InstallStep,
    parse_channel_name,
)
from resolver.readers.generated import apply_header
from resolver.readers.pip_options import Word
from resolver.readers.text import split_lines

_ROW = re.compile(r"(\w[\w.+-]*)\s+([0-9]\S*)\s+(\S+)(?:\s+(\S+))?")


def read(file: str, text: str) -> DeclaredFile:
    declared = read_lines(split_lines(file, text))
    return declared._replace(environments=(apply_header(declared.environments[0], text),))


def read_lines(lines: Sequence[Word]) -> DeclaredFile:
    conda: list[DeclaredRequirement] = []
    pip: list[DeclaredRequirement] = []
    findings: list[Finding] = []
    platform, is_table = None, False
    for line, place in lines:
        if header := re.match(r"#\s*platform:\s*(\S+)", line):
            platform = header[1]
        text = re.sub(r"(^|\s)#.*", "", line).strip()
        if not text or re.match(r"@EXPLICIT|List of packages|Name\s+Version|─", text):
            continue
        row = _ROW.fullmatch(text)
        is_table = is_table or bool(row)
        try:
            found = matchspec.parse("=".join(row.groups()[:3]) if row else text, place)._replace(text=text)
            if found.build in ("pypi_0", "dev_0", "<pip>"):
                version = row[2] if row else text.split("=")[1]
                pip.append(pep508.parse(f"{found.name}=={version}", place))
            else:
                conda.append(found._replace(channel=parse_channel_name(row[4])) if row and row[4] else found)
        except BadValue as fault:
            findings.append(fault.finding.at(*place))
        platform = platform or matchspec.parse_subdir(text)
    if pip and not is_table:
        message = f"{len(pip)} of the lines came from pip, and conda cannot install them from this list"
        findings.append(warning("pip-in-list", message, "`conda env export` keeps them apart.").at(*pip[0].place))
    # A list drops the local label and the index of what pip installed, so which build that was is unknown.
    steps = (
        InstallStep(tuple(conda), conda=True, solved=all(requirement.build for requirement in conda)),
        InstallStep(tuple(pip), solved=True, no_deps=True, unsourced=True),
    )
    return DeclaredFile((DeclaredEnvironment(steps, platform=platform),), tuple(findings))
