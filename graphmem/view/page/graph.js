// The network: its layout, its links and the camera.

import { placesBeside, planLayout, shelved, springs, tidied } from "./layout.js";
import { emphasis, hits, isEnd, links, nodes, phase, scene, state } from "./memory.js";
import { FONT, LEGIBLE_SCALE, colours, glow, radiusOf, readColours, renderer } from "./shapes.js";
import { t } from "./words.js";

const LENGTHS = { SUBJECT: 85, OBJECT: 45, STATED_IN: 50, ENDED_IN: 110, MENTIONS: 100, NEXT: 70, DECIDED: 200 };
const FUTURE_OPACITY = 0.07;
const MOST_CAPTIONS = 30;
const REACH = 8;
const READABLE_SCALE = 0.75;
export let network;
let stage, drawnNodes, drawnLinks, litSteps, hasBeenMoved;

addEventListener("theme", () => {
  if (!stage?.isConnected) return;
  readColours();
  restyle();
});

function asVisNode(node) {
  return {
    id: node.id,
    shape: "custom",
    ctxRenderer: renderer(node),
    size: radiusOf(node) + (node.kind === "fact" ? 10 : 4),
    physics: !shelved.has(node.id),
    mass: node.kind === "message" && !hits.has(node.id) ? 0.5 : node.group === "user" ? 2 : 1,
  };
}

function asVisLink(link) {
  // A fact is drawn as the label on an arrow from its subject to its object.
  const [from, to] = link.type === "SUBJECT" ? [link.to, link.from] : [link.from, link.to];
  const arrows = { to: { enabled: link.type === "OBJECT", scaleFactor: 0.45 } };
  return { id: link.id, from, to, arrows, length: LENGTHS[link.type] ?? 70, physics: springs.has(link) };
}

export function drawGraph(container, onClick, onReady) {
  network?.destroy();
  network = null;
  planLayout();
  readColours();
  [stage, hasBeenMoved] = [container, false];
  drawnNodes = new vis.DataSet([...nodes.values()].map(asVisNode));
  drawnLinks = new vis.DataSet([...links.values()].map(asVisLink));
  restyle();
  network = new vis.Network(stage, { nodes: drawnNodes, edges: drawnLinks }, {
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
    network.on("resize", () => setTimeout(() => hasBeenMoved || state.selected || state.found || frameTheStart()));
    onReady();
  });
  for (const event of ["zoom", "dragStart"]) network.on(event, () => (hasBeenMoved = true));
  network.on("beforeDrawing", drawSteps);
  network.on("afterDrawing", drawShelfHeading);
  network.on("click", (event) => onClick(nodeAt(event.pointer.canvas)));
  stage.onpointermove = (event) => hover(nodeAt(network.DOMtoCanvas({ x: event.offsetX, y: event.offsetY })));
  stage.onpointerleave = () => hover(null);
}

/** Draws nodes that were merged in after the layout, near the node that they grew from. */
export function graft(added, origin) {
  for (const node of added) node.look = { opacity: 0, captioned: true };
  const places = placesBeside(added, network.getPositions(drawnNodes.getIds()), origin);
  const newLinks = [...links.values()].filter((link) => !drawnLinks.get(link.id));
  for (const link of newLinks) springs.add(link);
  drawnNodes.add(added.map((node) => ({ ...asVisNode(node), x: places.get(node.id).x, y: places.get(node.id).y })));
  drawnLinks.add(newLinks.map(asVisLink));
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
  if (frame([...nodes.keys()]) > READABLE_SCALE) return;
  if (frame([...nodes.keys()].filter((id) => !shelved.has(id))) > LEGIBLE_SCALE + (hits.size ? 0.3 : 0.1)) return;
  const busiest = [...nodes.values()].reduce((a, b) => (b.links.length > a.links.length ? b : a));
  if (hits.size) frameReadably([...hits.keys(), ...emphasis().focus]);
  else frameReadably([nodes.get(scene.centre).links.length ? scene.centre : busiest.id], READABLE_SCALE);
}

