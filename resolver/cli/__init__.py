"""The command line: arguments in, one exit."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import NoReturn

from resolver.cli.arguments import parse
from resolver.cli.console import Console
from resolver.findings import Failure, Outage, error

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    # What follows `--` belongs to the program that `run` starts.
    console = Console(as_json="--json" in takewhile(lambda word: word != "--", words))
    try:
        args = parse(words)
        args.owns_process = argv is None
        code: int = args.run(args, console)
    except Failure as failure:
        console.report(failure.findings)
        return failure.exit_code
    except KeyboardInterrupt:
        console.report([error("interrupted", "interrupted")])
        return INTERRUPTED
    except OSError as cause:
        console.report([error("disk-failed", cause.strerror or str(cause)).at(cause.filename)])
        return Outage.exit_code
    return code


def entry() -> NoReturn:
    # A run is short and makes few cycles, so the collector would mostly walk fresh imports and index pages.
    gc.set_threshold(1_000_000)
    # A scheduler, `timeout` and `docker stop` send this. It tidies up and stops the children, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    code = main()
    threading = sys.modules.get("threading")
    if "rattler" in sys.modules or (threading and threading.active_count() > 1):
        # Fetches that were never needed may still be inside OpenSSL, and rattler's own threads may still call into
        # Python. A normal exit would tear both down under them, and abort.
        import atexit

        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
    # Nor need it walk them at exit.
    gc.freeze()
    sys.exit(code)
