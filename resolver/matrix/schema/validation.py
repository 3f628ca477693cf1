"""What the schemas of the data files share. Importing this loads pydantic."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal

from packaging.requirements import Requirement
from pydantic import AfterValidator, TypeAdapter, ValidationError


def validate_with(parse: Callable[[str], object]) -> AfterValidator:
    """Return a validator that accepts the text that `parse` accepts, and keeps it as text."""

    def check(text: str) -> str:
        try:
            parse(text)
        except re.error as cause:
            raise ValueError(str(cause)) from cause
        return text

    return AfterValidator(check)


RequirementText = Annotated[str, validate_with(Requirement)]
PlatformName = Literal["linux-64", "linux-aarch64", "win-64", "osx-arm64"]


_adapter = cache(TypeAdapter)


def validate_shape(shape: Any, document: object) -> tuple[Any, list[str]]:
    """Return the typed document and no faults, or None and each fault with its place."""
    try:
        return _adapter(shape).validate_python(document), []
    except ValidationError as failure:
        return None, [f"{'.'.join(map(str, each['loc'])) or 'top level'}: {each['msg']}" for each in failure.errors()]
