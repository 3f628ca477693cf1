// The fields for the GPUs, driver and platform, and what is said when one of them affects another.

/** The platform that the visitor asked for. The view leaves it only while their GPUs do not exist there. */
let wantedPlatform;

function setUpForm() {
  fill("gpus", ...Object.entries(data.cards).map(([name, number]) => new Option(data.gpus[number].about, name)));
  byId("target").addEventListener("submit", (event) => event.preventDefault());
  byId("add-gpu").addEventListener("click", () => {
    changeView({ gpus: [...view.gpus, ""] });
    getGpuInput(view.gpus.length - 1).focus();
  });
  byId("driver").addEventListener("input", (event) => changeDriver(event.target.value));
  byId("platform").addEventListener("change", (event) => changePlatform(event.target.value));
}

/** Forget what was said of an earlier view. */
function resetForm() {
  wantedPlatform = view.platform || Object.keys(data.platforms)[0];
  fill("notice");
}

function changeDriver(driver) {
  fill("notice");
  changeTarget({ driver });
}

function changePlatform(platform) {
  const before = readView(view).target;
  const formatDrivers = (name) => JSON.stringify(getEntry(data.platforms, name)?.drivers);
  const isRenumbered = before?.driver && formatDrivers(before.platform) !== formatDrivers(platform);
  const notice =
    "The driver is still ⟦driver⟧. Linux and Windows number theirs differently, so see `nvidia-smi` there.";
  fill("notice", ...(isRenumbered ? formatText(notice, { driver: view.driver }) : []));
  wantedPlatform = platform;
  changeTarget({ platform });
}

/** Return the platform for these GPUs: the wanted one, or else their own, with the `reason` why not the wanted one. */
function choosePlatform(gpus) {
  const readOn = (platform) => readView({ gpus, driver: "", platform, unread: [] });
  const wanted = readOn(wantedPlatform);
  if (wanted.target || wanted.fields.platform.problem) return { platform: wanted.target?.platform };
  return { platform: readOn("").target?.platform, reason: wanted.problems[0] };
}

/** Take these names of GPUs, and say so if they move the platform. Names that are not understood leave it. */
function changeGpus(gpus) {
  const shown = byId("platform").value;
  const { platform, reason } = choosePlatform(gpus);
  if (platform && reason) {
    fill("notice", `The platform is now ${platform}: `, ...formatText(reason.message, reason.words), ".");
  } else if (platform && shown && platform !== shown) {
    fill("notice", `The platform is now ${platform}, and no longer ${shown}.`);
  }
  changeTarget({ gpus, platform: platform ?? shown });
}

function getGpuInput(at) {
  return byId("gpu-fields").querySelectorAll("input")[at];
}

function makeGpuField(at) {
  const id = at ? `gpu-${at + 1}` : "gpu";
  const attributes = { id, list: "gpus", spellcheck: false, autocapitalize: "off", "aria-describedby": `${id}-help` };
  const input = make("input", { ...attributes, "aria-label": at ? `GPU ${at + 1}` : "GPU" });
  input.addEventListener("input", () => changeGpus(view.gpus.with(at, input.value)));
  const remove = () => {
    const gpus = view.gpus.toSpliced(at, 1);
    if (input.value) changeGpus(gpus);
    else changeView({ gpus });
    getGpuInput(Math.max(at - 1, 0)).focus();
  };
  const button = makeButton("Remove", remove, { class: "remove", "aria-label": `Remove GPU ${at + 1}` });
  return make("div", { class: "gpu" }, input, button, make("small", { id: `${id}-help` }));
}

/** Return what to say under a GPU's field: what its name means, or names to take instead. */
function describeGpuField({ value, problem }, at) {
  if (value) return [`${value.name}: ${value.about}`];
  if (!problem) return formatText("A card, a cloud instance such as `g5.xlarge`, `sm_86`, `cpu` or `mps`");
  const take = (name) => {
    changeGpus(view.gpus.with(at, name));
    getGpuInput(at).focus();
  };
  const buttons = [...problem.choices, ...problem.suggestions].map((name) =>
    makeButton(name, () => take(name), { class: "choice" }),
  );
  return buttons.length ? [problem.choices.length ? "Which is it? " : "Similar: ", ...buttons] : [];
}

function showField(input, text, problem, help) {
  // Setting a field's text moves its cursor, even where the text stays the same.
  if (input.value !== text) input.value = text;
  input.setAttribute("aria-invalid", Boolean(problem));
  fill(`${input.id}-help`, ...help);
}

/** Give a list these options, unless it has them: a list that is open would close. */
function showOptions(id, options) {
  const formatOptions = (each) => JSON.stringify([...each].map(({ value, text }) => [value, text]));
  if (formatOptions(byId(id).options) !== formatOptions(options)) fill(id, ...options);
}

function showGpuFields(fields) {
  const list = byId("gpu-fields");
  while (list.children.length > fields.length) list.lastChild.remove();
  while (list.children.length < fields.length) list.append(makeGpuField(list.children.length));
  fields.forEach((field, at) => showField(getGpuInput(at), view.gpus[at], field.problem, describeGpuField(field, at)));
}

function showForm(fields, target) {
  showGpuFields(fields.gpus);

  // A link may give no platform, or one that does not exist.
  const platform = target?.platform ?? fields.platform.value ?? view.platform;
  const names = [...new Set([...Object.keys(data.platforms), platform])];
  const { glibc, drivers = [] } = getEntry(data.platforms, platform) ?? {};
  showOptions(
    "platform",
    names.map((name) => new Option(name || "Not given", name)),
  );
  showField(byId("platform"), platform, fields.platform.problem, [glibc && `With glibc ${glibc} or later`]);

  const isUnused = target && !target.gpus[0].takesDriver;
  const help = isUnused
    ? "It counts only for NVIDIA's GPUs"
    : "As `nvidia-smi` shows it: `570.26`, `570` or `CUDA 12.8`";
  showOptions(
    "drivers",
    drivers.toReversed().map(({ number, cuda }) => new Option(cuda, number)),
  );
  showField(byId("driver"), view.driver, fields.driver.problem, formatText(help));
}
