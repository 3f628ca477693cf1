"""Headless Chromium, driven through chromedriver by the WebDriver protocol."""

import json
import os
import re
import subprocess
from urllib.request import ProxyHandler, Request, build_opener

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--window-size=1300,900",
    "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-ipc-flooding-protection",
]  # fmt: skip
TAB, ENTER, LEFT, UP, RIGHT, DOWN = "\ue004", "\ue007", "\ue012", "\ue013", "\ue014", "\ue015"
SELECT_ALL = "\ue009a\ue000"


class Browser:
    def __init__(self, chromium, driver):
        self._driver = subprocess.Popen([driver, "--port=0"], stdout=subprocess.PIPE, text=True)
        started = (re.search(r"successfully on port (\d+)", line) for line in self._driver.stdout)
        self._url = f"http://127.0.0.1:{next(filter(None, started))[1]}/session"
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        options = {"binary": chromium, "args": FLAGS + ["--no-sandbox"] * as_root}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        try:
            self._url += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        except OSError:
            self._stop()
            raise

    def call(self, path, body=None, method=None):
        content = None if body is None else json.dumps(body).encode()
        request = Request(self._url + path, content, {"Content-Type": "application/json"}, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return json.load(reply)["value"]

    def close(self):
        try:
            self.call("", method="DELETE")
        finally:
            self._stop()

    def open(self, url):
        for each in ("about:blank", url):
            self.call("/url", {"url": each})

    def run(self, script, *args):
        return self.call("/execute/sync", {"script": script, "args": args})

    def send(self, command, **params):
        """Give a command of the DevTools protocol."""
        return self.call("/goog/cdp/execute", {"cmd": command, "params": params})

    def click(self, selector):
        self.call(f"{self._element(selector)}/click", {})

    def type(self, selector, text):
        """Replace what a field holds, key by key."""
        self.call(f"{self._element(selector)}/value", {"text": SELECT_ALL + text})

    def press(self, keys):
        """Press the keys wherever the focus is."""
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})

    def value(self, selector):
        return self.call(f"{self._element(selector)}/property/value")

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)", selector)

    def text(self, selector):
        """What is visible."""
        return self.call(f"{self._element(selector)}/text")

    def errors(self):
        return [each["message"] for each in self.call("/se/log", {"type": "browser"}) if each["level"] == "SEVERE"]

    def _element(self, selector):
        (found,) = self.call("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{found}"

    def _stop(self):
        self._driver.terminate()
        self._driver.communicate(timeout=20)
