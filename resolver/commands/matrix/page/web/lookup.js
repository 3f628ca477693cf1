// A target's builds and packages, from the tables. verdicts.py states the laws by which several GPUs' are joined.

/** From the best to the worst. */
const TONES = ["fits", "warns", "unsure", "no"];

/** Return why the driver cannot drive the GPUs, which rules out every build. */
function listDriverFaults({ gpus, driver }) {
  if (!driver) return [];
  return gpus.flatMap((gpu) =>
    getByDriver(data.driverFaults[gpu.kind], driver).map((number) => getFinding(number, { ...nameGpus(gpu), driver })),
  );
}

/** Return the GPU whose drivers end first, if those of any end. */
function findOldest(gpus) {
  const ending = gpus.filter((gpu) => gpu.lastDriver);
  return ending.sort((ours, theirs) => compareNumbers(ours.lastDriver, theirs.lastDriver))[0];
}

/** Return a build's verdict for each GPU. The oldest GPU's is first, as only its hints allow for that GPU. */
function listVerdicts(build, { gpus, driver }) {
  const oldest = findOldest(gpus);
  const row = data.stored[driver ? getByDriver(build.byDriver, driver) : build.byOldest[oldest?.kind ?? null]];
  return [...new Set(oldest ? [oldest, ...gpus] : gpus)].map((gpu) => {
    const [word, findings, grounds, minDriver] = data.stored[row[gpu.kind]];
    const words = { ...nameGpus(gpu, oldest), driver, build: `torch ${build.name}` };
    return {
      word,
      grounds,
      minDriver,
      tone: grounds === null ? "no" : word,
      findings: findings.map((number) => getFinding(number, words)),
    };
  });
}

/** Return a build's cell: its verdicts for all of the target's GPUs, joined. */
function lookUpCell(build, target) {
  const verdicts = listVerdicts(build, target);
  const worst = verdicts.reduce((ours, theirs) =>
    TONES.indexOf(theirs.tone) > TONES.indexOf(ours.tone) ? theirs : ours,
  );
  const usable = worst.tone !== "no";
  const telling = verdicts.filter((verdict) => usable || verdict.tone === "no");
  return {
    build,
    usable,
    word: worst.word,
    tone: worst.tone,
    findings: dropRepeats(
      telling.flatMap((verdict) => verdict.findings),
      ({ message, words }) => fillMarks(message, words),
    ),
    grounds: usable ? verdicts.reduce((union, verdict) => union | BigInt(verdict.grounds), 0n) : "out",
    minDriver: verdicts
      .flatMap((verdict) => verdict.minDriver ?? [])
      .sort(compareNumbers)
      .at(-1),
  };
}

/** Return a release's cells, the best first, and why that one is chosen. */
function lookUpRow(release, target) {
  const cells = release.builds.map((build) => lookUpCell(build, target));
  const [order, why] = data.stored[release.rankings[cells.map((cell) => cell.grounds).join(" ")]];
  return { torch: release.builds[0].torch, cells: order.map((place) => cells[place]), why };
}

function listReleases(target) {
  return listDriverFaults(target).length ? [] : data.platforms[target.platform].releases[target.gpus[0].accelerator];
}

/** Return the row of each release that has a build for the target's kind of GPU, newest first. */
function lookUpRows(target) {
  return listReleases(target).map((release) => lookUpRow(release, target));
}

/** Return the best cell of the newest release that has one which fits, with the reason as its `why`. */
function lookUpChoice(target) {
  for (const release of listReleases(target)) {
    const { cells, why } = lookUpRow(release, target);
    if (cells[0].usable) return { ...cells[0], why };
  }
  return undefined;
}

/** Return each common package, with those of its releases that fit the target beside this build. */
function lookUpPackages(build, { gpus, driver }) {
  const rulesOut = ([kind, drivers]) =>
    gpus.some((gpu) => gpu.kind === kind) && (drivers === null || (driver && !getByDriver(drivers, driver)));
  return data.stored[build.packages].map((number) => {
    const [name, entries, remark, warnings] = data.stored[number];
    const fitting = entries.filter(([, limits]) => !limits.some(rulesOut));
    return {
      name,
      releases: fitting.map(([text]) => text),
      remark,
      warnings: warnings.map((each) => getFinding(each, {})),
    };
  });
}
