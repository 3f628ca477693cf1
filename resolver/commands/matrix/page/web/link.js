// The view is all that the visitor has typed and selected. The page's address holds it, as typed.

const LINK_KEYS = ["gpu", "driver", "platform", "build", "older"];

function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const unread = [...new Set(link.keys())].filter((key) => !LINK_KEYS.includes(key));
  const gpus = link.getAll("gpu");
  // Of a value that is given twice, the last counts, as with a flag.
  const getLast = (key) => link.getAll(key).at(-1);
  const start = gpus.length ? { gpus, driver: "", platform: "" } : data.start;
  return {
    gpus: start.gpus,
    driver: getLast("driver") ?? start.driver,
    platform: getLast("platform") ?? start.platform,
    // A `+` that was not escaped arrives as a space.
    build: (getLast("build") ?? "").replace(" ", "+"),
    older: getLast("older") === "1",
    unread,
  };
}

function writeLink({ gpus, driver, platform, build, older }) {
  const others = Object.entries({ driver, platform, build, older: older ? "1" : "" }).filter(([, value]) => value);
  const link = new URLSearchParams([...gpus.map((gpu) => ["gpu", gpu]), ...others]);
  history.replaceState(null, "", `#${link}`);
}
