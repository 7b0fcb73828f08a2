// Search over everything in one memory.

import { h } from "/view/dom.js";
import { folded, wordsOf } from "/view/finding.js";
import { place } from "/view/place.js";
import { plural, t } from "/view/words.js";
import { asOf } from "./api.js";
import { hitRow } from "./hits.js";
import { empty, growing, page, section, to } from "./parts.js";
import { sourceLoader } from "./remembered.js";

const MOST_HITS = 100;
const RELEVANT = 0.3;
const KINDS = ["fact", "statement", "message", "entity", "decision", "document"];

/** Those that hold every word come first. An index always has a nearest, so the unlikely are set apart. */
export async function find(api, query, kinds) {
  const { items } = await api.post("search", { query: query.replace(/[‘’]/g, "'"), k: MOST_HITS, as_of: asOf(), kinds });
  const words = wordsOf(query);
  const isExact = (hit) => words.every((word) => folded(hit.text).includes(word));
  const others = items.filter((hit) => !isExact(hit));
  return {
    likely: [...items.filter(isExact), ...others.filter((hit) => hit.relevance >= RELEVANT)],
    unlikely: others.filter((hit) => hit.relevance < RELEVANT),
  };
}

/** Entities are found by any part of a name, which no index does. */
export function entitiesNamed(entities, query) {
  const words = wordsOf(query);
  return entities.filter((entity) => words.every((word) => folded([entity.name, ...entity.aliases].join(" ")).includes(word)));
}

export async function searchPage(api) {
  const query = place.q?.trim();
  if (!query) return page(t("Search"), null, empty("search", t("Type in the box above to search everything that is remembered.")));
  const [{ likely, unlikely }, entities] = await Promise.all([
    find(api, query, place.kind ? [place.kind] : null),
    place.kind && place.kind !== "entity" ? [] : api.all("entities").then((all) => entitiesNamed(all, query)),
  ]);
  const [words, sourcesOf] = [wordsOf(query), sourceLoader(api)];
  const rows = (name, hits, step) => growing("ul.card.rows", name, hits, step, (hit) => hitRow(hit, sourcesOf, { text: hit.passage, words }));
  const tab = (kind) => h("a", { id: `kind-${kind}`, href: to("search", { q: query, kind }), ariaCurrent: `${kind === (place.kind ?? "")}` }, kind ? plural(kind) : t("everything"));
  return page(t("Results for “{query}”", { query }), null,
    h("nav.tabs", { ariaLabel: t("Kinds to show") }, ["", ...KINDS].map(tab)),
    entities.length > 0 && section(t("People and things"), entities.length,
      growing("div.names", "names", entities, 12, (entity) => h("span", h("a", { href: to("graph", { node: entity.id }) }, entity.name)))),
    likely.length > 0 && section(t("Matches"), likely.length, rows("matches", likely, 15)),
    !likely.length && !entities.length && empty("search", t("Nothing found")),
    !likely.length && unlikely.length > 0 && section(t("Nearest, but probably unrelated"), 0, rows("nearest", unlikely, 3)));
}
