"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const state = { gpu: null, driver: "", platform: "", selected: null, older: false };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const squeezed = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const seriesOf = (build) => build.torch.split(".", 2).join(".");
const nameOf = (build) => `torch ${build.torch}+${build.variant}`;
const toneOf = (cell) => (!cell.usable ? "no" : cell.word === "fits" ? "fits" : "warns");

/** Why the name would be taken for the wrong card, if it would. */
const misleading = (text) =>
  Object.entries(data.spellings.misleading).find(([name]) => new RegExp(`^(?:${name})$`).test(text.toLowerCase()))?.[1];

/** The GPU of that name; with `loosely`, also as nvidia-smi spells it, or the only one whose name holds it. */
function gpuNamed(text, loosely) {
  const typed = squeezed(text);
  const exact = data.gpus.find((gpu) => squeezed(gpu.name) === typed);
  if (exact || !loosely || !typed) return exact;
  if (misleading(text)) return undefined;
  const words = text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").replace(new RegExp(data.spellings.ignored, "g"), "");
  const spelt = data.gpus.find((gpu) => gpu.name === data.spellings.cards[squeezed(words)]);
  if (spelt) return spelt;
  const ending = data.gpus.filter((gpu) => squeezed(gpu.name).endsWith(typed));
  const near = ending.length ? ending : data.gpus.filter((gpu) => squeezed(gpu.name).includes(typed));
  return near.length === 1 ? near[0] : undefined;
}

function filled(text, build) {
  const names = { "\x01": state.gpu.name, "\x02": state.driver, "\x03": build && nameOf(build) };
  return text.replace(/[\x01-\x03]/g, (mark) => names[mark]);
}

/** The stored verdicts for the state: newest release first, and within one the best. */
function lookUp() {
  const driver = data.drivers[state.platform].findIndex(([number]) => number === state.driver);
  const [why, numbers] = data.grids[data.views[state.gpu.kind][state.platform][driver + 1]];
  const cells = [];
  for (let at = 0; at < numbers.length; at += 2) {
    const build = data.builds[state.platform][numbers[at]];
    const [usable, word, minDriver, findings] = data.cells[numbers[at + 1]];
    const best = usable && cells.at(-1)?.build.torch !== build.torch;
    cells.push({ build, usable, word, minDriver, best, findings: findings.map((number) => data.findings[number]) });
  }
  return { why: filled(why), cells };
}

function showControls() {
  const { gpu } = state;
  if (!gpu.platforms.includes(state.platform)) state.platform = gpu.platforms[0];
  const drivers = gpu.capability ? data.drivers[state.platform] : [];
  if (!drivers.some(([number]) => number === state.driver)) {
    // Windows numbers its drivers differently, so the choice moves to the nearest one below.
    const below = drivers.find(([number]) => number.localeCompare(state.driver, "en", { numeric: true }) <= 0);
    state.driver = below?.[0] ?? "";
  }
  $("platform").replaceChildren(...gpu.platforms.map((name) => new Option(name, name)));
  $("driver").replaceChildren(
    new Option(gpu.capability ? "Any: show what each build needs" : "Not needed", ""),
    ...drivers.map(([number, cuda]) => new Option(cuda ? `${number}  (${cuda})` : number, number)),
  );
  $("platform").value = state.platform;
  $("driver").value = state.driver;
  $("driver").disabled = !gpu.capability;
  $("glibc").textContent = state.platform.startsWith("linux") ? `With glibc ${data.glibc} or later` : "";
  showGpu(gpu);
}

function showGpu(gpu) {
  $("gpu").placeholder = gpu.name;
  $("gpu").setAttribute("aria-invalid", false);
  $("gpu-help").textContent = `${gpu.about}. Type any NVIDIA, AMD or Intel card, or mps`;
}

function showAnswer(why, chosen) {
  $("answer").className = chosen ? toneOf(chosen) : "no";
  $("answer").replaceChildren(
    ...(chosen
      ? ["The newest that fits is ", element("strong", {}, nameOf(chosen.build)), `: ${why}.`]
      : [element("strong", {}, "No build fits"), why ? `: ${why}.` : ". Select a cell to see why."]),
  );
}

function showGrid(cells, chosen) {
  const series = [...new Set(cells.map((cell) => seriesOf(cell.build)))];
  const recent = series.slice(0, Math.max(data.recentSeries, chosen ? series.indexOf(seriesOf(chosen.build)) + 1 : 0));
  const shown = cells.filter((cell) => state.older || recent.includes(seriesOf(cell.build)));
  const variants = data.variants.filter((variant) => shown.some((cell) => cell.build.variant === variant));
  const rows = shown.filter((cell, at) => shown[at - 1]?.build.torch !== cell.build.torch).map((cell) => cell.build);
  const row = (release, at) =>
    element(
      "tr",
      { className: at && seriesOf(rows[at - 1]) === seriesOf(release) ? "" : "series" },
      element("th", { scope: "row" }, release.torch),
      ...variants.map((variant) => {
        const cell = shown.find(({ build }) => build.torch === release.torch && build.variant === variant);
        return element("td", {}, cell ? button(cell) : "");
      }),
    );
  const heads = ["torch", ...variants].map((name) => element("th", { scope: "col" }, name));
  $("grid").replaceChildren(element("thead", {}, element("tr", {}, ...heads)), element("tbody", {}, ...rows.map(row)));
  $("older").hidden = recent.length === series.length;
  $("older").textContent = state.older ? "Hide older releases" : "Show older releases";
}

