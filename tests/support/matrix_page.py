"""The matrix page, written with a team's file and open in a browser."""

import json
import os
import shutil
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from browser import Browser
from filelock import FileLock

HOSTILE = "</script><img src=x> $& {{js}} `a"
#: Rows that the laws for several GPUs must hold for, and that our own matrix has none like.
TEAM = f"""
format: 1
sources: {{us: Our lab}}
cards: [{{capability: 7.0, names: [{json.dumps(HOSTILE)}, Лаб 100], evidence: documented, source: [us]}}]
instances:
  - {{cloud: Lab, evidence: documented, source: [us], types: [{{pattern: 'rack-\\d+', example: rack-1, gpu: L4}}]}}
issues:
  - {{id: a, effect: exclude, when: {{torch: "==2.10.0", sources: [pytorch], capabilities: [8.6]}}, ISSUE}}
  - {{id: b, effect: exclude, when: {{torch: "==2.10.0", sources: [pypi], capabilities: [8.9]}}, ISSUE}}
  - {{id: c, effect: warn, when: {{torch: "==2.15.0", variants: [cu132], capabilities: [8.6]}}, ISSUE}}
  - {{id: d, effect: warn, when: {{torch: "==2.15.0", variants: [cu132], capabilities: [8.9]}}, ISSUE}}
  - {{id: e, effect: warn, when: {{torch: "==2.15.0", variants: [cu134], capabilities: [8.6, 8.9]}}, ISSUE}}
  - {{id: f, effect: exclude, when: {{torch: ">=2.14.1", capabilities: [8.6], driver_below: 595.50.10}}, ISSUE}}
  - {{id: g, effect: constrain, constraints: [numpy<2], when: {{torch: "==2.12.0", driver_below: 630}}, ISSUE}}
  - {{id: h, effect: exclude, when: {{torch: "==2.9.0", package: torchaudio}}, ISSUE}}
  - {{id: i, effect: exclude, when: {{torch: "==2.9.0", package: transformers, capabilities: [7.5]}}, ISSUE}}
""".replace("ISSUE", "symptom: <b>it hangs</b>, way_out: Wait., references: [LAB-1], evidence: documented")

_VISIT = """
return (async () => {
  const seen = [];
  for (const link of arguments[0]) {
    for (const hash of ["gpu=", link]) {
      await new Promise((done) => { addEventListener("hashchange", done, {once: true}); location.hash = hash; });
    }
    const text = (selector) => document.querySelector(selector)?.textContent;
    const terms = (list) => Object.fromEntries(
      [...document.querySelectorAll(`${list} dt`)].map((term) => [term.textContent, term.nextSibling.firstChild.data]));
    const cells = [...document.querySelectorAll("#grid button")];
    seen.push({
      headline: text("#answer strong"), answer: text("#answer"), spec: text("#spec"), facts: terms("#facts"),
      packages: terms("#packages"), legend: text("#legend"), newer: text("#newer-title"),
      cells: Object.fromEntries(cells.map((cell) => [cell.dataset.build, [cell.textContent, cell.title]])),
    });
  }
  return seen;
})();
"""


def make_link(gpus, **others):
    return urlencode({"gpu": gpus, **{key: value for key, value in others.items() if value}}, doseq=True)


def visit(browser, links):
    """Return what the page shows for each link. Many go in one call to the browser."""
    return [seen for at in range(0, len(links), 50) for seen in browser.run(_VISIT, links[at : at + 50])]


@pytest.fixture(scope="session")
def page(tmp_path_factory):
    """The page, with a team's rows. It takes a while to write, so the workers share one."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "page"
    folder.mkdir(exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "grid.html").exists():
            (folder / "team.yaml").write_text(TEAM, encoding="utf-8")
            settings = {"ENVRESOLVE_MATRIX": str(folder / "team.yaml"), "ENVRESOLVE_DATA_DIR": str(folder)}
            flags = ["--html", "grid.html", "--gpu", "V100", "--gpu", "g5.xlarge", "--driver", "535"]
            command = [sys.executable, "-m", "resolver", "matrix", *flags]
            subprocess.run(command, cwd=folder, env={**os.environ, **settings}, check=True)
    return folder / "grid.html"


@pytest.fixture(scope="module")
def chromium():
    programs = [shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")]
    if not all(programs):
        pytest.skip("chromium and chromedriver are not both on PATH")
    browser = Browser(*programs)
    browser.send("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    yield browser
    browser.close()


@pytest.fixture
def open_page(chromium, page, monkeypatch):
    """Open the page at a link, and return the browser. The commands have the page's team file too."""
    monkeypatch.setenv("ENVRESOLVE_MATRIX", str(page.with_name("team.yaml")))

    def open_link(link="", width=1300):
        chromium.send("Emulation.setDeviceMetricsOverride", width=width, height=850, deviceScaleFactor=1, mobile=False)
        chromium.open(f"{page.as_uri()}#{link}")
        return chromium

    yield open_link
    assert chromium.errors() == []
