// Phrases, numbers and dates in the reader's language. Days are in UTC, as the library's are.

import { KOREAN } from "./korean.js";
import { language } from "./settings.js";

export const DAY = 86400000;
const DATE_FORMAT = new Intl.DateTimeFormat(language, { dateStyle: language === "ko" ? "long" : "medium", timeZone: "UTC" });
const TIME_FORMAT = new Intl.DateTimeFormat(language, { timeStyle: "short", hourCycle: "h23", timeZone: "UTC" });

/** The English phrase is its own key. `{name}` takes a value. */
export function t(phrase, values = {}) {
  const said = language === "ko" && Object.hasOwn(KOREAN, phrase) ? KOREAN[phrase] : phrase;
  return said.replace(/\{(\w+)\}/g, (whole, name) => values[name]?.toLocaleString(language) ?? whole);
}

export function spaced(name) {
  return name.replaceAll("_", " ").toLowerCase();
}

/** A kind, a field or a predicate. */
export function term(name) {
  return t(spaced(name));
}

export function plural(kind) {
  return language === "ko" ? term(kind) : `${spaced(kind).replace(/(?<![aeiou])y$/, "ie").replace(/s$/, "se")}s`;
}

export function counted(number, kind) {
  return t("{number} {things}", { number, things: number === 1 ? term(kind) : plural(kind) });
}

export function tally(counts) {
  return Object.entries(counts).sort(([, a], [, b]) => b - a).map(([kind, number]) => counted(number, kind)).join(", ");
}

export function joined(...parts) {
  return parts.filter(Boolean).join(" · ");
}

export function isoDay(moment) {
  return new Date(moment).toISOString().split("T")[0];
}

export function day(moment) {
  return DATE_FORMAT.format(new Date(moment));
}

export function when(moment) {
  return new Date(moment) % DAY ? `${day(moment)} ${TIME_FORMAT.format(new Date(moment))} UTC` : day(moment);
}

export function span(start, end) {
  if (end == null) return start == null ? "" : t("since {day}", { day: day(start) });
  return start == null ? t("until {day}", { day: day(end) }) : `${day(start)} – ${day(end)}`;
}
