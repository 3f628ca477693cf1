"""Stands in for an environment's Python: it answers the runner from the report.json beside it, with no torch.

A report maps `stage device`, or `stage`, to a reply. A kernel that it leaves out gives sound numbers.
"""

import json
import os
import sys
import time
from pathlib import Path

folder = Path(sys.argv[0]).parent
report = json.loads((folder / "report.json").read_text())

for line in sys.stdin:
    request = json.loads(line)
    stage, arguments = request["stage"], request["arguments"]
    sound = {"errors": dict.fromkeys(arguments.get("dtypes", ["float32"]), 3e-4), "cudnn": True}
    reply = report.get(f"{stage} {arguments.get('device', arguments.get('name'))}") or report.get(stage, {})
    with (folder / "requests").open("a") as log:
        print(line, end="", file=log)
    print(reply.get("prints", ""), file=sys.stderr, flush=True)
    time.sleep(reply.get("sleeps", 0))
    if "signal" in reply:
        os.kill(os.getpid(), reply["signal"])
    answer = {"error": reply["error"]} if "error" in reply else {"facts": {**sound, **reply.get("facts", {})}}
    print("@probe", json.dumps({**answer, "loaded": report.get("loaded", [])}), flush=True)
