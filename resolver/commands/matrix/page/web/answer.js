// The answer: the chosen build or why there is none.

function showProblems(problems) {
  byId("answer").className = "no";
  fill("answer", make("strong", {}, "No answer yet"), makeFindings(problems));
  byId("results").hidden = true;
  for (const id of ["build", "detail-body", "newer-title", "newer-body", "grid"]) fill(id);
}

function showAnswer(target, rows, chosen) {
  const words = { ...nameGpus(target.gpus[0]), gpus: joinWords(target.gpus.map((gpu) => gpu.label)) };
  const where = `${target.driver ? `with driver ${target.driver} ` : ""}on ${target.platform}`;
  byId("answer").className = chosen?.tone ?? "no";
  if (chosen) {
    const why = make("p", {}, `It is the newest that fits ${where}: `, ...formatText(chosen.why, words), ".");
    const drivers = !target.driver && describeDrivers(chosen, target);
    const needs = drivers && make("p", {}, `It needs NVIDIA's driver ${drivers}. Give yours above to have it checked.`);
    fill("answer", make("strong", {}, `torch ${chosen.build.name}`), why, needs);
  } else {
    fill("answer", make("strong", {}, `No build fits ${words.gpus} ${where}`), ...explainRefusal(target, rows));
  }
}

function explainRefusal(target, rows) {
  if (rows.length) return [make("p", {}, `Of the newest release for it, ${rows[0].torch}:`), makeObstacles(rows[0])];
  return [makeFindings(listDriverFaults(target)) || make("p", {}, "The matrix has no such build for this platform.")];
}

/** Return what rules out a release's builds, each called by its variant alone. */
function makeObstacles(row) {
  const shorten = (finding, { variant }) => ({
    ...finding,
    words: { ...finding.words, build: row.torch === data.newest ? variant : `${variant} of ${row.torch}` },
  });
  const findings = row.cells.flatMap((cell) => cell.findings.map((finding) => shorten(finding, cell.build)));
  // Builds that fail alike have one hint, which stands after the last.
  const isRepeated = ({ hint }, at) => findings.slice(at + 1).some((later) => later.hint === hint);
  return makeFindings(findings.map((finding, at) => (isRepeated(finding, at) ? { ...finding, hint: "" } : finding)));
}