/** All of these if their labels can then be read, and else the first. */
export function frameReadably(ids, closest) {
  if (ids.length && frame(ids, closest) <= LEGIBLE_SCALE + 0.1) frame(ids.slice(0, 1), READABLE_SCALE);
}

export function frame(ids, closest = 1.3) {
  const places = Object.values(network.getPositions(ids));
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs) - 80, Math.max(...xs) + 80, Math.min(...ys) - 40, Math.max(...ys) + 65];
  const { clientWidth, clientHeight } = stage;
  const scale = Math.max(Math.min(clientWidth / (right - left), clientHeight / (bottom - top), closest), 0.02);
  network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
  return scale;
}

export function bringIntoView(id) {
  const { x, y } = network.canvasToDOM(network.getPosition(id));
  const { clientWidth, clientHeight } = stage;
  if (network.getScale() > 0.6 && x > 60 && x < clientWidth - 60 && y > 40 && y < clientHeight - 60) return;
  network.focus(id, { scale: Math.max(network.getScale(), 0.9), locked: false, animation: matchMedia("(prefers-reduced-motion: no-preference)").matches && { duration: 300 } });
}

function hover(id) {
  if (id === state.hovered) return;
  state.hovered = id;
  stage.style.cursor = id ? "pointer" : "";
  network.redraw();
}

export function restyle() {
  const { lit, steps, focus, fade } = emphasis();
  for (const node of nodes.values()) {
    const now = phase(node);
    const inFocus = focus?.has(node.id) ?? true;
    node.look = {
      phase: now,
      lit: now === "future" ? 0 : lit.get(node.id) ?? 0,
      selected: node.id === state.selected,
      captioned: Boolean(focus) && inFocus && (focus.size <= MOST_CAPTIONS || hits.has(node.id) || node.id === state.selected),
      opacity: now === "future" ? FUTURE_OPACITY : inFocus ? 1 : fade,
    };
  }
  const isVisible = (id) => nodes.get(id).look.lit && !state.hidden.has(nodes.get(id).group);
  litSteps = steps.filter(({ ends }) => ends.every(isVisible));
  const toggled = [...nodes.values()].filter((node) => state.hidden.has(node.group) !== Boolean(drawnNodes.get(node.id).hidden));
  drawnNodes.update(toggled.map((node) => ({ id: node.id, hidden: state.hidden.has(node.group) })));
  drawnLinks.update([...links.values()].map(linkStyle));
  network?.redraw();
}

function linkStyle(link) {
  const ends = [nodes.get(link.from), nodes.get(link.to)];
  const closed = ends[0].look.phase === "closed";
  const withMessage = ends.some((node) => node.kind === "message");
  const group = ends.find((node) => node.group !== "user" && node.kind !== "entity")?.group;
  const isMinor = withMessage || link.type === "MENTIONS" || link.type === "PREVIOUS";
  const colour = closed || isMinor ? colours.faint : colours[group];
  const isUnderAStep = litSteps.some((step) => step.ends.includes(link.from) && step.ends.includes(link.to));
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
  for (const { ends, strength } of litSteps) {
    const [from, to] = ends.map((id) => network.getPosition(id));
    ctx.beginPath();
    ctx.moveTo(from.x, from.y);
    ctx.lineTo(to.x, to.y);
    Object.assign(ctx, { strokeStyle: glow(0.2 * strength), lineWidth: 10, lineCap: "round" }).stroke();
    Object.assign(ctx, { strokeStyle: glow(strength), lineWidth: 2.5 }).stroke();
  }
  ctx.restore();
}

function drawShelfHeading(ctx) {
  if (!shelved.size || state.hidden.has("message")) return;
  const { x, y } = network.getPosition([...shelved][0]);
  ctx.save();
  Object.assign(ctx, { font: `500 12px ${FONT}`, fillStyle: colours.quiet, textAlign: "left" });
  ctx.fillText(t("Other messages"), x - 6, y - 20);
  ctx.restore();
}
