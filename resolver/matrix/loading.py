"""Finding and loading the data files.

Parsing and validating the YAML takes most of a second, so each file's validated form is shipped in
data/compiled/. It counts only while it records the digest of the YAML beside it. That of a user's or
team's file is kept in the user's data folder.
"""

from __future__ import annotations

import contextlib
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from resolver import __version__
from resolver.files import read_text, write_all
from resolver.findings import InvalidInput, Outage, error
from resolver.folders import locate_data_folder
from resolver.matrix import user_files
from resolver.matrix.builds import Matrix
from resolver.matrix.gpus import Catalogue
from resolver.matrix.layers import lay_over

if TYPE_CHECKING:
    from resolver.matrix.schema.compat_matrix import MatrixFile
    from resolver.matrix.schema.gpus import GpuFile

_MOST_FAULTS = 10
LAYER_LIMIT = 1 << 20
_PACKAGE = Path(__file__).parents[1]
# A wheel carries the data inside the package; a checkout or editable install has it beside the package.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


@dataclass(frozen=True)
class Knowledge:
    """The matrix and the catalogue of GPUs, which every command needs."""

    matrix: Matrix
    catalogue: Catalogue


def load_knowledge(folder: Path | None = None) -> Knowledge:
    """Load the shipped files with the user's and the team's laid over them, or the files of `folder` alone."""
    matrix, gpus = (read_data((folder or DATA) / f"{name}.yaml") for name in ("compat_matrix", "gpus"))
    if folder:
        return _make_knowledge(matrix, gpus)
    if user_files.is_there(own := user_files.locate_updated_matrix()):
        layer = read_layer(own, matrix, gpus, "Run `envresolve matrix update` to write it anew, or delete it.")
        matrix = apply_update(matrix, layer)
    team: dict[str, Any] = {}
    for path in reversed(user_files.find_team_matrices()):
        layer = read_layer(path, matrix, gpus, "docs/reference/matrix.md has the format of a team's matrix file.")
        matrix, gpus, team = lay_over(matrix, layer), lay_over(gpus, layer), {**layer, **lay_over(team, layer)}
    return _make_knowledge(matrix, gpus, team)


def apply_update(shipped: MatrixFile, update: Mapping[str, Any]) -> MatrixFile:
    """Return the shipped matrix with the user's update.

    Shipped rows win, since after an upgrade they are the later ones.
    """
    return lay_over(shipped, lay_over(update, shipped) if update.get("date", "") < shipped["date"] else update)


def _make_knowledge(document: MatrixFile, gpus: GpuFile, team: Mapping[str, Any] | None = None) -> Knowledge:
    matrix = Matrix(document, lambda name: read_data(DATA / f"{name}.yaml"), team)
    return Knowledge(matrix, Catalogue(gpus, matrix))


def read_layer(path: Path, matrix: MatrixFile, gpus: GpuFile, hint: str) -> Any:
    """Return the validated rows of a file that is to be laid over these documents."""
    try:
        text = read_text(path, LAYER_LIMIT)
        digest = _compute_digest(
            f"{__version__} {matrix['date']} {len(matrix['generations'])} {len(gpus['cards'])}\n{text}"
        )
        compiled = locate_data_folder() / "compiled" / f"{_compute_digest(str(path.absolute()))[:32]}.json"
        if (layer := _read_compiled(compiled, digest)) is None:
            layer = parse_layer(text, str(path), matrix, gpus)
            with contextlib.suppress(Outage):
                write_all({compiled: _dump_compiled(layer, digest).encode()}, durable=False)
    except InvalidInput as failure:
        *first, last = failure.findings[:_MOST_FAULTS]
        raise InvalidInput(*first, last._replace(hint=hint)) from failure
    return layer


def parse_layer(text: str, file: str, matrix: MatrixFile, gpus: GpuFile) -> Any:
    from resolver.matrix.schema.joins import find_broken_references

    layer = parse("layer", text, file)
    if faults := list(find_broken_references(lay_over(matrix, layer), lay_over(gpus, layer))):
        raise InvalidInput(*(error("bad-data", fault).at(file) for fault in faults))
    return layer


def parse(name: str, text: str, file: str) -> Any:
    """Validate the text of the data file `name`."""
    from resolver.matrix.schema import validate
    from resolver.matrix.schema.document import read_document

    document, problems = validate(name, read_document(text, file))
    if problems:
        raise InvalidInput(*(error("bad-data", problem).at(file) for problem in problems))
    return document


def locate_compiled(path: Path) -> Path:
    return path.parent / "compiled" / f"{path.stem}.json"


def compile_file(path: Path) -> str:
    text = read_text(path)
    return compile_document(text, parse(path.stem, text, str(path)))


def compile_document(text: str, document: Any) -> str:
    return _dump_compiled(document, _compute_digest(text))


def read_data(path: Path) -> Any:
    """Return the validated document of a data file."""
    text = read_text(path)
    return _read_compiled(locate_compiled(path), _compute_digest(text)) or parse(path.stem, text, str(path))


def _dump_compiled(document: Any, digest: str) -> str:
    return json.dumps({"digest": digest, "document": document}, separators=(",", ":")) + "\n"


def _read_compiled(path: Path, digest: str) -> Any:
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        compiled = json.loads(path.read_bytes())
        if compiled["digest"] == digest:
            return compiled["document"]
    return None


def _compute_digest(text: str) -> str:
    """Return a checksum that shows an edit.

    hashlib is avoided because it would load OpenSSL at the start of every command.
    """
    data = text.encode(errors="surrogateescape")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
