// What pages are put together from.

import { fill, h, icon } from "/view/dom.js";
import { address, keep, place } from "/view/place.js";
import { t, term } from "/view/words.js";
import { action, guarded } from "./feedback.js";

const SIFTED = 50;
/** The filling of the row that the address names. A page waits for it, so that nothing jumps. */
export let reopening;

/** The memory and the date go along from page to page. */
export function to(page, values) {
  return address({ page, user: place.user, space: place.space, date: place.date, ...values });
}

export function page(title, lead, ...content) {
  return h("div.page", h("div.title", h("h1", { tabIndex: -1, dir: "auto" }, title), lead && h("p.note", lead)), content);
}

export function section(title, count, ...content) {
  return h("section", h("h2", title, count > 0 && h("span.count", count.toLocaleString())), content);
}

export function empty(symbol, title, ...content) {
  return h("div.card.empty", icon(symbol), h("h2", title), content);
}

export function chip(text, tone) {
  return text && h(tone ? `span.chip.${tone}` : "span.chip", text);
}

export function field(label, properties) {
  return h("label.field", label, h("input", { autocomplete: "off", ...properties }));
}

export function form(selector, submit, ...content) {
  return h(selector, { onsubmit: guarded((event) => submit(Object.fromEntries(new FormData(event.target)))) }, content);
}

export function table(headings, rows) {
  return h("div.card.table", { tabIndex: 0 }, h("table",
    h("thead", h("tr", headings.map((heading) => h("th", heading)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell)))))));
}

export function speakerOf(message) {
  return message.name ?? term(message.role);
}

/** A list that shows `step` items at first and more on request. How many is kept in the address, under `name`. */
export function growing(selector, name, items, step, draw) {
  const list = h(selector, items.slice(0, Number(place[name]) || step).map(draw));
  const more = action("", () => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + 4 * step).map(draw));
    keep({ [name]: `${list.children.length}` });
    list.children[shown].querySelector("summary, a, button")?.focus({ preventScroll: true });
    label();
  }, { style: "more" });
  const label = () => (fill(more, t("Show more ({number})", { number: items.length - list.children.length })).hidden = list.children.length >= items.length);
  label();
  return [list, more];
}

/**
 * The same for a list that is too long to fetch whole. Resolves to the list and its button, or to null if it is empty.
 * With `only`, which the server cannot ask, a request takes more than it shows.
 */
export async function paged(api, path, query, { selector = "ul.card.rows", name, step, draw, only, seen }) {
  const [list, waiting] = [h(selector), []];
  let offset = 0;
  const add = async (wanted, isPatient) => {
    while (offset !== null && waiting.length < wanted) {
      const found = await api.get(path, { ...query, offset, limit: Math.min(only ? Math.max(wanted, offset, SIFTED) : wanted, 1000) });
      seen?.(found.items);
      waiting.push(...found.items.filter(only ?? Boolean));
      offset = found.next_offset;
      if (!isPatient) break;
    }
    list.append(...waiting.splice(0, wanted).map(draw));
    [list.hidden, more.hidden] = [!list.children.length, offset === null && !waiting.length];
  };
  const more = action(t("Show more"), async () => {
    const shown = list.children.length;
    await add(4 * step, true);
    keep({ [name]: `${list.children.length}` });
    list.children[shown]?.querySelector("summary, a")?.focus({ preventScroll: true });
  }, { style: "more" });
  await add(Number(place[name]) || step, Boolean(place[name]));
  return list.hidden && more.hidden ? null : [list, more];
}

/** `body` is called, and may be awaited, when it is first opened. It stays open through a reload. */
export function disclosure(id, summary, body) {
  const content = h("div.inside");
  const details = h("details", { open: place.open === id }, h("summary", { id: `open-${id}` }, summary, icon("more")), content);
  let [filled, wasOpen] = [null, details.open];
  const show = () => (filled ??= Promise.resolve(body()).catch((error) => ((filled = null), h("p.problem", error.message))).then((parts) => fill(content, parts)));
  details.ontoggle = () => {
    // One that starts open tells of it late, when the reader may have moved on.
    if (details.open === wasOpen) return;
    wasOpen = details.open;
    if (details.open) show();
    if (details.isConnected && (details.open || place.open === id)) keep({ open: details.open ? id : null });
  };
  if (details.open) reopening = show();
  return details;
}
