"""The files that verify an image by its lock."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path

from packaging.version import Version

from resolver.build import Build, Source
from resolver.compat import known_issues
from resolver.lock import Lock
from resolver.matrix.loading import load_knowledge
from resolver.probe import briefing

_MAIN = """\
import sys
from pathlib import Path

from resolver.probe.standalone import main

sys.exit(main(Path(__file__).with_name("brief.json")))
"""


def render_files(lock: Lock) -> dict[str, str]:
    """Return the text of each file of a folder that is run as `python FOLDER`."""
    known = load_knowledge()
    facts, target = lock.build, lock.target
    build = Build(Version(facts["torch"]), facts["variant"], target.platform, Source(facts["source"]), ())
    applying = [issue["id"] for issue in known_issues.list_applying(build, target, known.matrix)]
    told = {
        "brief": asdict(briefing.make_expectations(known, lock)),
        "causes": [asdict(cause) for cause in briefing.list_causes(known, applying)],
    }
    left_out = Path(briefing.__file__)
    sources = sorted(path for path in left_out.parent.glob("*.py") if path != left_out)
    return {
        "__main__.py": _MAIN,
        "brief.json": json.dumps(told, indent=1) + "\n",
        "resolver/__init__.py": '"""The part of envresolve that runs inside an image."""\n',
        **{f"resolver/probe/{path.name}": path.read_text("utf-8") for path in sources},
    }
