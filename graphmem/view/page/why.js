// A hit's score, in words.

import { h } from "./dom.js";
import { spaced, t } from "./words.js";

const REASONS = {
  "Close in meaning": ["vector", "closeness", "topic", "reranked"],
  "Shares words with the question": ["keywords", "terms", "bigrams", "brings_up", "opens_with"],
  "About the same subject": ["subject", "named", "fact"],
  "Linked through a name": ["entity", "chain", "graph"],
  "Its conversation is on the topic": ["session_match", "crowded_session"],
  "Next to a turn that matches": ["turn_before", "turn_after", "turn_nearby", "answers", "request", "reply", "reply_before"],
  "Who said it": ["speaker", "assistant", "asks_for_reply", "not_speech"],
  "When it was said": ["date", "tells_when", "recency", "later", "earlier", "past_ttl"],
  "How much it tells": ["length", "dated", "counts", "names", "personal", "opening", "asks"],
  "Whether it still holds": ["outdated", "replaced", "replaces", "revised", "changes"],
  "Repeats another result": ["repeat", "repeats_source"],
  "Solved a similar problem": ["solves", "solution"],
};

export function relevanceLabel(hit) {
  return t("{percent}% relevant", { percent: Math.round(100 * hit.relevance) });
}

/** The score's parts, gathered by what they mean, largest first. */
export function reasonsOf(hit) {
  const sums = new Map();
  for (const [part, amount] of Object.entries(hit.explanation)) {
    const reason = t(Object.keys(REASONS).find((each) => REASONS[each].includes(part)) ?? spaced(part));
    sums.set(reason, (sums.get(reason) ?? 0) + amount);
  }
  return [...sums].filter(([, amount]) => Math.abs(amount) >= 0.05).sort(([, a], [, b]) => b - a);
}

export function scoreParts(hit) {
  const reasons = reasonsOf(hit);
  const most = Math.max(...reasons.map(([, amount]) => Math.abs(amount)));
  return h("ul.reasons", reasons.map(([reason, amount]) => h(amount < 0 ? "li.against" : "li",
    h("span", reason),
    h("i", { style: `width: ${(100 * Math.abs(amount)) / most}%` }),
    h("b", `${amount < 0 ? "−" : "+"}${Math.abs(amount).toFixed(1)}`),
  )));
}
