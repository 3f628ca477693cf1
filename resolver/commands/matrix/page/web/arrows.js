// The grid is one stop for Tab, and the arrow keys move within it.

/** Return the buttons with their places, in the order of the screen, which a narrow one changes. */
function listPlaces() {
  const places = [...byId("grid").querySelectorAll("button")].map((button) => {
    const { left, top } = button.getBoundingClientRect();
    return { button, left, top: Math.round(top) };
  });
  return places.sort((ours, theirs) => ours.top - theirs.top || ours.left - theirs.left);
}

function moveFocus(event) {
  const places = listPlaces();
  const at = places.findIndex(({ button }) => button === event.target);
  const findInNextLine = (others) => {
    const lines = others.filter(({ top }) => top !== places[at].top);
    const line = lines.filter(({ top }) => top === lines[0].top);
    const measure = ({ left }) => Math.abs(left - places[at].left);
    return line.sort((ours, theirs) => measure(ours) - measure(theirs))[0];
  };
  const moves = {
    ArrowLeft: () => places[at - 1],
    ArrowRight: () => places[at + 1],
    ArrowUp: () => findInNextLine(places.slice(0, at).reverse()),
    ArrowDown: () => findInNextLine(places.slice(at + 1)),
    Home: () => places[0],
    End: () => places.at(-1),
  };
  const next = !event.altKey && !event.metaKey && moves[event.key]?.();
  if (!next) return;
  event.preventDefault();
  event.target.tabIndex = -1;
  next.button.tabIndex = 0;
  next.button.focus();
}
