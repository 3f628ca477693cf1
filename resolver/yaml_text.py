"""YAML is parsed here into ruamel.yaml's nodes. They keep their lines and stay text, so 3.10 does not become 3.1."""

from __future__ import annotations

import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError


class YamlSyntaxError(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(problem)
        self.line = line


def compose_yaml(text: str, first_only: bool = False) -> Any:
    """Return the root node, or None for an empty text. With `first_only`, later documents are ignored.

    Raises YamlSyntaxError, and RecursionError for a document that is nested too deeply.
    """
    yaml = YAML(typ="base", pure=True)
    try:
        return next(yaml.compose_all(text), None) if first_only else yaml.compose(text)
    except (YAMLError, ValueError, OverflowError, AssertionError) as cause:
        # An open bracket or quote is noticed lines later, and is best shown where it opened.
        is_unclosed = re.search("flow|quoted|simple key", str(getattr(cause, "context", "")))
        mark = getattr(cause, "context_mark", None) if is_unclosed else None
        mark = mark or getattr(cause, "problem_mark", None)
        line = mark.line + 1 if mark else text.count("\n", 0, getattr(cause, "position", 0)) + 1
        raise YamlSyntaxError(getattr(cause, "problem", None) or str(cause).partition("\n")[0], line) from cause
