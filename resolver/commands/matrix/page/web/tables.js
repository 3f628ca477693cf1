// The tables that envresolve's rules filled in. storage.py says how they are stored.

const data = JSON.parse(document.getElementById("data").textContent);

/** Return an entry of a table whose key may be a visitor's text, such as `constructor`. */
function getEntry(table, key) {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** Return the text with these words in place of its marks. */
function fillMarks(text, words) {
  return text.replace(/⟦(\w+)⟧/g, (mark, name) => getEntry(words, name) ?? mark);
}

/** Return the words for the marks of a GPU, and of another that it was judged with. */
function nameGpus(gpu, other = gpu) {
  return { gpu: gpu.label, gpuName: gpu.name, other: other.label, otherName: other.name };
}

/** Return a finding. Its message and hint keep their marks until they are shown with its `words`. */
function getFinding(number, words) {
  const [severity, message, hint] = data.stored[number];
  return { severity, message, hint, words };
}

/** Order two dotted numbers. A number comes before those that go on from it: 525, then 525.0. */
const compareNumbers = new Intl.Collator("en", { numeric: true }).compare;

/** Return the value that a stored table has for a driver: that of the last row at or below it. */
function getByDriver(number, driver) {
  const [, value] = data.stored[number].findLast(([first]) => compareNumbers(first, driver) <= 0);
  return value;
}

/** Return the first of the items that have one key, in their order. */
function dropRepeats(items, getKey) {
  const seen = new Set();
  return items.filter((item) => !seen.has(getKey(item)) && seen.add(getKey(item)));
}
