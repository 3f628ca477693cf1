"""Validate the data files, and write data/compiled/ and data/schemas/. A test fails while those are out of date."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from pydantic import TypeAdapter

from resolver.files import write_all
from resolver.findings import Failure
from resolver.lock import schema as lock_schema
from resolver.matrix.loading import compile_file, locate_compiled
from resolver.matrix.schema import get_shape
from resolver.spec import keys

DATA = Path(__file__).parents[1] / "data"


def generated() -> dict[Path, str]:
    sources = sorted(DATA.glob("*.yaml"))
    names = ["layer", *(path.stem for path in sources)]
    schemas = {name: TypeAdapter(get_shape(name)).json_schema() for name in names}
    schemas |= {"spec": keys.make_json_schema(), "lock": lock_schema.make_json_schema()}
    return {
        **{DATA / "schemas" / f"{name}.json": json.dumps(schema, indent=2) + "\n" for name, schema in schemas.items()},
        **{locate_compiled(path): compile_file(path) for path in sources},
    }


if __name__ == "__main__":
    try:
        write_all({path: text.encode() for path, text in generated().items()})
    except Failure as failure:
        sys.exit("\n".join(f"{finding.file}: {finding.message}" for finding in failure.findings))
