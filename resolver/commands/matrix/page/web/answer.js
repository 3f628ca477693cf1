// The answer: the chosen build or why there is none, and what would allow a newer one.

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
    fill("answer", make("strong", {}, `torch ${chosen.build.name}`), why);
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

/** Return the nearest driver, a newer one first, that allows the newest release, if that is not the chosen one's. */
function findBetterDriver(target, chosen) {
  const offered = target.driver ? data.platforms[target.platform].drivers.map(({ number }) => number) : [];
  const above = offered.filter((driver) => compareNumbers(driver, target.driver) > 0);
  const below = offered.filter((driver) => compareNumbers(driver, target.driver) < 0).reverse();
  let best;
  for (const driver of [...above, ...below]) {
    const choice = lookUpChoice({ ...target, driver });
    if (isNewer(choice, best?.choice ?? chosen)) best = { driver, choice };
  }
  return best;
}

function isNewer(choice, other) {
  return Boolean(choice) && (!other || compareNumbers(choice.build.torch, other.build.torch) > 0);
}

/** Return the changes to the target that give a newer release, each with a button that makes it. */
function listWaysOut(target, chosen) {
  const makeWay = (text, choice, change) =>
    make(
      "li",
      {},
      makeButton(`${text} torch ${choice.build.name}`, () => changeAndFocus(change)),
    );
  const ways = [];
  const better = findBetterDriver(target, chosen);
  if (better) ways.push(makeWay(`Driver ${better.driver} allows`, better.choice, () => changeDriver(better.driver)));
  for (const gpu of target.gpus.length > 1 ? target.gpus : []) {
    const alone = lookUpChoice({ ...target, gpus: [gpu] });
    const change = () => changeTarget({ gpus: [gpu.name], platform: target.platform });
    if (isNewer(alone, chosen)) ways.push(makeWay(`${gpu.name} alone takes`, alone, change));
  }
  return ways;
}

/** Return why the newest release is not chosen: the matrix has no build of it, or what rules out those it has. */
function explainHeldBack(target, [newest]) {
  const gap = getFinding(data.platforms[target.platform].gaps[target.gpus[0].accelerator], {});
  return [newest.torch !== data.newest && makeFindings([gap]), !newest.cells[0].usable && makeObstacles(newest)];
}

/** Say why the choice is not the newest release, or what would make something fit. */
function showNewer(target, rows, chosen) {
  const isHeldBack = chosen && chosen.build.torch !== data.newest;
  const ways = isHeldBack || !chosen ? listWaysOut(target, chosen) : [];
  byId("newer").hidden = !isHeldBack && !ways.length;
  fill("newer-title", isHeldBack ? `Why not torch ${data.newest}` : "What would fit");
  fill("newer-body", ...(isHeldBack ? explainHeldBack(target, rows) : []), make("ul", { class: "ways" }, ...ways));
}
