"""A data file's YAML as texts, lists and mappings. Nothing is converted, so 3.10 stays 3.10."""

from __future__ import annotations

from itertools import count
from typing import Any

from resolver.findings import InvalidInput, error
from resolver.yaml_text import YamlSyntaxError, compose_yaml

_MOST_VALUES, _DEEPEST = 200_000, 20


def read_document(text: str, file: str) -> Any:
    """Return the file's texts, lists and mappings, or raise InvalidInput."""
    values = count()

    def fault(message: str, node: Any) -> InvalidInput:
        return InvalidInput(error("bad-data", message).at(file, node.start_mark.line + 1))

    def plain(node: Any, depth: int) -> Any:
        if next(values) > _MOST_VALUES:
            raise fault(f"has more than the limit of {_MOST_VALUES} values, with its aliases expanded", node)
        if depth > _DEEPEST:
            raise fault(f"is nested deeper than the limit of {_DEEPEST}", node)
        if str(node.tag).startswith("!"):
            raise fault("a value starts with `!`, which YAML drops; put it in quotes", node)
        if node.id == "scalar":
            return node.value
        if node.id == "sequence":
            return [plain(item, depth + 1) for item in node.value]
        entries = {}
        for key, item in node.value:
            if key.id != "scalar":
                raise fault("a key is not a plain word", key)
            if key.value in entries:
                raise fault(f"`{key.value}` is given twice", key)
            entries[key.value] = plain(item, depth + 1)
        return entries

    try:
        root = compose_yaml(text)
    except YamlSyntaxError as cause:
        raise InvalidInput(error("bad-data", f"is not YAML: {cause}").at(file, cause.line)) from cause
    except RecursionError:
        raise InvalidInput(error("bad-data", f"is nested deeper than the limit of {_DEEPEST}").at(file)) from None
    return root and plain(root, 0)
