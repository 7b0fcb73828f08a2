// What surrounds every page: the menu, the search box and the date control.

import { fill, h, icon, iconButton } from "/view/dom.js";
import { place } from "/view/place.js";
import { language, setting, switchTheme } from "/view/settings.js";
import { chosenMoment, dateControl } from "/view/slider.js";
import { day, t } from "/view/words.js";
import { client, isOperator, key, me, now, ownerName, signOut } from "./api.js";
import { toasts } from "./feedback.js";
import { field, form, to } from "./parts.js";

const OWN_PAGES = { memory: "Memory", conversations: "Conversations", decisions: "Decisions", preview: "Agent's view", graph: "Graph", data: "Your data" };
export const OPERATOR_PAGES = { users: "Users", prompts: "Prompts", keys: "Keys", queue: "Queue" };
const UNDATED = ["data", "users", "keys", "queue"];

export const dates = dateControl(now);
export const main = h("main");
const menu = h("nav", { ariaLabel: t("Pages") });
const owner = h("div.owner");
const then = h("p.then", { role: "status" });
const query = h("input", { id: "query", name: "q", type: "search", required: true, autocomplete: "off", ariaLabel: t("Search everything"), placeholder: t("Search everything") });
const search = form("form.search", ({ q }) => location.assign(to("search", { q })), icon("search"), query);
const bar = h("div.bar", search, dates);
let shownOwner;

export function avatar(name) {
  const hue = [...name].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) % 360, 200);
  return h("span.avatar", { ariaHidden: "true", style: `--hue: ${hue}` }, [...name][0].toUpperCase());
}

function brand() {
  return h("div.brand", h("img", { src: "/console/logo.svg", alt: "" }), h("span", "graphmem"));
}

function preferences() {
  const [other, name] = language === "ko" ? ["en", "English"] : ["ko", "한국어"];
  return h("div.preferences",
    h("button.quiet", { id: "language", lang: other, onclick: () => (setting("language", other), location.reload()) }, name),
    Object.assign(iconButton("theme", t("Light or dark"), switchTheme), { id: "theme" }),
    key.get() && iconButton("leave", t("Sign out"), signOut));
}

export function drawShell() {
  const skip = h("button.skip", { onclick: () => main.querySelector("h1")?.focus() }, t("Skip to the page"));
  // The date control comes before the menu for the keyboard, though after it on the screen.
  fill(document.body, h("header", skip, bar, then), h("aside", brand(), owner, menu, preferences()), main, toasts).className = "console";
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    query.focus();
  });
}

export function followPlace(page) {
  const links = (pages) => Object.entries(pages).map(([name, label]) =>
    h("a", { id: `to-${name}`, href: to(name), ariaCurrent: name === page ? "page" : null }, icon(name), t(label)));
  fill(menu, ownerName() && links(OWN_PAGES), isOperator() && [h("p", t("Operator")), links(OPERATOR_PAGES)]);
  menu.scrollLeft = (menu.querySelector("[aria-current]")?.offsetLeft ?? 0) - 100;
  search.hidden = !ownerName();
  dates.hidden = UNDATED.includes(page);
  bar.hidden = search.hidden && dates.hidden;
  if (document.activeElement !== query) query.value = place.q ?? "";
  fill(then, !dates.hidden && chosenMoment() !== null && t("As things stood at the end of {day} (UTC).", { day: day(chosenMoment()) }));
  const chosen = to("memory", { date: null });
  if (chosen !== shownOwner) drawOwner();
  shownOwner = chosen;
}

function drawOwner() {
  const name = ownerName();
  dates.cover(null, []);
  if (!name) return fill(owner);
  // The slider must reach the first conversation, whichever page is opened first.
  client().get("sessions", { limit: 1 }).then(({ items }) => items.length && name === ownerName() && dates.cover(Date.parse(items[0].started_at)), () => null);
  const about = h("small", place.space ? t("Shared space") : me.read_only ? t("Read only") : t("Personal memory"));
  if (isOperator()) return fill(owner, h("a", { href: to("users"), title: t("Open another memory") }, avatar(name), h("span", h("bdi", name), about), icon("more")));
  const spaces = [...new Set([...me.shared, ...me.writable])];
  const options = ["", ...spaces].map((value) => h("option", { value, selected: value === (place.space ?? "") }, value || me.user_id));
  const choose = h("select", { id: "space", ariaLabel: t("Open another memory"), onchange: () => location.assign(to("memory", { space: choose.value })) }, options);
  return fill(owner, h("div", avatar(name), h("span", spaces.length ? choose : h("bdi", name), about)));
}

export function drawSignIn(problem) {
  const enter = ({ secret }) => {
    key.set(secret.trim().replace(/^.*#key=/, ""));
    location.reload();
  };
  fill(document.body, h("main.door", brand(),
    form("form.card.padded", enter,
      h("h1", t("Sign in")),
      h("p.note", t("Paste your key. An operator's is in the link that graphmem serve prints.")),
      field(t("Key"), { name: "secret", type: "password", required: true, pattern: "\\s*[!-~]+\\s*", placeholder: "gm_…" }),
      problem && h("p.problem", { role: "alert" }, problem),
      h("button.primary", t("Sign in"))),
    preferences())).className = "";
  document.querySelector("input").focus();
}
