"""The shape of a lock file. Its text ends up in requirements files, so each string is held to its form.

The shape is given to pydantic-core directly. Importing pydantic itself would take a third of `lock --check`'s time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from pydantic_core import CoreSchema, SchemaValidator, ValidationError, core_schema
from pydantic_core.core_schema import list_schema, literal_schema, nullable_schema

from resolver.build import WHEEL_VARIANT, Source
from resolver.target import GFX, TARGET_NAME, VARIABLE_NAME, Accelerator, Platform


def list_faults(document: object) -> list[str]:
    """Return what is wrong with a lock's JSON, each fault with its place."""
    has_targets = isinstance(document, dict) and "targets" in document
    try:
        SchemaValidator(_WITH_TARGETS if has_targets else _WITHOUT_TARGETS).validate_python(document)
    except ValidationError as failure:
        return [f"{'.'.join(map(str, fault['loc'])) or 'top level'}: {fault['msg']}" for fault in failure.errors()]
    return []


def make_json_schema() -> dict[str, Any]:
    """Return the shape as a JSON Schema. That cannot hold the checks that are functions."""
    from pydantic.json_schema import GenerateJsonSchema

    shape = GenerateJsonSchema().generate(core_schema.union_schema([_WITHOUT_TARGETS, _WITH_TARGETS]))
    return {"$schema": GenerateJsonSchema.schema_dialect, "title": "envresolve lock, formats 1 and 2", **shape}


def _make_text(pattern: str | None = None) -> CoreSchema:
    return core_schema.str_schema(pattern=pattern, strict=True)


def _make_choice(values: Iterable[str]) -> CoreSchema:
    return literal_schema(list(map(str, values)))


def _make_row(
    required: Mapping[str, CoreSchema],
    optional: Mapping[str, CoreSchema] | None = None,
    other_keys: Literal["ignore", "forbid"] = "ignore",
) -> CoreSchema:
    fields = {key: core_schema.typed_dict_field(shape) for key, shape in required.items()}
    for key, shape in (optional or {}).items():
        fields[key] = core_schema.typed_dict_field(shape, required=False)
    return core_schema.typed_dict_schema(fields, extra_behavior=other_keys)


def _add_check(shape: CoreSchema, check: Callable[[Any], object]) -> CoreSchema:
    """Return a shape whose values must also pass `check`, which raises ValueError."""

    def validate(value: Any) -> Any:
        check(value)
        return value

    return core_schema.no_info_after_validator_function(validate, shape)


def _require_bare_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.password is not None or (parts.username and parts.scheme != "git+ssh"):
        raise ValueError("an address in a lock holds no credentials")
    if parts.port == 0 or parts.netloc.startswith("-"):
        raise ValueError("the address is malformed")


def _require_path_below(output: str) -> None:
    path = PurePosixPath(output)
    if path.is_absolute() or ".." in path.parts or not path.name or not output.isprintable():
        raise ValueError("it is not a file in or below the spec's folder")


def _require_pinned(row: Mapping[str, Any]) -> None:
    filename, url, source = row["filename"], row["url"], row.get("source")
    kind = source["kind"] if source else "wheel"
    if (kind in ("wheel", "archive")) != bool(filename and row["sha256"]):
        raise ValueError(f"{row['name']} must have a file name and a hash if, and only if, it is a file")
    if not (kind == "git") == url.startswith("git+") == bool(source and source["commit"]):
        raise ValueError(f"{row['name']} must have a commit and a git address if, and only if, it is a repository")
    if source and source["editable"] and kind != "folder":
        raise ValueError(f"{row['name']} is editable, and no folder")
    if kind == "folder" and url.startswith("http"):
        raise ValueError(f"{row['name']} is a folder, and has an address in place of a path")
    if "origin" not in row and (kind == "folder" or not url.startswith("http")):
        raise ValueError(f"{row['name']} is on no index, and lacks its `origin`")
    if kind == "wheel" and parse_wheel_filename(filename or "")[:2] != (row["name"], Version(row["version"])):
        raise ValueError(f"{filename} is not a wheel of {row['name']} {row['version']}")


def _require_own_archive(row: Mapping[str, Any]) -> None:
    stem = f"/{row['subdir']}/{row['name']}-{row['version']}-{row['build']}"
    if not unquote(row["url"]).endswith((f"{stem}.conda", f"{stem}.tar.bz2")):
        raise ValueError(f"{row['url']} is not the archive of {row['name']} {row['version']} {row['build']}")


# Without what a requirements file acts on: `${NAME}`, quotes, `;`, `#` and a closing backslash.
_ADDRESS = r"://[A-Za-z0-9_.~%/:?&=+@,!\[\]-]+"
_PATH = r"[A-Za-z0-9_.+,=/-]"
_SCHEME = r"(https?|file|git\+(https?|file|ssh|git))"

_INTEGER = core_schema.int_schema(strict=True)
_BOOLEAN = core_schema.bool_schema(strict=True)
_NAME = _make_text(r"^[a-z0-9]+(-[a-z0-9]+)*$")
_NUMBER = _make_text(r"^[0-9]{1,6}(\.[0-9]{1,6}){0,3}$")
_RELEASE = _add_check(_make_text(r"^[0-9a-z.+!]+$"), Version)
_CONDA_WORD = _make_text(r"^[A-Za-z0-9_][A-Za-z0-9_.+!-]*$")
_SHA256 = _make_text(r"^[0-9a-f]{64}$")
_URL = _add_check(_make_text(rf"^https?{_ADDRESS}$"), _require_bare_url)
_LINK = _add_check(_make_text(rf"^({_SCHEME}{_ADDRESS}|\.\.?(/{_PATH}+)?)$"), _require_bare_url)
_PRINTABLE = r"[^\x00-\x1f\x7f-\x9f]"
_LINE = _make_text(f"^{_PRINTABLE}+$")
_REQUIREMENTS = list_schema(_add_check(_LINE, Requirement))

