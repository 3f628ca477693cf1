// From a build to an installed environment: its spec, the commands, and the packages that fit beside it.

const COMMANDS = [
  ["lock", "Pin every package, with hashes. This also writes a requirements.txt that pip and uv install."],
  ["sync", "Install them into .venv."],
  ["verify", "Run torch on the machine, to prove that it works."],
];

/** Return a name as YAML: plain where that is safe, and else quoted as JSON, which is YAML too. */
function quoteName(name) {
  return /^[A-Za-z][\w -]*\w$/.test(name) ? name : JSON.stringify(name);
}

function formatSpec(target, build) {
  const names = target.gpus.map((gpu) => quoteName(gpu.name));
  const lines = [
    build && `torch: ${build.inSpec}`,
    `gpu: ${names.length > 1 ? `[${names.join(", ")}]` : names[0]}`,
    target.driver && `driver: ${target.driverInSpec}`,
    `platform: ${target.platform}`,
    "prefer: pip",
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

function makeSteps(spec, commands) {
  const makeStep = ([name, purpose]) =>
    make("li", {}, purpose, makeCopyable(`envresolve ${name} spec.yaml`, `the ${name} command`, name, `copy-${name}`));
  const save = make("li", {}, "Save this as spec.yaml.", makeCopyable(spec, "the spec", "spec", "copy"));
  const tool =
    "To have `envresolve`, run `pip install .` in a clone of it. PyPI's package of that name is another project.";
  return [
    make("ol", { id: "steps" }, save, ...commands.map(makeStep)),
    make("p", { class: "soft" }, ...formatText(tool)),
  ];
}

function describeDrivers({ minDriver }, { gpus, driver }) {
  // That number is a guide for those who give none. A driver below it that fits all the same would belie it.
  if (!minDriver || (driver && compareNumbers(driver, minDriver) < 0)) return undefined;
  const oldest = findOldest(gpus);
  return `${minDriver} or later${oldest ? `; for ${oldest.name}, branch ${oldest.lastDriver} is the last` : ""}`;
}

function makeFacts(cell, target) {
  const { python, kernels, cudnn, evidence } = cell.build;
  const driver = cell.usable && describeDrivers(cell, target);
  const facts = { Driver: driver, Python: python, Kernels: kernels, cuDNN: cudnn, Evidence: evidence };
  return make("dl", { id: "facts" }, ...makeTerms(Object.entries(facts).filter(([, value]) => value)));
}

function makePackages(build, target) {
  const describe = ({ name, releases, remark, warnings }) => {
    if (!releases.length) return [name, "none known"];
    return [name, joinWords(releases, "or"), remark && make("small", {}, remark), makeFindings(warnings)];
  };
  const usage =
    "Name those that you need in the spec, as in `packages: [torchvision, transformers]`. `lock` takes the newest " +
    "that fit together, and also heeds your Python and which wheels the indexes have. Without `torch` in the spec, " +
    "it takes a torch that suits them.";
  return [
    make("h3", {}, "Releases that fit beside it"),
    make("dl", { id: "packages" }, ...makeTerms(lookUpPackages(build, target).map(describe))),
    make("p", { class: "soft" }, ...formatText(usage)),
  ];
}

/** Show the selected cell, which is the chosen one until the visitor selects another. There may be none. */
function showDetail(target, selected, chosen) {
  const isMissing = view.build && view.build !== selected?.build.name;
  fill("missing", isMissing && `The link selects torch ${view.build}, which is not among this target's builds.`);
  if (!selected) {
    fill("build", "Ask envresolve");
    const purpose = "See each change that would make a build fit, and for a Jetson where its wheel is.";
    fill("detail-body", ...makeSteps(formatSpec(target), [["explain", purpose]]));
    return;
  }
  const name = `torch ${selected.build.name}`;
  const goBack = () => changeAndFocus(() => changeView({ build: "" }));
  const isOther = selected.build !== chosen?.build;
  const back = isOther && makeButton(chosen ? `Back to torch ${chosen.build.name}` : "Back", goBack, { id: "back" });
  const notes = selected.findings.filter((finding) => finding.severity === "note");
  const findings = makeFindings(selected.findings.filter((finding) => !notes.includes(finding)));
  if (!selected.usable) {
    fill("build", `${name} is ruled out`);
    fill("detail-body", back, findings, makeFacts(selected, target));
    return;
  }
  fill("build", `Install ${name}`);
  fill(
    "detail-body",
    back,
    findings,
    ...makeSteps(formatSpec(target, selected.build), COMMANDS),
    ...makePackages(selected.build, target),
    make("h3", {}, "About this build"),
    makeFacts(selected, target),
    makeFindings(notes),
  );
}
