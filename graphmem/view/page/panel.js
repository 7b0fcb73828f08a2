// The panel: a node's details, the search's matches, or else the recall, the decisions and the facts.

import { h, iconButton, shortened } from "./dom.js";
import { marked } from "./finding.js";
import { hits, nodeOf, nodes, ofKind, phase, scene, state } from "./memory.js";
import { go } from "./place.js";
import { relevanceLabel, scoreParts } from "./why.js";
import { counted, day, joined, span, t, term, when } from "./words.js";

const MOST_ROWS = 100;
const LINK_NAMES = {
  SUBJECT: ["Subject", "Facts"], OBJECT: ["Object", "Facts"], STATED_IN: ["Stated in", "States"],
  ENDED_IN: ["Ended by", "Ends"], MENTIONS: ["Mentions", "Mentioned in"], NEXT: ["Next turn", "Turn before"],
  PREVIOUS: ["Came after", "Followed by"], SUPERSEDES: ["Supersedes", "Superseded by"],
  DERIVED_FROM: ["Derived from", "Source of"], DEPENDS_ON: ["Depends on", "Needed by"],
};

export function panelParts(host) {
  const chosen = nodeOf(state.selected);
  return chosen ? details(chosen, host) : state.found ? searchResults(host) : overview();
}

export function dot(group) {
  return h("span.dot", { style: `--tint: var(--${group})` });
}

function period(node) {
  const start = Number.isFinite(node.start) ? node.start : null;
  return node.kind === "fact" || "valid_to" in node ? span(start, node.valid_to) : start !== null && day(start);
}

function row(node, about, mark = dot(node.group)) {
  const what = node.kind === "message" ? node.name ?? term(node.role ?? node.kind) : node.kind !== "fact" && term(node.type ?? node.kind);
  return h(`button.row.${phase(node)}`, { id: `row-${node.id}`, onclick: () => go({ node: node.id }) }, mark,
    h("span", h("bdi.text", marked(node.title, state.words)), h("small", about ?? joined(what, period(node)))));
}

function section(heading, some) {
  const rest = some.length > MOST_ROWS && note(t("And {number} more. Search to narrow them.", { number: some.length - MOST_ROWS }));
  return some.length > 0 && [h("h2", heading), some.slice(0, MOST_ROWS).map((node) => row(node)), rest];
}

function note(text) {
  return h("p.note", text);
}

function overview() {
  const latest = (kind, wanted, time) => ofKind(kind).filter((node) => phase(node) === wanted).sort((a, b) => b[time] - a[time] || 0);
  return [
    scene.recall && recallResults(),
    section(t("Decisions"), latest("decision", "open", "start")),
    section(state.moment === scene.now ? t("True now") : t("True on {day}", { day: day(state.moment) }), latest("fact", "open", "start")),
    section(t("No longer true"), [...latest("fact", "closed", "valid_to"), ...latest("decision", "closed", "valid_to")]),
    note(nodes.size > 1 ? t("Choose a node to see where it came from, or to correct it.") : t("Nothing is remembered here yet.")),
  ];
}

function recallResults() {
  const { query, missing } = scene.recall;
  const rows = [...hits.values()].map((hit) => {
    const through = hit.path.slice(1, -1).map((id) => nodes.get(id)).findLast((node) => node.kind === "entity");
    const how = through && t("through {name}", { name: shortened(through.title, 30) });
    const about = joined(relevanceLabel(hit), term(nodes.get(hit.id).kind), how, hit.outdated && t("outdated"));
    return row(nodes.get(hit.id), about, h("span.rank", { style: `--strength: ${100 * hit.strength}%` }, `${hit.rank}`));
  });
  return [
    h("h2", t("Recall")),
    query && h("p.lead", query),
    rows,
    missing > 0 && note(t("Not drawn: {hits}, past the limit or not in this memory.", { hits: counted(missing, "hit") })),
    !rows.length && !missing && note(t("Nothing that is known is relevant to this.")),
  ];
}

function searchResults(host) {
  const missed = host.find ? 0 : Object.values(scene.leftOut).reduce((a, b) => a + b, 0) - scene.undrawn.length;
  return [
    section(t("{number} found", { number: state.found.length }), state.found) || h("h2", t("Nothing found")),
    missed > 0 && note(t("This file leaves {records} out of its search.", { records: counted(missed, "record") })),
  ];
}

function details(node, host) {
  const status = { open: "holds", closed: node.drawn.closed_as ?? "closed", future: "not yet" }[phase(node)];
  const isInterval = node.kind === "fact" || "valid_to" in node;
  const entries = [
    isInterval && [day(state.moment), t(status)],
    isInterval && [t("from"), Number.isFinite(node.start) ? when(node.start) : t("unknown")],
    "valid_to" in node && [t("until"), when(node.valid_to)],
    "at" in node && [node.kind === "fact" ? t("first said") : t("at"), when(node.at)],
    node.said && !node.links.some(({ link }) => link.type === "STATED_IN") && [t("said as"), node.said],
    node.conflict && [t("conflict"), t("Another value holds at the same time")],
    node.kind === "message" && node.name && [t("speaker"), node.name],
    ...[...node.drawn.details, "session", "project", "space"].filter((name) => name in node).map((name) => [term(name), [node[name]].flat().join(", ")]),
    node.expired_sources > 0 && [t("expired"), counted(node.expired_sources, "source")],
  ];
  const linked = new Map();
  for (const { link, other, outgoing } of node.links) {
    const heading = t(LINK_NAMES[link.type]?.[outgoing ? 0 : 1] ?? (outgoing ? term(link.type) : "Belongs to"));
    linked.set(heading, [...(linked.get(heading) ?? []), other]);
  }
  const hit = hits.get(node.id);
  return [
    h("div.heading", h("h2", dot(node.group), term(node.kind)), iconButton("close", t("Close"), () => go({ node: null }))),
    h("p.lead", { id: "chosen", dir: "auto", tabIndex: -1 }, node.title),
    h("dl", entries.filter(Boolean).map(([name, value]) => [h("dt", name), h("dd", value)])),
    node.group !== "user" && !node.space && host.actions(node),
    hit && [
      h("h2", t("Why it is hit {rank}", hit)),
      note(joined(relevanceLabel(hit), t("a score of {score}", { score: hit.score.toFixed(2) }))),
      scoreParts(hit),
      hit.path.length > 1 && section(t("The way there"), hit.path.map((id) => nodes.get(id))),
    ],
    [...linked].map(([heading, others]) => section(heading, others)),
  ];
}
