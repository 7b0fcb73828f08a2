// Finishing the layout that the library's physics has found.

import { hits, links, nodes, scene, stepsOf } from "./memory.js";
import { extentOf } from "./shapes.js";

const TIDYING_COMPARISONS = 6e6;
const SHELF_SPACING = 20;
const FEWEST_ON_A_SHELF = 8;
const GOLDEN_ANGLE = 2.4;
export let shelved;
export let springs;

export function planLayout() {
  shelved = findShelved();
  springs = findSprings();
}

/** Messages that are linked only to other turns. Left to the physics, they wind through everything else. */
function findShelved() {
  const kept = new Set([scene.centre, ...hits.keys(), ...[...hits.values()].flatMap(stepsOf).flat()]);
  const isPlain = (node) => node.kind === "message" && node.links.every(({ link }) => link.type === "NEXT");
  const plain = [...nodes.values()].filter((node) => isPlain(node) && !kept.has(node.id));
  const inOrder = plain.sort((a, b) => a.at - b.at || (a.session ?? "").localeCompare(b.session ?? "") || a.turn - b.turn);
  return new Set(plain.length < FEWEST_ON_A_SHELF ? [] : inOrder.map((node) => node.id));
}

/** The links that pull. Those that would drag at what the facts have arranged pull only to join islands. */
function findSprings() {
  const statesFact = (id) => nodes.get(id).links.some(({ link }) => link.type === "STATED_IN");
  const drags = (link) => ["NEXT", "ENDED_IN", "PREVIOUS"].includes(link.type) || (link.type === "MENTIONS" && statesFact(link.from));
  const joinedTo = new Map();
  const island = (id) => (joinedTo.has(id) ? island(joinedTo.get(id)) : id);
  const found = new Set();
  for (const link of [...links.values()].sort((a, b) => drags(a) - drags(b))) {
    const [from, to] = [island(link.from), island(link.to)];
    if (shelved.has(link.from) || shelved.has(link.to) || (from === to && drags(link))) continue;
    if (from !== to) joinedTo.set(from, to);
    found.add(link);
  }
  return found;
}

/** The shelf is a block to the right of the graph, read like a page. */
function placesOnTheShelf(others) {
  const columns = Math.ceil(Math.sqrt(shelved.size / 3));
  const left = Math.max(...others.map(({ x, halfWidth }) => x + halfWidth)) + 60;
  const ys = others.map(({ y }) => y);
  const top = (Math.min(...ys) + Math.max(...ys) - (SHELF_SPACING * shelved.size) / columns) / 2;
  return [...shelved].map((id, n) => ({ id, x: left + SHELF_SPACING * (n % columns), y: top + SHELF_SPACING * Math.floor(n / columns) }));
}

export function tidied(places) {
  const boxes = laidFlat(places).map((place) => ({ ...place, ...extentOf(nodes.get(place.id)) }));
  let rounds = Math.min(TIDYING_COMPARISONS / boxes.length ** 2, 150);
  while (rounds-- > 0 && pushApart(boxes));
  return [...boxes.map(({ id, x, y }) => ({ id, x, y })), ...placesOnTheShelf(boxes)];
}

/** Places for new nodes: each takes the first free spot on a spiral round a neighbour, and nothing else moves. */
export function placesBeside(added, taken, origin) {
  const boxes = new Map(Object.entries(taken).map(([id, spot]) => [id, { ...spot, ...extentOf(nodes.get(id)) }]));
  const waiting = new Set(added);
  const anchorOf = (node) => node.links.map(({ other }) => other.id).sort((a, b) => (b === origin) - (a === origin)).find((id) => boxes.has(id));
  while (waiting.size) {
    const node = [...waiting].find(anchorOf) ?? [...waiting][0];
    const centre = boxes.get(anchorOf(node) ?? scene.centre);
    const box = { id: node.id, ...extentOf(node) };
    for (let turn = 4; turn === 4 || [...boxes.values()].some((other) => Math.min(...overlap(box, other)) > 0); turn++) {
      box.x = centre.x + 34 * Math.sqrt(turn) * Math.cos(turn * GOLDEN_ANGLE);
      box.y = centre.y + 26 * Math.sqrt(turn) * Math.sin(turn * GOLDEN_ANGLE);
    }
    boxes.set(node.id, box);
    waiting.delete(node);
  }
  return boxes;
}

function overlap(a, b) {
  return [a.halfWidth + b.halfWidth - Math.abs(a.x - b.x), Math.min(a.y + a.below - (b.y - b.above), b.y + b.below - (a.y - a.above))];
}

/** Screens and labels are wide, so the longest side is turned level and stretched a little. */
function laidFlat(places) {
  const core = Object.values(places);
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
      const [across, down] = overlap(a, b);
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
