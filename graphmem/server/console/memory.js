// The first page: what do you remember about me?

import { h } from "/view/dom.js";
import { place } from "/view/place.js";
import { day, joined, span, t } from "/view/words.js";
import { edit } from "./actions.js";
import { asOf, mayWrite, moment, ownerName } from "./api.js";
import { action, changed, toast } from "./feedback.js";
import { disclosure, empty, form, page, paged, section, to } from "./parts.js";
import { rememberedRow, sourceLoader, startOf, timeline } from "./remembered.js";
import { dates } from "./shell.js";

const STATEMENTS = { instruction: "Instructions", preference: "Preferences", plan: "Plans", personal: "In your own words" };
const MOST_PROFILES = 20;

export async function memoryPage(api) {
  const [sourcesOf, changes, then, owner] = [sourceLoader(api), [], moment(), ownerName()];
  const list = (name, path, query, options) => paged(api, path, { newest_first: true, ...query }, {
    name, step: 6, ...options, draw: (record) => rememberedRow(api, record, { sourcesOf, ...options }),
  });
  const past = {
    isPast: true, withSubject: true, step: 4,
    only: (each) => Date.parse(each.valid_to) <= then,
    seen: (some) => changes.push(...some.flatMap((each) => [[Date.parse(startOf(each)), "opened"], [Date.parse(each.valid_to), "closed"]]).filter(([time]) => time)),
  };
  const titled = async (title, ...lists) => {
    const found = (await Promise.all(lists)).filter(Boolean);
    return found.length > 0 && section(title, 0, h("div.subjects", found.map((parts) => h("div", parts))));
  };
  const sections = await Promise.all([
    !place.space && api.get("profile/get", { as_of: asOf() }).then((profile) => profile?.text && profileCard(api, profile)),
    titled(t("Facts about you"), list("facts", "facts", { subject: "user", as_of: asOf() })),
    ...Object.entries(STATEMENTS).map(([kind, title]) => titled(t(title), list(kind, "statements", { kind, as_of: asOf() }))),
    titled(t("People and things"), list("others", "facts", { as_of: asOf() }, { withSubject: true, only: (fact) => fact.subject !== "user" })),
  ]);
  const content = h("div.sections", sections);
  const pastIsIn = titled(t("No longer true"), list("ended", "facts/history", {}, past), list("over", "statements/history", {}, past)).then((last) => {
    if (last) content.append(last);
    if (owner === ownerName()) dates.cover(Math.min(...changes.map(([time]) => time)), changes);
  });
  // It comes last and costs most, so only a reader who may be looking at it waits for it.
  if (place.open || history.state?.scroll || !content.querySelector("details")) await pastIsIn;
  else pastIsIn.catch((error) => toast(error.message));
  const title = place.space ? t("What does {name} remember?", { name: ownerName() }) : t("What do you remember about me?");
  const lead = mayWrite() ? t("Open any line to see where it came from, and to correct, pin or forget it.") : t("Open any line to see where it came from.");
  return page(title, lead, mayWrite() && noteForm(api), content.querySelector("details") ? content : await nothing(api));
}

async function nothing(api) {
  if (asOf()) return empty("memory", t("Nothing was known on {day}.", { day: day(moment()) }), h("a", { href: to("memory", { date: null }) }, t("Go to today")));
  const said = await Promise.all(["sessions", "notes"].map((path) => api.get(path, { limit: 1 })));
  return said.some(({ items }) => items.length)
    ? empty("memory", t("No facts have been drawn from what was said."), h("a", { href: to("conversations") }, t("Read the conversations")))
    : empty("memory", t("Nothing is remembered here yet."), mayWrite() && h("a", { href: to("data") }, t("Add a note above, or import a chat history")));
}

function noteForm(api) {
  const add = async ({ text }) => {
    const { facts } = await api.post("messages", { messages: text });
    changed(joined(t("Noted."), ...facts.map((fact) => fact.text)));
  };
  const box = h("input", { id: "note", name: "text", required: true, autocomplete: "off", ariaLabel: t("Add a note"), placeholder: t("Add a note: something to remember") });
  return form("form.composer", add, box, h("button.primary", t("Remember")));
}

function profileCard(api, shown) {
  const opened = (versions) => {
    const latest = versions.at(-1);
    const restore = () => (latest.automatic ? api.post("profile/refresh") : api.post("profile/set", { text: latest.text }));
    const editor = () => ({
      fields: h("label.field", t("Profile"), h("textarea", { name: "text", rows: 6, required: true, value: shown.text })),
      save: ({ text }) => api.post("profile/set", { text }).then(() => changed(t("Saved. It stays as you wrote it."), restore)),
    });
    const buttons = mayWrite() && h("div.actions",
      action(t("Write it yourself"), () => edit(buttons, editor()), { symbol: "edit" }),
      !latest.automatic && action(t("Write it from the facts"), () => api.post("profile/refresh").then(() => changed(t("Saved."), restore))));
    const entries = versions.slice(-MOST_PROFILES).reverse().map((each) => ({ text: each.text, period: span(each.valid_from, each.valid_to), isThis: each.id === shown.id }));
    return [h("h3", t("History")), timeline(entries), buttons];
  };
  const about = joined(shown.automatic ? t("Written from the facts") : t("Written by hand"), span(shown.valid_from));
  const summary = h("span.what", h("bdi.sentence", shown.text), h("span.quote", about));
  return section(t("Profile"), 0, h("div.card.profile", disclosure("profile", summary, () => api.all("profile/history").then(opened))));
}
