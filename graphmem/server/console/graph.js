// The graph. It is the file view's, with a server behind it to search, to grow and to correct.

import { fill, h } from "/view/dom.js";
import { changesDrawn, explore } from "/view/explorer.js";
import { nodeOf } from "/view/memory.js";
import { place } from "/view/place.js";
import { t } from "/view/words.js";
import { actionsFor } from "./actions.js";
import { asOf, orMissing } from "./api.js";
import { toast } from "./feedback.js";
import { messageLink, sourceLoader } from "./remembered.js";
import { entitiesNamed, find } from "./search.js";
import { dates } from "./shell.js";

const NODES_AT_FIRST = 120;
const NEW_A_CLICK = 12;
let library;

/** It is most of the console's weight, so only this page fetches it. */
function loadLibrary() {
  return (library ??= new Promise((onload, reject) => {
    const onerror = () => ((library = null), reject(new Error(t("The server cannot be reached."))));
    document.head.append(h("script", { src: "/view/vis-network.min.js", onload, onerror }));
  }));
}

export async function graphPage(api) {
  const view = (options) => api.post("view", { as_of: asOf(), searchable: 0, ...options });
  const [scene] = await Promise.all([view({ query: place.ask, limit: NODES_AT_FIRST }), loadLibrary()]);
  const [root, sourcesOf, asked] = [h("div"), sourceLoader(api), new Map()];
  const reported = (fallback) => (error) => (toast(error.message), fallback);
  let entities;
  const host = {
    actions(node) {
      if (!asked.has(node.id)) asked.set(node.id, controlsFor(api, node, sourcesOf));
      return asked.get(node.id);
    },
    around(id) {
      const node = nodeOf(id);
      const limit = Math.min(6 * ((node?.links.length ?? 0) + NEW_A_CLICK), 2000);
      return view({ around: node?.group === "user" ? "user" : id, limit }).then(nextTo).catch(orMissing).catch(reported(null));
    },
    find: (query) => Promise.all([(entities ??= api.all("entities")), find(api, query)]).then(([all, { likely }]) => [
      ...entitiesNamed(all, query).map(({ id, name, type }) => ({ id, name, type, kind: "entity" })),
      ...likely.map(asNode),
    ], reported([])),
  };
  // A part of a large memory is chosen for its date, so another date needs another part.
  const follows = ["node", "find", "hide", ...(Object.keys(scene.leftOut).length || place.ask ? [] : ["date"])];
  const whole = Object.assign(h("div.wide", h("h1.unseen", { tabIndex: -1 }, t("Graph")), root), { follows });
  whole.onShown = () => {
    whole.follow = explore(root, scene, host);
    dates.cover(scene.first ?? Infinity, changesDrawn());
  };
  return whole;
}

/** Of a scene, the centre and some neighbours that are not drawn yet. A fact brings both its ends. */
function nextTo(scene) {
  const beside = (id, types) => scene.links.filter(([from, type, to]) => (from === id || (!types && to === id)) && (!types || types.includes(type))).map(([from, , to]) => (from === id ? to : from));
  const near = new Set(beside(scene.centre));
  const fresh = scene.nodes.map((node) => node.id).filter((id) => near.has(id) && !nodeOf(id)?.look).slice(0, NEW_A_CLICK);
  const kept = new Set([scene.centre, ...fresh].flatMap((id) => [id, ...beside(id, ["SUBJECT", "OBJECT"])]));
  return { ...scene, nodes: scene.nodes.filter((node) => kept.has(node.id)) };
}

function asNode({ id, kind, text, at, record, sources }) {
  // A statement is not drawn, but the message that holds it is.
  if (kind === "statement" && sources.length) return { id: sources.at(-1).id, kind: "message", text, at: Date.parse(at), name: record.speaker };
  const times = Object.entries({ at, valid_from: record.valid_from, valid_to: record.valid_to }).filter(([, time]) => time);
  return { id, kind, text, name: record.name, role: record.role, ...Object.fromEntries(times.map(([name, time]) => [name, Date.parse(time)])) };
}

function controlsFor(api, node, sourcesOf) {
  const controls = h("div.controls");
  api.get(`memories/${node.id}`).then(async (record) => {
    const isMessage = node.kind === "message";
    fill(controls,
      actionsFor(node.kind, record, isMessage ? [record] : node.kind === "fact" ? await sourcesOf(record) : []),
      isMessage && h("a.aside", { href: messageLink(record) }, record.session ? t("Open the conversation") : t("Open the note")));
  }).catch(orMissing).catch((error) => toast(error.message));
  return controls;
}
