"""Bringing a matrix up to date: the user's own layer, or the file that is shipped."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from resolver.commands.matrix.update.difference import MatrixDifference, compare_matrices
from resolver.commands.matrix.update.text import EMPTY, render
from resolver.discovery import Discovery, Scope, discover
from resolver.discovery.wheel_reader import WheelReader
from resolver.files import read_text, write_all
from resolver.findings import Finding, InvalidInput, Outage, error, warning
from resolver.matrix import user_files
from resolver.matrix.builds import Matrix
from resolver.matrix.layers import lay_over
from resolver.matrix.loading import (
    DATA,
    LAYER_LIMIT,
    apply_update,
    compile_document,
    load_knowledge,
    locate_compiled,
    parse,
    parse_layer,
    read_data,
)
from resolver.target import Accelerator

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import MatrixFile

# Files that were written earlier end this line otherwise.
_MARK_START = "# ==== Everything below is read from "
MARK = f"{_MARK_START}the wheels by scripts/update_matrix.py. Do not edit it. ====\n"
_HEADER = (
    "# Written by `envresolve matrix update`, which replaces any edit. It is laid over the shipped matrix.\nformat: 1\n"
)


@dataclass(frozen=True)
class UpdateResult:
    path: Path
    was_stale: bool
    date: str
    difference: MatrixDifference
    findings: tuple[Finding, ...]


def update_user(reader: WheelReader, with_index: bool) -> UpdateResult:
    """Write what the shipped matrix lacks into the user's data folder."""
    path, shipped, gpus = (
        user_files.locate_updated_matrix(),
        load_knowledge(DATA).matrix.document,
        read_data(DATA / "gpus.yaml"),
    )
    own, damage = dict(EMPTY), []
    try:
        if user_files.is_there(path):
            own = lay_over(own, parse_layer(read_text(path, LAYER_LIMIT), str(path), shipped, gpus))
    except InvalidInput as failure:
        damage = [_report_damaged(failure, path)]
    old = _make_matrix(apply_update(shipped, own))
    found = _discover(old, reader, with_index)
    # The date says which of this file and the shipped one is the later.
    own = lay_over(lay_over(own, found.layer), {"date": old.date})
    text = _HEADER + render(own, old.companions.names)
    new = _make_matrix(apply_update(shipped, _validate_new_rows(lambda: parse_layer(text, str(path), shipped, gpus))))
    is_stale = bool(found.layer or damage)
    if is_stale:
        write_all({path: text.encode()})
    return _make_result(path, is_stale, old, new, [*damage, *found.findings])


def update_shipped(path: Path, reader: WheelReader, with_index: bool, *, afresh: bool, write: bool) -> UpdateResult:
    """Rewrite all that follows the mark. With `afresh`, PyPI's known wheels are read again too."""
    old_text = read_text(path)
    edited, damage = old_text.partition(_MARK_START)[0], []
    try:
        document = read_data(path) if path.stem == "compat_matrix" else parse("compat_matrix", old_text, str(path))
    except InvalidInput as failure:
        # Only the edited part must be sound: damaged rows below the mark are written anew.
        document, damage = (
            parse("compat_matrix", edited + render(EMPTY, ()), str(path)),
            [_report_damaged(failure, path)],
        )
    dropped = {table: EMPTY[table] for table in ("date", "pypi_builds", "pypi_companions") if afresh}
    start = _make_matrix(cast("MatrixFile", {**document, **dropped}))
    found = _discover(start, reader, with_index)
    for row in (*found.layer.get("pypi_builds", ()), *chain(*found.layer.get("pypi_companions", {}).values())):
        if "released" not in row:
            raise Outage(error("index-failed", "the index gives no upload times, which `exclude-newer` needs"))
    text = edited + MARK + render(lay_over(start.document, found.layer), start.companions.names)
    is_stale = text != old_text
    new = _validate_new_rows(lambda: parse("compat_matrix", text, str(path))) if is_stale else document
    if is_stale and write:
        write_all({path: text.encode(), locate_compiled(path): compile_document(text, new).encode()})
    return _make_result(path, is_stale, _make_matrix(document), _make_matrix(new), [*damage, *found.findings])


def _make_matrix(document: MatrixFile) -> Matrix:
    return Matrix(document, lambda name: read_data(DATA / f"{name}.yaml"))


def _discover(matrix: Matrix, reader: WheelReader, with_index: bool) -> Discovery:
    client = reader.client
    found = discover(matrix, reader, Scope(accelerators=tuple(Accelerator) if with_index else ()))
    if client.fetch_page(main := client.addresses.locate_main_page("torch")) is None:
        if not found.index_has_torch:
            raise Outage(error("index-failed", f"{main} does not exist, so nothing could be looked for"))
        found.findings.append(warning("not-asked", f"PyPI's builds were not looked for: {main} does not exist"))
    if with_index and not found.index_has_torch:
        why = (
            found.unreachable.findings[0].message
            if found.unreachable
            else f"{client.addresses.torch} has no recent torch"
        )
        hint = "Set ENVRESOLVE_TORCH_INDEX_URL to a mirror of PyTorch's index."
        found.findings.append(warning("not-asked", f"only PyPI's builds were looked for: {why}", hint))
    return found


def _validate_new_rows(parsed: Callable[[], Any]) -> Any:
    """Validate new rows before they replace anything, since they come from strangers' files."""
    try:
        return parsed()
    except InvalidInput as failure:
        message = f"what the wheels say makes no valid matrix, so nothing was written: {failure.findings[0].message}"
        raise Outage(error("index-failed", message)) from failure


def _report_damaged(failure: InvalidInput, path: Path) -> Finding:
    message = f"its rows were damaged, and are read anew: {failure.findings[0].message}"
    return warning("bad-data", message).at(str(path), failure.findings[0].line)


def _make_result(path: Path, was_stale: bool, old: Matrix, new: Matrix, findings: list[Finding]) -> UpdateResult:
    found = compare_matrices(old, new)
    return UpdateResult(path, was_stale, new.date, found, (*findings, *found.list_findings(new)))
