"""Probes in processes of their own, so that a crash or a hang is an answer too."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Any, Callable, Mapping

from resolver.probe import probe
from resolver.probe.probe import Facts
from resolver.probe.results import Stage, error

#: The probe ends itself at its limit. After this much longer it is killed.
_GRACE_SECONDS = 3
_OUTPUT_BYTES = 16 << 10


class ProbeFailure(Exception):
    """A stage gave no facts. `code` is `exception`, `crash` or `hang`, and `output` what the probe printed."""

    def __init__(self, code: str, message: str, output: str = "") -> None:
        super().__init__(message)
        self.code, self.message, self.output = code, message, output


class RankLost(Exception):
    """Another rank of the job has failed or died, or the job's store is gone."""

    def __init__(self, loss: Facts) -> None:
        super().__init__(loss)
        self.loss = loss


def make_failed_stage(name: str, fault: ProbeFailure) -> Stage:
    lines = [line.strip()[:500] for line in fault.message.splitlines() if line.strip()]
    return Stage(name, problems=(error(fault.code, "\n".join(lines[:4])),), output=fault.output)


def run_timed(name: str, run: Callable[[], Stage], device: str | None = None) -> Stage:
    """Return the stage that `run` returns, or the failure that it raises."""
    start = time.monotonic()
    try:
        stage = run()
    except ProbeFailure as fault:
        stage = make_failed_stage(name, fault)
    return replace(stage, device=device, seconds=time.monotonic() - start)


class Runner:
    """Runs named probes. One starts when it is first asked, and is ended after a failure, since CUDA's errors stick."""

    def __init__(self, python: str, variables: Mapping[str, str] | None = None) -> None:
        self._python, self._variables = python, variables or {}
        self._probes: dict[str, _Process] = {}
        self._messages: queue.Queue[tuple[_Process, Facts]] = queue.Queue()
        #: Whether word of a loss breaks off any wait, with Lost.
        self.heeds_losses = True
        #: Every shared library that any probe had loaded, with the first probe that had.
        self.loaded: dict[str, str] = {}

    def ask(self, name: str, stage: str, limit: float, /, **arguments: Any) -> Facts:
        return self.ask_each({name: arguments}, stage, limit)[name]

    def ask_each(self, requests: Mapping[str, Facts], stage: str, limit: float) -> dict[str, Facts]:
        """Ask several probes at once. The first fault ends them all."""
        try:
            for name, arguments in requests.items():
                if name not in self._probes:
                    self._probes[name] = _Process(name, self._python, self._variables, self._messages)
                self._probes[name].send({"stage": stage, "seconds": limit, "arguments": arguments})
            return self._collect([self._probes[name] for name in requests], limit)
        except ProbeFailure:
            self.end(*requests)
            raise

    def read_output(self, name: str) -> str:
        """Return the end of what a probe printed for its last request."""
        return self._probes[name].read_output()

    def listen(self, seconds: float) -> None:
        """Raise Lost if word of a loss comes within this time."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._receive()

    def end(self, *names: str) -> None:
        for name in names:
            if name in self._probes:
                self._probes.pop(name).kill()

    def close(self) -> None:
        self.end(*self._probes)

    def _receive(self) -> tuple[_Process, Facts] | None:
        try:
            sender, message = self._messages.get(timeout=0.05)
        except queue.Empty:
            return None
        if sender not in self._probes.values():
            return None
        if "lost" in message:
            if self.heeds_losses:
                raise RankLost(message["lost"])
            return None
        for path in (*message["loaded"], *message.get("facts", {}).get("loaded", ())):
            self.loaded.setdefault(path, sender.name)
        return sender, message

    def _collect(self, asked: list[_Process], limit: float) -> dict[str, Facts]:
        def named(process: _Process, code: str, text: str) -> ProbeFailure:
            return ProbeFailure(code, f"{process.name}: {text}" if len(asked) > 1 else text, process.read_output())

        def raise_if_stopped() -> None:
            for process in asked:
                stopped = process.name not in answers and process.explain_stop(limit)
                if stopped:
                    raise named(process, *stopped)

        answers: dict[str, Facts] = {}
        while len(answers) < len(asked):
            received = self._receive()
            if received is None or received[0] not in asked:
                raise_if_stopped()
                continue
            sender, message = received
            if "error" in message:
                # A rank that dies makes its peers raise, and is the one to name.
                if len(asked) > 1:
                    time.sleep(0.3)
                raise_if_stopped()
                raise named(sender, "exception", message["error"])
            answers[sender.name] = message["facts"]
        return answers


class _Process:
    def __init__(
        self, name: str, python: str, variables: Mapping[str, str], messages: queue.Queue[tuple[_Process, Facts]]
    ) -> None:
        self.name = name
        self._asked_at, self._output_from = 0.0, 0
        self._log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        # As if the environment were active: torch.compile looks for programs there, and Windows for conda's DLLs.
        home = Path(python).parent
        folders = [home, home / "Library" / "bin"] if sys.platform == "win32" else [home]
        path = os.pathsep.join([*map(str, folders), *os.get_exec_path()])
        try:
            self._child = subprocess.Popen(
                [python, probe.__file__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env={**os.environ, **variables, "PATH": path},
                start_new_session=True,
            )
        except OSError as cause:
            self._log.close()
            raise ProbeFailure("crash", f"{python} cannot be run: {cause.strerror}") from cause
        threading.Thread(target=self._read, args=(messages,), daemon=True).start()

    def _read(self, messages: queue.Queue[tuple[_Process, Facts]]) -> None:
        assert self._child.stdout
        mark = probe.MARK.encode()
        with self._child.stdout as lines:
            for line in lines:
                if line.startswith(mark) and line.endswith(b"\n"):
                    messages.put((self, json.loads(line[len(mark) :])))

    def send(self, request: Facts) -> None:
        assert self._child.stdin
        if self._asked_at:
            self._output_from = self._log.seek(0, os.SEEK_END)
        self._asked_at = time.monotonic()
        # A probe that is dead is found so by `stopped`.
        with contextlib.suppress(OSError):
            self._child.stdin.write(json.dumps(request).encode() + b"\n")
            self._child.stdin.flush()

    def read_output(self) -> str:
        """Return the end of what was printed since the last request."""
        self._log.seek(max(self._output_from, self._log.seek(0, os.SEEK_END) - _OUTPUT_BYTES))
        return self._log.read().decode(errors="replace")

    def explain_stop(self, limit: float) -> tuple[str, str] | None:
        """Return the code and the words for a probe that will not answer any more."""
        status, spent = self._child.poll(), time.monotonic() - self._asked_at
        if status is None and spent < limit + _GRACE_SECONDS:
            return None
        output = self.read_output()
        if status is None or (spent >= limit and "Timeout (" in output):
            return "hang", f"no answer within {limit:g} s{_find_hang_place(output)}"
        if status < 0:
            how = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
            return "crash", f"the process was killed by {how}{_find_hang_place(output)}"
        last = output.strip().rpartition("\n")[2]
        message = f"the process ended with exit code {status}"
        return "crash", f"{message}: {last}" if last else message

    def kill(self) -> None:
        """Kill the probe and its workers. A process that is stuck in the driver may outlive even this."""
        assert self._child.stdin
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL)
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(_GRACE_SECONDS)
        self._log.close()


def _find_hang_place(output: str) -> str:
    """Return where the main thread stood. faulthandler lists it last, with its innermost frame first."""
    frames = re.findall(r'File "([^<].*)", line (\d+) in ', output.rpartition("(most recent call first)")[2])
    return ", at {}:{}".format(*frames[0]) if frames else ""
