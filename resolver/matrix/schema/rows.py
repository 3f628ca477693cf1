"""The kinds of value and row that several data files use."""

from __future__ import annotations

import re
from typing import Annotated, Literal

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version
from pydantic import AfterValidator, ConfigDict, Field, with_config
from typing_extensions import TypedDict

from resolver.build import WHEEL_VARIANT
from resolver.matrix.rows import expand_pythons
from resolver.matrix.schema.validation import validate_with
from resolver.target import GFX


def _require_pattern(pattern: str, what: str) -> AfterValidator:
    """Return a validator for a value that would otherwise be accepted, and then match nothing."""

    def check(text: str) -> None:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"`{text}` is not {what}")

    return validate_with(check)


def _require_pythons(text: str) -> None:
    if not all(map(expand_pythons, text.split())):
        raise ValueError(f"a range in `{text}` holds no Python")


# YAML is read as text. Editors read 12.6 as a number, so the published schema accepts those too.
Number = Annotated[
    str, Field(pattern=r"^[0-9]{1,6}(\.[0-9]{1,6}){0,3}$", json_schema_extra={"type": ["string", "number"]})
]
_PART = "(0|[1-9][0-9]*)"
Major = Annotated[Number, _require_pattern(_PART, "a major version, such as 12")]
Minor = Annotated[Number, _require_pattern(rf"{_PART}\.[0-9]", "a number with one decimal, such as 9.0")]
ReleaseText = Annotated[Number, _require_pattern(rf"{_PART}(\.{_PART}){{2}}", "a release in full, such as 2.8.0")]
Digits = Annotated[
    str, Field(pattern=r"^[0-9]{2,3}[af]?( [0-9]{2,3}[af]?)*$", json_schema_extra={"type": ["string", "number"]})
]
GfxName = Annotated[str, Field(pattern=f"^{GFX}$")]
Targets = Annotated[str, Field(pattern=f"^{GFX}( {GFX})*$")]
_SERIES = r"3\.[0-9]{1,2}(t|-3\.[0-9]{1,2})?"
Pythons = Annotated[
    str,
    Field(pattern=f"^{_SERIES}( {_SERIES})*$", json_schema_extra={"type": ["string", "number"]}),
    validate_with(_require_pythons),
]
Day = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$")]
Variant = Annotated[str, Field(pattern=f"^({WHEEL_VARIANT}|mps)$")]
Range = Annotated[
    str, validate_with(SpecifierSet), _require_pattern(r"(?s)(?!.*===).*[0-9].*", "a range, such as >=2.8")
]
#: Ranges joined by `|`, any of which will do.
Ranges = Annotated[str, validate_with(lambda text: list(map(SpecifierSet, text.split("|"))))]
VersionText = Annotated[str, validate_with(Version), Field(json_schema_extra={"type": ["string", "number"]})]
#: A name and a range, with no extra or marker.
Need = Annotated[
    str,
    validate_with(Requirement),
    _require_pattern(r"[a-z0-9-]+([<>=!~][<>=!~\w.,*+]+)?", "a name in lower case and a range, such as numpy<2"),
]
Pins = Annotated[str, validate_with(lambda text: list(map(Requirement, text.split())))]
PackageName = Annotated[str, AfterValidator(lambda name: canonicalize_name(name, validate=True))]
Name = Annotated[
    str, _require_pattern(r"(?=.*\w)[^\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+", "a name on one line")
]
Regex = Annotated[str, validate_with(re.compile)]
Format = Annotated[str, Field(pattern="^1$", json_schema_extra={"type": ["string", "integer"]})]
Evidence = Literal["wheel", "documented", "reported"]


@with_config(ConfigDict(extra="forbid"))
class Row(TypedDict):
    pass


class Sourced(Row):
    evidence: Evidence
    source: Annotated[list[str], Field(min_length=1)]
