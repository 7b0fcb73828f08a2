// Decisions, with their reasons and outcomes.

import { h } from "/view/dom.js";
import { day, joined, t } from "/view/words.js";
import { actionsFor } from "./actions.js";
import { isSaidYet } from "./api.js";
import { chip, empty, growing, page, to } from "./parts.js";

export async function decisionsPage(api) {
  const all = await api.all("decisions");
  const decisions = all.filter((decision) => isSaidYet(decision.at)).reverse();
  return page(t("Decisions"), t("What was chosen, why, and how it turned out."),
    decisions.length
      ? h("div", growing("div.subjects", "decisions", decisions, 10, (decision) => card(decision, all)))
      : empty("decisions", all.length ? t("Nothing had been decided by this day.") : t("No decisions yet.")));
}

function card(decision, all) {
  const by = (time) => time && isSaidYet(time);
  const successor = by(decision.superseded_at) && all.find((each) => each.id === decision.superseded_by);
  const outcome = (each) => [each.text, each.success !== null && chip(each.success ? t("Worked") : t("Failed"), each.success ? "good" : "bad"), h("span.note", ` ${day(each.at)}`)];
  const rejected = (name) => [name, Object.hasOwn(decision.rejected_because, name) && h("span.note", ` — ${decision.rejected_because[name]}`)];
  const entries = [
    [t("Because"), [decision.chosen_because, decision.reasoning].filter(Boolean)],
    [t("Constraints"), decision.constraints],
    [t("Instead of"), decision.alternatives.map(rejected)],
    [t("Outcomes"), decision.outcomes.filter((each) => isSaidYet(each.at)).map(outcome)],
    [t("Superseded by"), successor ? [successor.text] : []],
    [t("Revoked because"), by(decision.revoked_at) && decision.revoked_because ? [decision.revoked_because] : []],
  ];
  const [source] = decision.sources.filter((each) => !each.expired && each.session);
  return h("article.card.padded.decision",
    h("h2", { dir: "auto" }, decision.text, successor && chip(t("superseded"), "bad"), by(decision.revoked_at) && chip(t("revoked"), "bad")),
    h("p.note", joined(day(decision.at), decision.project, decision.author)),
    h("dl", entries.map(([name, values]) => values.length > 0 && [h("dt", name), values.map((value) => h("dd", value))])),
    h("div.footer",
      source && h("a", { href: to("conversations", { session: source.session, open: source.id }) }, t("Open the conversation")),
      h("a", { href: to("graph", { node: decision.id }) }, t("Show in the graph")),
      actionsFor("decision", decision, [])));
}
