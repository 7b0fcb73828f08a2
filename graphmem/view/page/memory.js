// The scene, what the reader has chosen, and what follows from the two.

const scene = JSON.parse(document.getElementById("scene").textContent);
const nodes = new Map(scene.nodes.map((node) => [node.id, { ...node, links: [] }]));
const links = scene.links.map(([from, type, to], id) => ({ id, from, type, to }));
const hits = new Map((scene.recall?.hits ?? []).map((hit) => [hit.id, hit]));
const facts = [...nodes.values()].filter((node) => node.kind === "fact");
const state = { moment: scene.moment, selected: null, hovered: null, search: "", hidden: new Set() };

const OWNER = { group: "user", radius: 24, caption: "title", details: [] };
const GROUPS = ["user", ...Object.values(scene.kinds).map((kind) => kind.group)];

for (const link of links) {
  nodes.get(link.from).links.push({ link, other: nodes.get(link.to), outgoing: true });
  nodes.get(link.to).links.push({ link, other: nodes.get(link.from), outgoing: false });
}
for (const node of nodes.values()) {
  node.drawn = scene.kinds[node.kind] ?? OWNER;
  node.group = node.drawn.group;
  node.title = node.text ?? node.name ?? node.kind;
  // A fact with no start has held since before anything else.
  node.start = node.kind === "fact" ? node.valid_from ?? -Infinity : node.valid_from ?? node.at;
  node.words = folded([node.title, node.name, node.session, node.project, ...(node.aliases ?? [])].join(" "));
}
// What has no time of its own appears with the first thing that names it.
for (const node of [...nodes.values()].filter((each) => each.start === undefined)) {
  const starts = node.links.map(({ other }) => other.start).filter((start) => start !== undefined);
  node.appears = node.group === "user" || !starts.length ? -Infinity : Math.min(...starts);
}

function folded(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
}

function phase(node) {
  if (state.moment < (node.start ?? node.appears)) return "future";
  return state.moment >= (node.valid_to ?? Infinity) ? "closed" : "open";
}

function matches() {
  const words = folded(state.search).split(/\s+/).filter(Boolean);
  return [...nodes.values()].filter((node) => words.every((word) => node.words.includes(word)));
}

/** The pairs of nodes that these hits were reached along, and those from a hit to its sources. */
function stepsOf(some) {
  return some.flatMap((hit) => [
    ...hit.path.slice(1).map((id, before) => [hit.path[before], id]),
    ...hit.sources.map((id) => [hit.id, id]),
  ]);
}

/** `lit` nodes and `steps` glow. If there is a `focus`, all that is outside it fades. */
function emphasis() {
  const chosen = nodes.get(state.selected);
  const shining = chosen ? [hits.get(chosen.id)].filter(Boolean) : state.search ? [] : [...hits.values()];
  const steps = stepsOf(shining);
  const lit = new Set([...shining.map((hit) => hit.id), ...steps.flat()]);
  const centre = chosen ? [chosen, ...chosen.links.map(({ other }) => other)] : state.search ? matches() : [];
  const named = new Set([...lit, ...centre.map((node) => node.id)]);
  const ends = [...named].flatMap((id) => nodes.get(id).links.filter((each) => each.outgoing && isEnd(each.link)));
  const focus = named.size || state.search ? new Set([...named, ...ends.map(({ other }) => other.id)]) : null;
  return { lit, steps, focus, fade: chosen || state.search ? 0.16 : 0.8 };
}

function isEnd(link) {
  return link.type === "SUBJECT" || link.type === "OBJECT";
}

function spaced(name) {
  return name.replaceAll("_", " ").toLowerCase();
}

function plural(kind) {
  return scene.kinds[kind]?.plural ?? `${spaced(kind)}s`;
}

function counted(number, kind) {
  return `${number.toLocaleString("en")} ${number === 1 ? spaced(kind) : plural(kind)}`;
}

function day(moment) {
  return new Date(moment).toISOString().split("T")[0];
}

function when(moment) {
  return moment % 86400000 ? `${day(moment)} ${new Date(moment).toISOString().slice(-13, -8)} UTC` : day(moment);
}

/** Children that are strings become text nodes, so stored text is never read as HTML. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

function dot(group) {
  return element("span", { className: "dot", style: `--tint: var(--${group})` });
}

function byId(id) {
  return document.getElementById(id);
}
