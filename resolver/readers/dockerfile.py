"""Dockerfiles: an environment for each stage, with what it inherits."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from resolver.findings import InvalidInput, Place, error
from resolver.readers.declared import UNKNOWN, BaseImage, DeclaredFile
from resolver.readers.docker_files import ImageFiles
from resolver.readers.docker_stage import DockerStage
from resolver.readers.docker_syntax import HEREDOC, JOINT, Instruction, parse_instructions
from resolver.readers.generated import apply_header
from resolver.readers.pip_options import Word
from resolver.readers.shell import Script, expand
from resolver.readers.ways import Way, read_every_way

_PLATFORMS = {"--platform=linux/amd64": "linux-64", "--platform=linux/arm64": "linux-aarch64"}
_PAIR = re.compile(r"""([\w.-]+)(?:=((?:"(?:\\.|[^"\\])*"|'[^']*'|\$\{[^}]*\}|\\.|[^\s"'])*))?""")


def read(file: str, text: str) -> DeclaredFile:
    instructions = list(parse_instructions(file, text))
    declared = read_every_way(file, lambda way: _read_way(instructions, way))
    return declared._replace(environments=tuple(apply_header(each, text) for each in declared.environments))


def _read_way(instructions: Sequence[Instruction], way: Way) -> DeclaredFile:
    stages: list[DockerStage] = []
    named: dict[str, DockerStage] = {}
    shared: dict[str, str] = {}
    for instruction in instructions:
        if instruction.name == "FROM":
            image, *rest = instruction.flat.split() or [""]
            stages.append(_start_stage(expand(image, shared), instruction, named, way))
            name = rest[1].lower() if len(rest) > 1 else str(len(stages) - 1)
            named[name], stages[-1].title = stages[-1], f"stage {name}"
        elif stages:
            _apply(instruction, stages[-1], shared)
        elif instruction.name == "ARG":
            for name, value in _parse_pairs(instruction, shared):
                shared[name] = UNKNOWN if value is None else value
        else:
            raise InvalidInput(error("syntax", f"{instruction.name} stands before any FROM").at(*instruction.place))
    return DeclaredFile(
        tuple(
            environment._replace(default=stage is stages[-1])
            for stage in stages
            for environment in stage.list_environments()
        ),
        tuple(finding for stage in stages for finding in stage.findings),
    )


def _start_stage(image: str, instruction: Instruction, named: Mapping[str, DockerStage], way: Way) -> DockerStage:
    if parent := named.get(image.lower()):
        return parent.make_child()
    platform = next((_PLATFORMS[flag] for flag in instruction.flags if flag in _PLATFORMS), None)
    return DockerStage(BaseImage(image, instruction.place), ImageFiles(instruction.place.file), platform, way)


def _apply(instruction: Instruction, stage: DockerStage, shared: Mapping[str, str]) -> None:
    name, place = instruction.name, instruction.place
    stage.note_side_effects(instruction.text + "".join(instruction.flags))
    if name == "ARG":
        for key, value in _parse_pairs(instruction, stage.values):
            stage.args[key] = Word(shared.get(key, UNKNOWN) if value is None else value, place)
    elif name == "ENV":
        pairs = dict(_parse_pairs(instruction, stage.values))
        stage.env |= {key: Word(value or "", place) for key, value in pairs.items()}
        stage.enter_environment(pairs.get("PATH") or "")
        if {"NVIDIA_REQUIRE_CUDA", "NVIDIA_DISABLE_REQUIRE"} & {*pairs}:
            stage.base = stage.base._replace(keeps_driver=False)
    elif name == "SHELL":
        stage.enter_environment(instruction.flat)
    elif name == "WORKDIR":
        stage.files.folder = stage.files.make_absolute(expand(instruction.flat, stage.values))
    elif name in ("COPY", "ADD"):
        _copy(instruction, stage)
    elif name == "RUN":
        _run(instruction, stage)


def _parse_pairs(instruction: Instruction, values: Mapping[str, str]) -> Iterator[tuple[str, str | None]]:
    if instruction.name == "ENV" and (old_style := re.fullmatch(r"([^\s=]+)\s+(.*)", instruction.flat)):
        yield old_style[1], expand(old_style[2], values)
        return
    for match in _PAIR.finditer(instruction.flat):
        yield match[1], None if match[2] is None else expand(match[2], values)


def _parse_json_form(instruction: Instruction) -> list[str] | None:
    try:
        words = json.loads(instruction.flat) if instruction.flat.startswith("[") else None
    except (ValueError, RecursionError):
        return None
    return [str(word) for word in words] if words else None


def _copy(instruction: Instruction, stage: DockerStage) -> None:
    words = [expand(word, stage.values) for word in _parse_json_form(instruction) or instruction.flat.split()]
    if not words:
        return
    if instruction.heredocs:
        stage.files.write(words[-1], instruction.heredocs[0])
    elif any(flag.startswith("--from") for flag in instruction.flags):
        stage.files.write(words[-1], None)
        if any(re.search("cuda|python|conda", word) for word in words):
            stage.base = stage.base._replace(keeps_toolkit=False, keeps_python=False)
    else:
        for source in words[:-1]:
            stage.files.copy(source, words[-1])


def _run(instruction: Instruction, stage: DockerStage) -> None:
    for flag in instruction.flags:
        mount = dict(re.findall(r"(\w+)=([^,]*)", flag.removeprefix("--mount=")))
        target = mount.get("target") or mount.get("dst")
        if target and mount.get("type", "bind") == "bind" and "from" not in mount:
            stage.files.copy(mount.get("source") or mount.get("src") or ".", target)
    body = instruction.heredocs[0] if instruction.heredocs else None
    if words := _parse_json_form(instruction):
        stage.run_instruction(_parse_script(shlex.join(words), instruction.place))
    elif body and re.fullmatch(r"((/bin/)?(ba)?sh( -\w+)* )?<<\S+( (/bin/)?(ba)?sh( -\w+)*)?", instruction.flat):
        stage.run_instruction(_parse_script("\n".join(line.text for line in body), body[0].place))
    else:
        # Docker has taken the heredocs' lines out of the script.
        text = HEREDOC.sub("", instruction.text)
        stage.run_instruction(_parse_script(text, instruction.place), body)


@lru_cache
def _parse_script(text: str, start: Place) -> Script:
    lines = re.split(f"{JOINT}|(?<=\n)", text)
    return Script([Word(line, start._replace(line=number)) for number, line in enumerate(lines, start.line)])
