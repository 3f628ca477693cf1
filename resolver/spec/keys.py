"""The keys of a spec, from which both its reader and its JSON Schema are made."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from resolver.matrix.loading import Knowledge
from resolver.spec import hardware_values, requirements, values
from resolver.spec.torch_value import parse_torch
from resolver.target import TARGET_NAME, Platform

GROUP_NAME = r"[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?"


@dataclass(frozen=True)
class Key:
    parse: Callable[[str, Knowledge], object]
    description: str
    many: bool = False
    choices: tuple[str, ...] = ()
    #: YAML reads such a value as a number unless it is quoted, which an editor must not flag.
    numeric: bool = False
    #: It is a mapping, each of whose pairs is parsed as `key value`.
    pairs: bool = False
    #: Its items are requirements, which may be paths.
    links: bool = False
    #: A target's items are added to the top level's, and do not replace them.
    adds: bool = False


def _make_choice_key(description: str, *choices: str) -> Key:
    return Key(values.make_choice_parser(*choices), description, choices=choices)


KEYS = {
    "torch": Key(
        parse_torch,
        'A release (2.8.0, 2.8.0+cu126), a series (2.8), a range (">=2.4,<2.9"), latest, or a wheel by URL or path.',
        numeric=True,
    ),
    "gpu": Key(
        hardware_values.parse_gpu,
        "A GPU name, cloud instance or capability, a list of them, cpu, mps, xpu, or auto.",
        many=True,
        numeric=True,
    ),
    "prefer": _make_choice_key("The package manager to lock for.", "pip", "conda"),
    "driver": Key(
        hardware_values.parse_driver,
        'The oldest driver the lock must run on: 535.104.05, 535 or "CUDA 12.2".',
        numeric=True,
    ),
    "python": Key(values.parse_python, "The Python to lock for: 3.11, 3.11.7 or 3.13t.", numeric=True),
    "platform": Key(
        hardware_values.parse_platform, "The platform to lock for; by default the GPU's.", choices=tuple(Platform)
    ),
    "glibc": Key(values.parse_glibc, "The oldest glibc the lock must run on; 2.28 by default.", numeric=True),
    "cuda": Key(
        values.parse_cuda, "Force a variant: 12.6 or cu126. It is still checked against gpu and driver.", numeric=True
    ),
    "rocm": Key(
        values.parse_rocm, "Force a ROCm variant: 6.4 or rocm6.4. It is still checked against gpu.", numeric=True
    ),
    "packages": Key(
        requirements.parse_requirement, "Further packages, written as for pip.", many=True, links=True, adds=True
    ),
    "pip": Key(requirements.parse_requirement, "Packages that must come from PyPI.", many=True, links=True, adds=True),
    "constraints": Key(
        requirements.parse_constraint, "Limits on packages, should they be needed.", many=True, links=True, adds=True
    ),
    "overrides": Key(
        requirements.parse_requirement,
        "Requirements that replace what packages ask of these names.",
        many=True,
        links=True,
        adds=True,
    ),
    "compile": Key(
        requirements.parse_project_name, "Packages to build from source against the locked torch.", many=True
    ),
    "indexes": Key(
        requirements.parse_binding, "`name: address` for each package of another index.", many=True, pairs=True
    ),
    "find-links": Key(
        requirements.parse_binding, "`name: address` for each package on a page of links.", many=True, pairs=True
    ),
    "channels": Key(values.parse_channel, "conda channels, in order of priority.", many=True),
    "system": Key(values.parse_debian_package, "Debian packages for a Dockerfile.", many=True, adds=True),
    "conda": Key(values.parse_match_spec, "Match specs that go to conda as written.", many=True, adds=True),
    "env": Key(
        values.parse_variable, "`NAME: value` for each variable that programs get.", many=True, pairs=True, numeric=True
    ),
    "wheels": _make_choice_key("Where torch's wheels come from.", "auto", "pytorch", "pypi", "none"),
    "exclude-newer": Key(values.parse_moment, "Ignore files uploaded after this date or time, in UTC."),
    "allow": Key(values.parse_issue_id, "Ids of known issues, and of findings on packages, to accept.", many=True),
    "name": Key(values.parse_name, "The environment's name.", numeric=True),
    "output": Key(values.parse_output, "The file to write in place of requirements.txt or env.yml."),
}
#: The keys that hold names, each with its description.
SECTIONS = {
    "groups": "`name: [packages]` for each group, which is solved with the rest and installed on request.",
    "targets": "`name: {keys}` for each machine. The top level gives the defaults.",
}


def make_json_schema() -> dict[str, object]:
    def describe_section(key: str, name: str, shape: dict[str, object]) -> dict[str, object]:
        names = {"propertyNames": {"pattern": f"^{name}$"}, "additionalProperties": shape}
        return {"description": SECTIONS[key], "type": ["object", "null"], **names}

    keys = {name: {"description": key.description, **_make_shape(key)} for name, key in KEYS.items()}
    same_keys = {name: {"$ref": f"#/properties/{name}"} for name in KEYS}
    target = {"type": ["object", "null"], "additionalProperties": False, "properties": same_keys}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "envresolve spec",
        "type": "object",
        "anyOf": [{"required": ["gpu"]}, {"required": ["targets"]}],
        "additionalProperties": False,
        "properties": {
            **keys,
            "groups": describe_section("groups", GROUP_NAME, _make_shape(KEYS["packages"])),
            "targets": describe_section("targets", TARGET_NAME, target),
        },
    }


def _make_shape(key: Key) -> dict[str, object]:
    if key.choices:
        return {"enum": [str(choice) for choice in key.choices]}
    if key.pairs:
        value = ["string", "number", "boolean"] if key.numeric else "string"
        return {"type": ["object", "null"], "additionalProperties": {"type": value}}
    types = ["string", "number"] if key.numeric else ["string"]
    return {"type": [*types, "array", "null"], "items": {"type": types}} if key.many else {"type": types}
