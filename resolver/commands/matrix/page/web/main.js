// The page is drawn afresh from the view at each change, so no answer outlives the words that it was for.

let view;

function show() {
  try {
    showView(readView(view));
  } catch (fault) {
    showProblems([{ message: "the page failed on these values", hint: "`envresolve explain` takes them too." }]);
    throw fault;
  }
}

function showView({ fields, problems, target }) {
  showForm(fields, target);
  if (!target) {
    showProblems(problems);
    return;
  }
  const rows = lookUpRows(target);
  const chosen = lookUpChoice(target);
  const selected = rows.flatMap((row) => row.cells).find((cell) => cell.build.name === view.build) ?? chosen;
  byId("results").hidden = false;
  showAnswer(target, rows, chosen);
  showDetail(target, selected, chosen);
  showNewer(target, rows, chosen);
  showGrid(rows, selected, chosen);
}

function changeView(changes) {
  view = { ...view, ...changes, unread: [] };
  show();
  writeLink(view);
}

/** Change the GPUs, driver or platform. A build that was selected for others is let go. */
function changeTarget(changes) {
  changeView({ ...changes, build: "" });
}

/** Make a change that redraws the button which was pressed, and put the focus where its result is. */
function changeAndFocus(change) {
  change();
  byId("build").focus();
}

function showLink() {
  view = readLink();
  resetForm();
  show();
}

fill("date", data.date);
setUpForm();
setUpGrid();
addEventListener("hashchange", showLink);
showLink();
