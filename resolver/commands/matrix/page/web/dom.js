// Making elements. All text goes in as text, and none as HTML.

const byId = (id) => document.getElementById(id);

/** Return an element with these attributes. A child that is not there, such as `false`, is left out. */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

function fill(id, ...children) {
  byId(id).replaceChildren(...children.filter(Boolean));
}

/** Return a sentence's pieces, with what stands between its backticks as code. Backticks in `words` stay. */
function formatText(text, words = {}) {
  const pieces = text.split("`").map((piece) => fillMarks(piece, words));
  return pieces.map((piece, at) => (at % 2 ? make("code", {}, piece) : piece));
}

function joinWords(words, last = "and") {
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} ${last} ${words.at(-1)}` : words.join("");
}

function makeButton(label, onClick, attributes = {}) {
  const button = make("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", onClick);
  return button;
}

function makeTerms(pairs) {
  return pairs.flatMap(([term, ...meaning]) => [make("dt", {}, term), make("dd", {}, ...meaning)]);
}

/** Return a list of findings, or nothing if there are none. */
function makeFindings(findings) {
  const makeItem = ({ severity = "error", message, hint, words, suggestions }) =>
    make(
      "li",
      { class: severity },
      ...formatText(message, words),
      suggestions?.length && make("small", {}, `Did you mean ${joinWords(suggestions, "or")}?`),
      hint && make("small", {}, ...formatText(hint, words)),
    );
  return findings.length > 0 && make("ul", { class: "findings" }, ...findings.map(makeItem));
}

/** Return text to copy, with its button. Where the browser withholds the clipboard, the text is selected instead. */
function makeCopyable(text, name, textId, buttonId) {
  const shown = make("pre", { id: textId }, text);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(shown);
      button.textContent = "Selected";
    }
  };
  const button = makeButton("Copy", copy, { id: buttonId, "aria-label": `Copy ${name}`, "aria-live": "polite" });
  return make("div", { class: "copyable" }, shown, button);
}
