// One fact or statement as a row: what, when and from which sentence, and on opening, its history.

import { fill, h, shortened } from "/view/dom.js";
import { folded } from "/view/finding.js";
import { day, joined, span, t, term } from "/view/words.js";
import { actionsFor } from "./actions.js";
import { orMissing } from "./api.js";
import { toast } from "./feedback.js";
import { chip, disclosure, speakerOf, to } from "./parts.js";

const MOST_SOURCES = 5;
const MOST_VERSIONS = 8;

/** A function from a record to a promise of its messages. The rows of one screen share a request. */
export function sourceLoader(api) {
  const known = new Map();
  let batch = null;
  const load = (id) => {
    if (!batch || batch.ids.length === 100) {
      const ids = [];
      batch = { ids, found: Promise.resolve().then(() => ((batch = null), api.messages(ids))) };
      batch.found.catch((error) => toast(error.message));
    }
    batch.ids.push(id);
    return batch.found.then((messages) => messages.find((message) => message.id === id), () => null);
  };
  return async (record) => {
    const ids = (record.sources ?? []).filter((source) => !source.expired).slice(-MOST_SOURCES).map((source) => source.id);
    for (const id of ids) if (!known.has(id)) known.set(id, load(id));
    return (await Promise.all(ids.map((id) => known.get(id)))).filter(Boolean);
  };
}

export function startOf(record) {
  return "predicate" in record ? record.valid_from : record.at;
}

/** Of a long message, the sentence that holds these words. */
function sentenceIn(text, words) {
  const sentences = [...new Intl.Segmenter(undefined, { granularity: "sentence" }).segment(text)].map(({ segment }) => segment);
  return shortened(sentences.find((each) => folded(each).includes(folded(words))) ?? text, 240);
}

export function messageLink(message) {
  return to("conversations", { ...(message.session ? { session: message.session } : { note: message.id }), open: message.id });
}

export function quotation(message, text = shortened(message.text, 600)) {
  return h("figure", h("blockquote", { dir: "auto" }, text), h("figcaption", joined(speakerOf(message), day(message.at)), " · ",
    h("a", { href: messageLink(message) }, message.session ? t("Open the conversation") : t("Open the note"))));
}

function valueOf(record) {
  if (!("predicate" in record)) return record.text;
  return record.negated ? t("not: {what}", { what: record.object }) : record.object;
}

/** What the record replaced, itself, and what replaced it. */
async function versionsOf(api, record) {
  if ("predicate" in record) {
    const alike = await api.all("facts/history", { subject: record.subject_id, predicate: record.predicate });
    const follows = (each) => record.valid_to && Date.parse(each.valid_from) >= Date.parse(record.valid_to);
    return alike.filter((each) => each.project === record.project && (each.id === record.id || each.valid_to || follows(each)));
  }
  const chain = [record];
  if (record.ended_by) chain.push(await api.get(`memories/${record.ended_by}`).catch(orMissing));
  while (chain.length < MOST_VERSIONS) {
    const { items } = await api.get("statements/history", { ended_by: chain[0].id, newest_first: true });
    if (!items.length) break;
    chain.unshift(...items.reverse());
  }
  return chain.filter(Boolean);
}

export function timeline(entries) {
  return h("ol.timeline", entries.map(({ text, period, isThis }) => h(isThis ? "li.this" : "li", h("bdi", text), h("span.note", period))));
}

export function rememberedRow(api, record, { sourcesOf, isPast, withSubject }) {
  const isFact = "predicate" in record;
  const [quote, pinned] = [h("span.quote"), h("span")];
  const sources = sourcesOf(record);
  const origin = record.sources.length ? t("Its message has expired.") : t("Entered directly.");
  sources.then((messages) => {
    if (isFact) fill(quote, messages.length ? `“${sentenceIn(messages[0].text, record.object)}”` : origin);
    fill(pinned, messages.some((message) => message.retention === "pinned") && chip(t("Pinned"), "accent"));
  });
  const summary = [
    isFact && h("span.predicate", withSubject && record.subject !== "user" && h("bdi", record.subject), term(record.predicate)),
    h("span.what",
      h(isFact ? "bdi.value" : "bdi.sentence", valueOf(record)),
      record.conflict && chip(t("In conflict"), "bad"),
      record.due && chip(t("for {day}", { day: day(record.due.slice(0, 10)) }), "accent"),
      chip(record.speaker), chip(record.project), pinned, isFact && quote),
    h("span.when", isPast || (isFact && record.valid_from) ? span(startOf(record), isPast ? record.valid_to : null) : day(record.at)),
  ];
  const body = async () => {
    const [versions, messages] = await Promise.all([versionsOf(api, record), sources]);
    const from = Math.max(versions.findIndex((each) => each.id === record.id) + 2 - MOST_VERSIONS, 0);
    const history = versions.slice(from, from + MOST_VERSIONS).reverse().map((each) =>
      ({ text: valueOf(each), period: span(startOf(each), each.valid_to), isThis: each.id === record.id }));
    return [
      h("div.columns",
        h("div", h("h3", t("Where it came from")), messages.length ? messages.map((message) => quotation(message)) : h("p.note", origin)),
        h("div", h("h3", t("History")), timeline(history))),
      actionsFor(isFact ? "fact" : "statement", record, messages),
    ];
  };
  return h(isPast ? "li.past" : "li", disclosure(record.id, summary, body));
}
