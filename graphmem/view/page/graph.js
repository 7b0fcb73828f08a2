// The network: its layout, its links and the camera.

const LENGTHS = { SUBJECT: 85, OBJECT: 45, STATED_IN: 50, ENDED_IN: 110, MENTIONS: 100, NEXT: 70, DECIDED: 200 };
const FUTURE_OPACITY = 0.07;
const MOST_CAPTIONS = 30;
const REACH = 8;
const drawnNodes = new vis.DataSet();
const drawnLinks = new vis.DataSet();
let network;
let litSteps = [];
let hasBeenMoved = false;

function drawGraph() {
  drawnNodes.add([...nodes.values()].map((node) => ({
    id: node.id,
    shape: "custom",
    ctxRenderer: renderer(node),
    size: radiusOf(node) + (node.kind === "fact" ? 10 : 4),
    physics: !shelved.has(node.id),
    mass: node.kind === "message" && !hits.has(node.id) ? 0.5 : node.group === "user" ? 2 : 1,
  })));
  drawnLinks.add(links.map((link) => {
    // A fact is drawn as the label on an arrow from its subject to its object.
    const [from, to] = link.type === "SUBJECT" ? [link.to, link.from] : [link.from, link.to];
    const arrows = { to: { enabled: link.type === "OBJECT", scaleFactor: 0.45 } };
    return { id: link.id, from, to, arrows, length: LENGTHS[link.type] ?? 70, physics: springs.has(link) };
  }));
  restyle();
  network = new vis.Network(byId("graph"), { nodes: drawnNodes, edges: drawnLinks }, {
    layout: { randomSeed: 4, improvedLayout: false },
    edges: { smooth: false, chosen: false },
    interaction: { selectConnectedEdges: false },
    physics: {
      solver: "forceAtlas2Based",
      forceAtlas2Based: { gravitationalConstant: -42, centralGravity: 0.008, springConstant: 0.12, damping: 0.5 },
      stabilization: { iterations: nodes.size > 500 ? 200 : 500, fit: false },
    },
  });
  network.once("stabilizationIterationsDone", () => {
    network.setOptions({ physics: false });
    drawnNodes.update(tidied(network.getPositions([...nodes.keys()].filter((id) => !shelved.has(id)))));
    // The library skips nodes that were off the screen when it last drew, so it must draw once in between.
    network.redraw();
    frameTheStart();
    // A notebook may give the page its size only later.
    network.on("resize", () => setTimeout(() => hasBeenMoved || frameTheStart()));
    document.body.dataset.ready = "true";
  });
  for (const event of ["zoom", "dragStart"]) network.on(event, () => (hasBeenMoved = true));
  network.on("beforeDrawing", drawSteps);
  network.on("afterDrawing", drawShelfHeading);
  network.on("click", (event) => choose(nodeAt(event.pointer.canvas)));
  byId("graph").onpointermove = (event) => hover(nodeAt(network.DOMtoCanvas({ x: event.offsetX, y: event.offsetY })));
  byId("graph").onpointerleave = () => hover(null);
}

/** The library takes every node for a square, which misses a fact's ends and confuses close dots. */
function nodeAt(point) {
  let [nearest, least] = [null, REACH / network.getScale()];
  for (const [id, { x, y }] of Object.entries(network.getPositions())) {
    const node = nodes.get(id);
    const radius = radiusOf(node);
    const across = Math.max(Math.abs(point.x - x) - ((node.halfWidth ?? radius) - radius), 0);
    const distance = Math.hypot(across, point.y - y) - radius;
    if (distance < least && !state.hidden.has(node.group)) [nearest, least] = [id, distance];
  }
  return nearest;
}

/** The whole if it can be read, and else the hits, the centre or the busiest node. */
function frameTheStart() {
  if (frame([...nodes.keys()]) > LEGIBLE_SCALE + 0.1) return;
  const busiest = [...nodes.values()].reduce((a, b) => (b.links.length > a.links.length ? b : a));
  if (hits.size) frame([...emphasis().focus]);
  else network.focus(nodes.get(scene.centre).links.length ? scene.centre : busiest.id, { scale: 0.75, locked: false });
}

