"""A pyproject.toml's `[tool.envresolve]`: whether it is a spec, and the target that it gives the files below it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.findings import InvalidInput, error, suggest_spelling
from resolver.matrix.loading import Knowledge
from resolver.project.partial_target import KEYS, PartialTarget, get_spec_target, parse_target, read_spec_targets
from resolver.readers.text import read_source
from resolver.selection import ByTarget

if TYPE_CHECKING:
    from resolver.toml_text import TomlValue


def read_own_table(pyproject: Path) -> TomlValue | None:
    """Return the file's `[tool.envresolve]`, if it is there and has that."""
    text = read_source(str(pyproject)) if pyproject.is_file() else ""
    if not re.search(r"tool\W+envresolve", text):
        return None
    from resolver.toml_text import load_toml

    return load_toml(str(pyproject), text).get("tool", "envresolve") or None


def is_used_as_spec(pyproject: Path) -> bool:
    """Return whether envresolve chooses this project's build, and is not there only to check what uv or pip would."""
    table = read_own_table(pyproject)
    if table is None or table.get("spec"):
        return False
    from resolver.project.workspace import Workspace

    return Workspace(pyproject).has_lock() or any(key in _list_spec_keys() for key in table.value if key not in KEYS)


def _list_spec_keys() -> list[str]:
    from resolver.spec import keys

    return [*keys.KEYS, *keys.SECTIONS]


class ProjectTargets:
    """Finds the `[tool.envresolve]` nearest above a file, within its repository."""

    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self._stated_targets: dict[Path, PartialTarget] = {}

    def find(self, folder: Path) -> PartialTarget:
        """Return the target for the files of a folder, or raise InvalidInput."""
        if folder not in self._stated_targets:
            path = folder / "pyproject.toml"
            found = self._read_pyproject(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
            is_top = folder == folder.parent or (folder / ".git").exists()
            self._stated_targets[folder] = found or (PartialTarget() if is_top else self.find(folder.parent))
        return self._stated_targets[folder]

    def list_targets(self, lock: str) -> ByTarget[PartialTarget]:
        """Return the targets of the project that another tool's lock lies beside, if it has any."""
        path = Path(lock).with_name("pyproject.toml")
        table = read_own_table(path)
        if table is None or not table.get("targets"):
            return {}
        from resolver.spec.reader import read_table_specs

        return {name: get_spec_target(spec) for name, spec in read_table_specs(path, table, self._known, {}).items()}

    def _read_pyproject(self, path: Path) -> PartialTarget | None:
        table = read_own_table(path)
        if table is None:
            return None
        if is_used_as_spec(path):
            return self._read_common_target(path)
        from resolver.toml_text import QUOTE_IT

        stated_target, from_spec = PartialTarget(), PartialTarget()
        for key, value in table.entries():
            items = value.value if isinstance(value.value, list) and key in ("gpu", "allow") else [value.value]
            if key not in (*KEYS, "spec"):
                fault = error("unknown-key", f"`{key}` does not go with `spec`", "Put it in that spec.")
                if key not in _list_spec_keys():
                    hint = suggest_spelling(key, [*_list_spec_keys(), "spec"])
                    fault = error("unknown-key", f"`{key}` is not a key of [tool.envresolve]", hint)
                raise InvalidInput(fault.at(*value.place))
            if not all(type(item) in (str, int) for item in items):
                raise InvalidInput(error("bad-value", f"`{key}` takes text", QUOTE_IT).at(*value.place))
            if key == "spec":
                from_spec = self._read_common_target(path.parent / str(items[0]))
                continue
            try:
                stated_target = stated_target.fill_from(parse_target({key: [*map(str, items)]}, self._known, ""))
            except InvalidInput as failure:
                raise InvalidInput(*(finding.at(*value.place) for finding in failure.findings)) from failure
        return stated_target.fill_from(from_spec)

    def _read_common_target(self, spec: Path) -> PartialTarget:
        """Return what all of a spec's targets say alike. Which of them another file is meant for is unknown."""
        first, *rest = read_spec_targets(spec, self._known).values()
        fields = (key for key in first._fields if any(getattr(other, key) != getattr(first, key) for other in rest))
        return first._replace(**{key: PartialTarget._field_defaults[key] for key in fields})