_GPU = _make_row(
    {"name": _LINE, "accelerator": _make_choice(Accelerator), "capability": nullable_schema(_NUMBER)},
    optional={"gfx": _make_text(f"^{GFX}$")},
)
_TARGET = _make_row(
    {
        "platform": _make_choice(Platform),
        "python": _make_text(r"^3\.[0-9]{1,2}(\.[0-9]{1,3})?t?$"),
        "glibc": nullable_schema(_NUMBER),
        "driver": nullable_schema(_NUMBER),
        "gpus": list_schema(_GPU, min_length=1),
    }
)
_SPEC = _make_row(
    {
        "packages": _REQUIREMENTS,
        "pip": _REQUIREMENTS,
        "output": nullable_schema(_add_check(_make_text(), _require_path_below)),
    },
    optional={
        "name": nullable_schema(_make_text()),
        "channels": list_schema(_make_text()),
        "allow": list_schema(_make_text()),
        "overrides": _REQUIREMENTS,
        "compile": list_schema(_make_text()),
        "groups": core_schema.dict_schema(_NAME, _REQUIREMENTS),
        "env": core_schema.dict_schema(_make_text(f"^{VARIABLE_NAME}$"), _make_text(f"^{_PRINTABLE}*$")),
        "project": _LINE,
        "requires-python": _add_check(_LINE, SpecifierSet),
        "conda": list_schema(_LINE),
        "constraints": _REQUIREMENTS,
        "paths": list_schema(_make_text(r"^\S+ \S+$")),
    },
)
_BUILD = _make_row(
    {
        "torch": _RELEASE,
        "variant": _make_text(f"^({WHEEL_VARIANT}|mps)$"),
        "source": _make_choice(Source),
        "min_driver": nullable_schema(_NUMBER),
    },
    optional={
        "cuda": nullable_schema(_NUMBER),
        "cudnn": nullable_schema(_RELEASE),
        "glibc": nullable_schema(_NUMBER),
        "cxx11_abi": nullable_schema(_BOOLEAN),
        "takes_system_cuda": _BOOLEAN,
        "pins": nullable_schema(_REQUIREMENTS),
    },
)
_RECIPE = _make_row(
    {
        "kind": _make_choice(("archive", "git", "folder")),
        "commit": nullable_schema(_make_text(r"^[0-9a-f]{40}([0-9a-f]{24})?$")),
        "subdirectory": nullable_schema(_make_text(rf"^{_PATH}+$")),
        "editable": _BOOLEAN,
        "against_torch": _BOOLEAN,
        "nvcc": _BOOLEAN,
        "env": core_schema.dict_schema(_make_text(r"^[A-Z][A-Z0-9_]*$"), _make_text(r"^[A-Za-z0-9_.+;-]+$")),
    },
    other_keys="forbid",
)
_PIP_PIN = _make_row(
    {
        "name": _NAME,
        "version": _RELEASE,
        "filename": nullable_schema(_make_text(r"^[\w.+!-]+$")),
        "url": _LINK,
        "sha256": nullable_schema(_SHA256),
        "size": nullable_schema(_INTEGER),
        "page": nullable_schema(_URL),
        "dependencies": list_schema(_NAME),
        "extras": list_schema(_make_text(r"^[a-z0-9,-]+$")),
    },
    optional={
        "origin": _make_text(r"^[!-~]+$"),
        "installs_as": _RELEASE,
        "replaces": _make_text(),
        "source": _RECIPE,
        "groups": list_schema(_NAME),
    },
)
_CONDA_PIN = _make_row(
    {
        "name": _CONDA_WORD,
        "version": _CONDA_WORD,
        "build": _CONDA_WORD,
        "build_number": _INTEGER,
        "channel": _make_text(r"^\w[\w.+:/~%-]*$"),
        "subdir": _CONDA_WORD,
        "url": _URL,
        "sha256": _SHA256,
        "md5": nullable_schema(_make_text(r"^[0-9a-f]{32}$")),
        "size": nullable_schema(_INTEGER),
        "depends": list_schema(_make_text(r"^\w[ -~]*$")),
        "provides": list_schema(_NAME),
    },
    optional={"groups": list_schema(_NAME)},
)
_PIN = core_schema.tagged_union_schema(
    {"pip": _add_check(_PIP_PIN, _require_pinned), "conda": _add_check(_CONDA_PIN, _require_own_archive)},
    discriminator="manager",
)
_SPEC_FILE = _make_text(r"^[^/\x00]+$")
_OF_ONE_TARGET = {
    "spec": _SPEC,
    "target": _TARGET,
    "build": _BUILD,
    "index": nullable_schema(_URL),
    "torch_index": nullable_schema(_URL),
    "packages": list_schema(_PIN, min_length=1),
}
_WITHOUT_TARGETS = _make_row({"version": literal_schema([1, 2]), "spec_file": _SPEC_FILE, **_OF_ONE_TARGET})
_WITH_TARGETS = _make_row(
    {
        "version": literal_schema([2]),
        "spec_file": _SPEC_FILE,
        "targets": core_schema.dict_schema(_make_text(f"^{TARGET_NAME}$"), _make_row(_OF_ONE_TARGET), min_length=1),
    }
)
