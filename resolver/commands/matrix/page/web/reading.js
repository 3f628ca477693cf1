// From the visitor's words to a target, by the spellings that the commands use. reading.py makes their tables.

function applyEdits(edits, text) {
  const edit = (edited, [pattern, replacement]) => edited.replace(new RegExp(pattern, "gu"), replacement);
  return edits.reduce(edit, text.toLowerCase());
}

/** Return `{value, adapt}` or `{problem}`, by the first spelling that the text has. */
function readText(text, spellings) {
  for (const { edits, pattern, meanings, hasKeys, otherKey } of spellings) {
    const match = new RegExp(`^(?:${pattern})$`).exec(applyEdits(edits, text));
    if (!match) continue;
    const key = hasKeys ? match.groups.key : "";
    const own = getEntry(meanings, key);
    if (!own && !otherKey) continue;
    // Any other key means what the example does, with itself in the example's place.
    const adapt = (part) => (own || typeof part !== "string" ? part : part.replaceAll(otherKey, key));
    const { value, message, hint, choices } = own ?? meanings[otherKey];
    if (value !== undefined) return { value, adapt };
    return { problem: { message: adapt(message), hint, words: { text }, choices } };
  }
  throw new Error(`no spelling takes ${text}`);
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

/** Return `{value}` or `{problem}`. Like the two below, it returns neither for an empty field. */
function readGpu(typed) {
  const text = typed.trim();
  if (!text) return {};
  const card = getEntry(data.cards, text);
  if (card !== undefined) return { value: data.gpus[card] };
  const { value, adapt, problem } = readText(text, data.spellings.gpu);
  if (!problem) return { value: mapValues(data.gpus[value], adapt) };
  return { problem: { ...problem, suggestions: problem.choices.length ? [] : suggestGpus(text) } };
}

function readDriver(typed) {
  if (!typed.trim()) return {};
  const { value, adapt, problem } = readText(typed.trim(), data.spellings.driver);
  return problem ? { problem } : { value: mapValues(value, adapt) };
}

function readPlatform(typed) {
  return typed.trim() ? readText(typed.trim(), data.spellings.platform) : {};
}

/** Return the GPUs as a spec holds them: each once, in the order of their labels. */
function sortGpus(gpus) {
  return dropRepeats(gpus, (gpu) => gpu.label).sort((ours, theirs) => (ours.label < theirs.label ? -1 : 1));
}

/** Return why the GPUs cannot be one target on this platform, or with none given, if they cannot. */
function findContradiction(gpus, platform) {
  const unlike = dropRepeats(gpus, (gpu) => gpu.family);
  const pairs = unlike.flatMap((gpu, at) => unlike.slice(at + 1).map((other) => [gpu, other]));
  for (const [gpu, other] of pairs.length ? pairs : [[unlike[0], unlike[0]]]) {
    const number = data.contradictions[`${gpu.family}|${other.family}|${platform}`];
    if (number !== undefined) return getFinding(number, nameGpus(gpu, other));
  }
  return undefined;
}

/** Return what each field of a view means, and with that either the `target` or the `problems`. */
function readView(typed) {
  const fields = {
    gpus: typed.gpus.map(readGpu),
    driver: readDriver(typed.driver),
    platform: readPlatform(typed.platform),
  };
  const problems = [...fields.gpus, fields.driver, fields.platform].flatMap((field) => field.problem ?? []);
  for (const key of typed.unread) {
    const message = "the link has `⟦key⟧`, which this page does not take";
    problems.push({ message, hint: "Change any field to go on without it.", words: { key } });
  }
  const gpus = sortGpus(fields.gpus.flatMap((field) => field.value ?? []));
  if (!gpus.length && !problems.length) problems.push({ message: "no GPU is named" });
  const contradiction = !problems.length && findContradiction(gpus, fields.platform.value ?? "");
  if (contradiction) problems.push(contradiction);
  if (problems.length) return { fields, problems };

  const platform = fields.platform.value ?? gpus[0].platform;
  const driver = gpus[0].takesDriver ? fields.driver.value : undefined;
  return { fields, problems, target: { gpus, platform, driver: driver?.[platform], driverInSpec: driver?.inSpec } };
}
