// What would the agent see? The exact context for a message, and why.

import { h } from "/view/dom.js";
import { go, place } from "/view/place.js";
import { joined, t } from "/view/words.js";
import { asOf } from "./api.js";
import { hitRow, mainReasons } from "./hits.js";
import { empty, form, growing, page, section, to } from "./parts.js";
import { sourceLoader } from "./remembered.js";

const USUAL_BUDGET = 2000;
const MISSED = { irrelevant: "Not relevant enough", no_room: "Relevant, but the budget had no room" };

export async function previewPage(api) {
  const budget = Number(place.budget ?? USUAL_BUDGET);
  const composer = form("form.composer", ({ ask, tokens }) => go({ ask, budget: Number(tokens) === USUAL_BUDGET ? null : tokens, open: null }),
    h("input", { id: "ask", name: "ask", value: place.ask ?? "", required: true, autocomplete: "off", ariaLabel: t("A message to the agent"), placeholder: t("A message to the agent") }),
    h("label.budget", h("input", { id: "budget", name: "tokens", type: "number", min: 0, required: true, value: budget }), t("tokens")),
    h("button.primary", { id: "show" }, t("Show")));
  const shown = place.ask && await api.post("preview", { query: place.ask, budget, as_of: asOf() });
  return page(t("What would the agent see?"), t("Type a message, and get the memory that would go into the prompt with it. Nothing is stored."),
    composer, shown && explained(shown, budget, sourceLoader(api)));
}

function explained({ text, tokens, lines, missed }, budget, sourcesOf) {
  const under = ([heading, some]) => {
    const standing = some.filter((line) => !line.hit).map((line) => line.text).join("\n");
    return [heading && h("h3.subject", t(heading)), h("ul.card.rows",
      standing && h("li", h("div.plain", h("span.what", h("bdi.lines", standing), h("span.quote", t("Goes with every message"))))),
      some.filter((line) => line.hit).map(({ hit, text }) => hitRow(hit, sourcesOf, { text, about: joined(...mainReasons(hit)) })))];
  };
  return h("div.split",
    h("div.sections",
      lines.length
        ? section(t("Why each line is there"), lines.length, [...Map.groupBy(lines, (line) => line.heading)].map(under))
        : empty("preview", t("The agent would see no memory for this message.")),
      missed.length > 0 && section(t("What just missed"), missed.length,
        growing("ul.card.rows", "missed", missed, 5, ({ hit, reason }) => hitRow(hit, sourcesOf, { text: hit.passage, about: t(MISSED[reason]) })))),
    text && section(t("The exact context"), 0,
      h("pre.card.exact", text),
      h("p.note.under", t("{tokens} of {budget} tokens", { tokens, budget }), " · ", h("a", { href: to("graph", { ask: place.ask }) }, t("Show in the graph")))));
}