function button(cell) {
  const name = nameOf(cell.build);
  const made = element(
    "button",
    {
      type: "button",
      className: `cell ${toneOf(cell)}${cell.best ? " best" : ""}`,
      title: cell.findings.map(([, message]) => filled(message, cell.build)).join("\n"),
      onclick() {
        select(cell);
        $("detail").scrollIntoView({ block: "nearest" });
      },
    },
    `${cell.best ? "★ " : cell.usable ? "" : "✕ "}${cell.word}`,
  );
  made.dataset.build = name;
  made.setAttribute("aria-label", `${name}: ${cell.usable ? "" : "ruled out by "}${cell.word}`);
  return made;
}

function specFor(build) {
  const { gpu } = state;
  const quoted = /^[A-Za-z][\w -]*$/.test(gpu.name) ? gpu.name : JSON.stringify(gpu.name);
  return [
    `torch: ${build.torch}${build.kernels ? `+${build.variant}` : ""}`,
    `gpu: ${quoted}`,
    state.driver && `driver: ${state.driver}`,
    `platform: ${state.platform}`,
    "prefer: pip",
  ].filter(Boolean).join("\n") + "\n";
}

function select(cell) {
  const { build } = cell;
  state.selected = nameOf(build);
  for (const each of $("grid").querySelectorAll("button")) {
    each.setAttribute("aria-pressed", each.dataset.build === state.selected);
  }
  $("build").textContent = state.selected;
  $("spec-box").hidden = !cell.usable;
  $("spec").textContent = cell.usable ? specFor(build) : "";
  $("copy").textContent = "Copy";
  const told = (wanted) =>
    cell.findings
      .filter(([severity]) => severity === wanted)
      .map(([, message, hint]) =>
        element("li", { className: wanted }, filled(message, build), element("small", {}, filled(hint, build))),
      );
  // What rules a build out is all that matters of it.
  const notes = cell.usable ? told("note") : [];
  $("findings").replaceChildren(...told(cell.usable ? "warning" : "error"));
  $("notes").replaceChildren(...notes);
  $("more").hidden = !notes.length;
  $("more-count").textContent = notes.length === 1 ? "1 note" : `${notes.length} notes`;
  const facts = {
    Driver: cell.minDriver && `${filled(cell.minDriver)} or later`,
    Python: build.python,
    Kernels: build.kernels,
    cuDNN: build.cudnn,
    Evidence: build.evidence,
  };
  $("facts").replaceChildren(
    ...Object.entries(facts).flatMap(([name, value]) => (value ? [element("dt", {}, name), element("dd", {}, value)] : [])),
  );
}

function show() {
  showControls();
  const { why, cells } = lookUp();
  const chosen = cells.find((cell) => cell.usable);
  showAnswer(why, chosen);
  $("results").hidden = !cells.length;
  showGrid(cells, chosen);
  if (cells.length) select(cells.find((cell) => nameOf(cell.build) === state.selected) ?? chosen ?? cells[0]);
}

function change(changes) {
  Object.assign(state, { selected: null }, changes);
  show();
  const link = new URLSearchParams({ gpu: state.gpu.name, driver: state.driver, platform: state.platform });
  history.replaceState(null, "", `#${link}`);
}

function start() {
  const asked = location.hash ? Object.fromEntries(new URLSearchParams(location.hash.slice(1))) : data.start;
  state.gpu = gpuNamed(asked?.gpu ?? "") ?? gpuNamed("H100") ?? data.gpus[0];
  Object.assign(state, { driver: asked?.driver ?? "", platform: asked?.platform ?? "", selected: null });
  $("gpu").value = state.gpu.name;
  show();
}

function settleGpu() {
  const typed = $("gpu").value.trim();
  const gpu = typed ? gpuNamed(typed, true) : state.gpu;
  if (gpu) {
    $("gpu").value = gpu.name;
    if (gpu === state.gpu) showGpu(gpu);
    else change({ gpu });
  } else {
    const why = misleading(typed)?.replaceAll("`", "") ?? "is no one GPU in the list";
    $("gpu").setAttribute("aria-invalid", true);
    $("gpu-help").textContent = `“${typed}” ${why}; still showing ${state.gpu.name}`;
  }
}

$("date").textContent = data.date;
$("gpus").append(...data.gpus.map((gpu) => new Option(gpu.about, gpu.name)));
// An empty field lists every GPU, and the placeholder keeps the present one in sight.
$("gpu").onfocus = () => ($("gpu").value = "");
$("gpu").oninput = () => {
  const gpu = gpuNamed($("gpu").value);
  if (gpu) change({ gpu });
};
$("gpu").onblur = settleGpu;
$("target").onsubmit = (event) => {
  event.preventDefault();
  settleGpu();
};
$("driver").onchange = () => change({ driver: $("driver").value });
$("platform").onchange = () => change({ platform: $("platform").value });
$("older").onclick = () => change({ older: !state.older, selected: state.selected });
$("copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText($("spec").textContent);
    $("copy").textContent = "Copied";
  } catch {
    getSelection().selectAllChildren($("spec"));
    $("copy").textContent = "Selected: press Ctrl+C";
  }
};
window.onhashchange = start;
start();
