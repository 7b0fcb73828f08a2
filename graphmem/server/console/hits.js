// One hit as a row, for search and for what the agent would see.

import { h, shortened } from "/view/dom.js";
import { marked } from "/view/finding.js";
import { reasonsOf, relevanceLabel, scoreParts } from "/view/why.js";
import { day, joined, t, term } from "/view/words.js";
import { actionsFor } from "./actions.js";
import { chip, disclosure, speakerOf, to } from "./parts.js";
import { quotation } from "./remembered.js";

const DRAWN = ["fact", "message", "entity", "decision", "task", "event", "document"];

function meter(hit) {
  return h("span.when.meter", h("i", { style: `--share: ${100 * hit.relevance}%` }), relevanceLabel(hit));
}

export function mainReasons(hit) {
  return reasonsOf(hit).filter(([, amount]) => amount > 0).slice(0, 2).map(([reason]) => reason);
}

export function hitRow(hit, sourcesOf, { text, words = [], about }) {
  const { kind, record } = hit;
  const what = kind === "message" ? speakerOf(record) : term(kind === "statement" ? record.kind : kind);
  const summary = [
    h("span.what", h("bdi.sentence.clamped", marked(text, words)), hit.outdated && chip(t("outdated"), "bad"), h("span.quote", about ?? joined(what, day(hit.at), hit.space))),
    meter(hit),
  ];
  const body = async () => {
    const way = hit.path.filter((step) => step.kind === "entity" && step.name).map((step) => step.name);
    const messages = kind === "message" ? [record] : await sourcesOf(hit);
    return [
      h("div.columns",
        h("div", h("h3", t("Where it came from")), messages.length ? messages.map((each) => quotation(each)) : h("p.note", shortened(hit.text, 600))),
        h("div", h("h3", t("What its score is made of")), scoreParts(hit), way.length > 0 && h("p.note", t("through {name}", { name: way.join(" → ") })),
          DRAWN.includes(kind) && !hit.space && h("a.aside", { href: to("graph", { node: hit.id }) }, t("Show in the graph")))),
      !hit.space && actionsFor(kind, record, ["message", "fact", "statement"].includes(kind) ? messages : []),
    ];
  };
  return h("li", disclosure(hit.id, summary, body));
}