function frame(ids) {
  const places = Object.values(network.getPositions(ids));
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs) - 80, Math.max(...xs) + 80, Math.min(...ys) - 40, Math.max(...ys) + 65];
  const { clientWidth, clientHeight } = byId("graph");
  const scale = Math.max(Math.min(clientWidth / (right - left), clientHeight / (bottom - top), 1.3), 0.02);
  network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
  return scale;
}

function bringIntoView(id) {
  const { x, y } = network.canvasToDOM(network.getPosition(id));
  const { clientWidth, clientHeight } = byId("graph");
  if (network.getScale() > 0.6 && x > 60 && x < clientWidth - 60 && y > 40 && y < clientHeight - 60) return;
  network.focus(id, { scale: Math.max(network.getScale(), 0.9), locked: false, animation: { duration: 300 } });
}

function hover(id) {
  if (id === state.hovered) return;
  state.hovered = id;
  byId("graph").style.cursor = id ? "pointer" : "";
  network.redraw();
}

function restyle() {
  const { lit, steps, focus, fade } = emphasis();
  for (const node of nodes.values()) {
    const now = phase(node);
    const inFocus = focus?.has(node.id) ?? true;
    node.look = {
      phase: now,
      lit: lit.has(node.id) && now !== "future",
      selected: node.id === state.selected,
      captioned: Boolean(focus) && inFocus && (focus.size <= MOST_CAPTIONS || hits.has(node.id) || node.id === state.selected),
      opacity: now === "future" ? FUTURE_OPACITY : inFocus ? 1 : fade,
    };
  }
  const isVisible = (id) => nodes.get(id).look.lit && !state.hidden.has(nodes.get(id).group);
  litSteps = steps.filter((pair) => pair.every(isVisible));
  drawnLinks.update(links.map(linkStyle));
  network?.redraw();
}

function linkStyle(link) {
  const ends = [nodes.get(link.from), nodes.get(link.to)];
  const closed = ends[0].look.phase === "closed";
  const withMessage = ends.some((node) => node.kind === "message");
  const group = ends.find((node) => node.group !== "user" && node.kind !== "entity")?.group;
  const isMinor = withMessage || link.type === "MENTIONS" || link.type === "PREVIOUS";
  const colour = closed || isMinor ? colours.faint : colours[group];
  const isUnderAStep = litSteps.some((pair) => pair.includes(link.from) && pair.includes(link.to));
  const strength = isUnderAStep ? 0 : ends.some((node) => node.look.selected) ? 1 : isMinor ? (springs.has(link) ? 0.8 : 0) : closed ? 1 : 0.65;
  return {
    id: link.id,
    width: isEnd(link) ? 1.6 : 1,
    dashes: closed && !withMessage ? [4, 4] : false,
    color: { color: colour, inherit: false, opacity: strength * Math.min(...ends.map((node) => node.look.opacity)) },
  };
}

/** A step may skip turns, so it is drawn by itself and not as a link. */
function drawSteps(ctx) {
  ctx.save();
  ctx.beginPath();
  for (const [from, to] of litSteps.map((pair) => pair.map((id) => network.getPosition(id)))) {
    ctx.moveTo(from.x, from.y);
    ctx.lineTo(to.x, to.y);
  }
  Object.assign(ctx, { strokeStyle: `${colours.lit}30`, lineWidth: 10, lineCap: "round" }).stroke();
  Object.assign(ctx, { strokeStyle: colours.lit, lineWidth: 2.5 }).stroke();
  ctx.restore();
}

function drawShelfHeading(ctx) {
  if (!shelved.size || state.hidden.has("message")) return;
  const { x, y } = network.getPosition([...shelved][0]);
  ctx.save();
  Object.assign(ctx, { font: `500 12px ${FONT}`, fillStyle: colours.quiet, textAlign: "left" });
  ctx.fillText("Other messages", x - 6, y - 20);
  ctx.restore();
}

function toggleGroup(group) {
  if (!state.hidden.delete(group)) state.hidden.add(group);
  drawnNodes.update([...nodes.values()].map((node) => ({ id: node.id, hidden: state.hidden.has(node.group) })));
  restyle();
}
