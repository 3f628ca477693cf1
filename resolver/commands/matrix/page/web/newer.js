// Why the answer is not the newest release, and the changes to the target that would allow a newer one.

/** Of the drivers that allow the newest release, return the nearest, unless that release is chosen already. */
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
