// Finishing the layout that the library's physics has found.

const TIDYING_COMPARISONS = 6e6;

/** Turns and mentions would pull apart what the facts have arranged, so they hold only what has no fact. */
function pulls(link) {
  const [from, to] = [nodes.get(link.from), nodes.get(link.to)];
  const statesFact = (node) => node.links.some((each) => each.link.type === "STATED_IN");
  if (link.type === "NEXT") return !(statesFact(from) && statesFact(to));
  if (link.type === "MENTIONS") return !statesFact(from) || !to.links.some((each) => isEnd(each.link));
  return link.type !== "ENDED_IN" && link.type !== "PREVIOUS";
}

/** All but the messages that are linked only to other messages. */
function coreIds() {
  const matters = (node) => node.kind !== "message" || hits.has(node.id) || node.id === scene.centre;
  const core = [...nodes.values()].filter((node) => matters(node) || node.links.some(({ other }) => other.kind !== "message"));
  return (core.length > 1 ? core : [...nodes.values()]).map((node) => node.id);
}

function tidied(places) {
  const boxes = laidFlat(places).map((place) => ({ ...place, ...extentOf(nodes.get(place.id)) }));
  let rounds = Math.min(TIDYING_COMPARISONS / boxes.length ** 2, 150);
  while (rounds-- > 0 && pushApart(boxes));
  return boxes.map(({ id, x, y }) => ({ id, x, y }));
}

/** Screens and labels are wide, so the longest side is turned level and stretched a little. */
function laidFlat(places) {
  const core = coreIds().map((id) => places[id]);
  const mean = (measure) => core.reduce((sum, place) => sum + measure(place), 0) / core.length;
  const [x0, y0] = [mean(({ x }) => x), mean(({ y }) => y)];
  const angle = Math.atan2(2 * mean(({ x, y }) => (x - x0) * (y - y0)), mean(({ x, y }) => (x - x0) ** 2 - (y - y0) ** 2)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return Object.entries(places).map(([id, { x, y }]) => ({ id, x: 1.1 * (x * cos + y * sin), y: 0.85 * (y * cos - x * sin) }));
}

/** Parts each overlapping pair along the shorter way out. Returns whether there was one. */
function pushApart(boxes) {
  let moved = false;
  boxes.forEach((a, index) => {
    for (const b of boxes.slice(index + 1)) {
      const across = a.halfWidth + b.halfWidth - Math.abs(a.x - b.x);
      const down = Math.min(a.y + a.below - (b.y - b.above), b.y + b.below - (a.y - a.above));
      if (across <= 0 || down <= 0) continue;
      const axis = across < down ? "x" : "y";
      const push = (Math.min(across, down) / 2 + 0.5) * (a[axis] < b[axis] ? 1 : -1);
      a[axis] -= push;
      b[axis] += push;
      moved = true;
    }
  });
  return moved;
}
