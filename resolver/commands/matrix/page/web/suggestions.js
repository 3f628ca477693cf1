// Names to offer for a GPU's name that is mistyped or half typed. They are offered, and never taken unasked.

const MOST_SUGGESTIONS = 4;
const LEAST_LIKENESS = 0.45;
const SAME_NUMBER_BONUS = 0.1;
const LONGEST_KEY = 100;

/** Return each two letters that follow each other, with the text's start and end counted as letters. */
function listLetterPairs(text) {
  const letters = ["^", ...text, "$"];
  return letters.slice(1).map((letter, at) => letters[at] + letter);
}

/** Return the share of their pairs of letters that two keys have in common, and a little more for the same number. */
function measureLikeness(ours, theirs) {
  const [ourPairs, theirPairs] = [listLetterPairs(ours), listLetterPairs(theirs)];
  const shared = new Set(theirPairs.filter((pair) => ourPairs.includes(pair)));
  const number = ours.match(/[0-9]+/)?.[0];
  const bonus = number && number === theirs.match(/[0-9]+/)?.[0] ? SAME_NUMBER_BONUS : 0;
  return (2 * shared.size) / (ourPairs.length + theirPairs.length) + bonus;
}

function suggestGpus(typed) {
  const { edits, names } = data.suggestible;
  const typedKey = applyEdits(edits, typed).replaceAll("oo", "00").slice(0, LONGEST_KEY);
  const near = Object.entries(names)
    .map(([key, name]) => ({ name, likeness: measureLikeness(typedKey, key) }))
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((ours, theirs) => theirs.likeness - ours.likeness);
  return [...new Set(near.map(({ name }) => name))].slice(0, MOST_SUGGESTIONS);
}
