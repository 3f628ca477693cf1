// The grid of releases and variants, with its legend.

const getSeries = (release) => release.split(".", 2).join(".");

function setUpGrid() {
  byId("grid").addEventListener("keydown", moveFocus);
  byId("older").addEventListener("click", () => changeView({ older: !view.older }));
}

/** Return the rows of the newest series, and as many more as it takes to show these cells. */
function selectRecent(rows, cells) {
  const series = [...new Set(rows.map((row) => getSeries(row.torch)))];
  const needed = cells.map((cell) => series.indexOf(getSeries(cell.build.torch)) + 1);
  const recent = series.slice(0, Math.max(data.recentSeries, ...needed));
  return rows.filter((row) => recent.includes(getSeries(row.torch)));
}

function formatCell({ word, tone }, isBest) {
  if (tone === "no") return `✕ ${word}`;
  return isBest ? `★ ${word}` : word;
}

function makeCell(cell, isBest, isSelected) {
  const { name, variant } = cell.build;
  const select = () => changeAndFocus(() => changeView({ build: name }));
  const verdict = cell.usable ? cell.word + (isBest ? ", the best of its release" : "") : `ruled out by ${cell.word}`;
  return makeButton(formatCell(cell, isBest), select, {
    class: `cell ${cell.tone}${isBest ? " best" : ""}`,
    title: cell.findings.map(({ message, words }) => fillMarks(message.replaceAll("`", ""), words)).join("\n"),
    tabindex: -1,
    "data-build": `torch ${name}`,
    "data-variant": variant,
    "aria-label": `torch ${name}: ${verdict}`,
    "aria-pressed": isSelected,
  });
}

function makeRow(row, variants, selected, startsSeries) {
  const makeColumn = (variant) => {
    const cell = row.cells.find(({ build }) => build.variant === variant);
    return make("td", {}, cell && makeCell(cell, cell.usable && cell === row.cells[0], cell.build === selected?.build));
  };
  const release = make("th", { scope: "row" }, row.torch);
  return make("tr", { class: startsSeries ? "series" : "" }, release, ...variants.map(makeColumn));
}

function showGrid(rows, selected, chosen) {
  const recent = selectRecent(rows, [selected, chosen].filter(Boolean));
  const shown = view.older ? rows : recent;
  const cells = shown.flatMap((row) => row.cells);
  const variants = data.variants.filter((variant) => cells.some((cell) => cell.build.variant === variant));
  const startsSeries = (at) => at === 0 || getSeries(shown[at - 1].torch) !== getSeries(shown[at].torch);
  byId("builds").hidden = !rows.length;
  fill(
    "grid",
    make("thead", {}, make("tr", {}, ...["torch", ...variants].map((name) => make("th", { scope: "col" }, name)))),
    make("tbody", {}, ...shown.map((row, at) => makeRow(row, variants, selected, startsSeries(at)))),
  );
  const stop = byId("grid").querySelector("[aria-pressed=true]") ?? byId("grid").querySelector("button");
  if (stop) stop.tabIndex = 0;
  byId("older").hidden = recent.length === rows.length;
  fill("older", view.older ? "Hide older releases" : "Show older releases");
  showLegend(cells);
  revealSelected();
}

/** Scroll the grid's own box, and not the page, to the selected cell. */
function revealSelected() {
  const box = byId("grid").parentElement;
  const cell = box.querySelector("[aria-pressed=true]")?.getBoundingClientRect();
  const { top, bottom } = box.getBoundingClientRect();
  if (cell && (cell.top < top || cell.bottom > bottom)) box.scrollTop += cell.top - (top + bottom) / 2;
}

function showLegend(cells) {
  const makeSample = (cell) => make("span", { class: `cell ${cell.tone}` }, formatCell(cell, false));
  const samples = dropRepeats(cells, (cell) => cell.word);
  samples.sort((ours, theirs) => TONES.indexOf(ours.tone) - TONES.indexOf(theirs.tone));
  const terms = samples.map((cell) => [makeSample(cell), data.meanings[cell.word] ?? "is ruled out by this"]);
  fill(
    "legend",
    ...makeTerms([["★", "the best build of its release"], ...terms, ["blank", "the matrix has no such build"]]),
  );
}
