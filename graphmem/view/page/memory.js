// The scene, what the reader has chosen, and what follows from the two.

import { folded } from "./finding.js";

const OWNER = { group: "user", radius: 24, caption: "title", details: [] };
const FAINTEST = 0.15;
export const nodes = new Map();
export const links = new Map();
export const hits = new Map();
/** What search knows of, and the graph does not show. */
export const undrawn = new Map();
export const state = { moment: 0, selected: null, hovered: null, words: [], found: null, hidden: new Set() };
export let scene;

export function load(given) {
  scene = given;
  for (const each of [nodes, links, hits, undrawn]) each.clear();
  for (const hit of scene.recall?.hits ?? []) hits.set(hit.id, { ...hit, strength: strengthOf(hit, scene.recall.hits[0]) });
  scene.undrawn.forEach(know);
  merge(scene);
}

/** Relevance levels off near 1, where the score still tells the answer from the rest. */
function strengthOf(hit, best) {
  const share = (part) => Math.min(Math.max(hit[part], 0) / best[part], 1) || 0;
  return hit === best ? 1 : Math.max((share("relevance") * share("score")) ** 2, FAINTEST);
}

function prepared(given) {
  const drawn = scene.kinds[given.kind] ?? (["user", "space"].includes(given.kind) ? OWNER : { group: "other", details: [] });
  const title = given.text ?? given.name ?? given.kind;
  // A fact with no start has held since before anything else.
  const start = given.kind === "fact" ? given.valid_from ?? -Infinity : given.valid_from ?? given.at;
  return { ...given, links: [], drawn, group: drawn.group, title, start };
}

export function know(given) {
  if (!nodes.has(given.id)) undrawn.set(given.id, prepared(given));
  return nodeOf(given.id);
}

export function nodeOf(id) {
  return nodes.get(id) ?? undrawn.get(id);
}

/** Returns the nodes that are new. */
export function merge(more) {
  const added = more.nodes.filter((node) => !nodes.has(node.id)).map(prepared);
  for (const node of added) {
    nodes.set(node.id, node);
    undrawn.delete(node.id);
  }
  for (const [from, type, to] of more.links) {
    const link = { id: `${from} ${type} ${to}`, from, type, to };
    if (links.has(link.id) || !nodes.has(from) || !nodes.has(to)) continue;
    links.set(link.id, link);
    nodes.get(from).links.push({ link, other: nodes.get(to), outgoing: true });
    nodes.get(to).links.push({ link, other: nodes.get(from), outgoing: false });
  }
  // What has no time of its own appears with the first thing that names it.
  for (const node of [...nodes.values()].filter((each) => each.start === undefined)) {
    const starts = node.links.map(({ other }) => other.start).filter((start) => start !== undefined);
    node.appears = node.group === "user" || !starts.length ? -Infinity : Math.min(...starts);
  }
  return added;
}

export function ofKind(kind) {
  return [...nodes.values()].filter((node) => node.kind === kind);
}

export function phase(node) {
  if (state.moment < (node.start ?? node.appears)) return "future";
  return state.moment >= (node.valid_to ?? Infinity) ? "closed" : "open";
}

/** Names and facts come before the many messages that mention them. */
export function matches(words) {
  const found = [...nodes.values(), ...undrawn.values()].filter((node) => {
    node.words ??= folded([node.title, node.name, node.session, node.project, ...(node.aliases ?? [])].join(" "));
    return words.every((word) => node.words.includes(word));
  });
  return found.sort((a, b) => (a.kind === "message") - (b.kind === "message"));
}

/** The pairs of nodes that a hit was reached along, and those from it to its sources. */
export function stepsOf(hit) {
  return [...hit.path.slice(1).map((id, before) => [hit.path[before], id]), ...hit.sources.map((id) => [hit.id, id])];
}

/** `lit` nodes and `steps` glow, each by its strength. If there is a `focus`, all that is outside it fades. */
export function emphasis() {
  const chosen = nodes.get(state.selected);
  const own = hits.has(state.selected) ? [{ ...hits.get(state.selected), strength: 1 }] : [];
  const shining = chosen ? own : state.found ? [] : [...hits.values()].sort((a, b) => a.strength - b.strength);
  const steps = shining.flatMap((hit) => stepsOf(hit).map((ends) => ({ ends, strength: hit.strength })));
  const found = chosen ? [] : (state.found ?? []).filter((node) => nodes.has(node.id));
  const lit = new Map([
    ...steps.flatMap(({ ends, strength }) => ends.map((id) => [id, strength])),
    ...shining.map((hit) => [hit.id, hit.strength]),
    ...found.map((node) => [node.id, 1]),
  ]);
  const named = new Set([...lit.keys(), ...(chosen ? [chosen.id, ...chosen.links.map(({ other }) => other.id)] : [])]);
  const ends = [...named].flatMap((id) => nodes.get(id).links.filter((each) => each.outgoing && isEnd(each.link)));
  const focus = named.size || state.found ? new Set([...named, ...ends.map(({ other }) => other.id)]) : null;
  return { lit, steps, focus, fade: chosen || state.found ? 0.18 : 0.8 };
}

export function isEnd(link) {
  return link.type === "SUBJECT" || link.type === "OBJECT";
}
