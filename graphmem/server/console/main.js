// Signing in, and drawing the page that the address names.

import "./korean.js";
import { byId, fill, h } from "/view/dom.js";
import { address, keep, place } from "/view/place.js";
import { t } from "/view/words.js";
import { client, isOperator, key, me, ownerName } from "./api.js";
import { action, refocus } from "./feedback.js";
import { page, reopening } from "./parts.js";
import { OPERATOR_PAGES, drawShell, drawSignIn, followPlace, main } from "./shell.js";

// By page, the module that exports `<page>Page(api)`, which resolves to an element. That may have `onShown()`,
// and `follow()`, which meets changes of the values named in its `follows` with no new page.
const PAGES = {
  memory: "memory", search: "search", conversations: "conversations", decisions: "decisions", preview: "preview",
  graph: "graph", data: "data", users: "operator", keys: "operator", queue: "operator", prompts: "prompts",
};
const OF_ANOTHER_PAGE = ["page", "user", "space", "session", "note", "name", "q"];
const SCROLLING_MILLISECONDS = 150;
let shown = { place: {}, element: null };
let loading, scrolling;

/** Takes a key out of the address, so that it stays out of the history and of copied links. */
function takeKey() {
  const secret = place.page.match(/^key=(.+)/)?.[1];
  if (!secret) return false;
  key.set(secret);
  keep({ page: "" });
  return true;
}

function pageName() {
  const asked = Object.hasOwn(PAGES, place.page) ? place.page : "memory";
  if (Object.hasOwn(OPERATOR_PAGES, asked)) return isOperator() ? asked : "memory";
  return ownerName() ? asked : "users";
}

function refuse(error) {
  if (error.status === 401) key.set("");
  drawSignIn(error.status === 401 ? t("This key is not known, or was revoked.") : error.message);
}

function changedSince(earlier) {
  return Object.keys({ ...earlier, ...place }).filter((name) => (earlier[name] ?? "") !== (place[name] ?? ""));
}

async function show(isStale = false) {
  const [name, focused, differing] = [pageName(), document.activeElement, changedSince(shown.place)];
  followPlace(name);
  // A slider moves faster than pages come. The one on its way is shown, and then the date is caught up with.
  if (!isStale && loading && changedSince(loading).join() === "date") return;
  if (!isStale && !loading && shown.element?.follow && differing.every((each) => shown.element.follows.includes(each))) {
    shown.place = { ...place };
    return shown.element.follow();
  }
  const asked = (loading = { ...place });
  main.ariaBusy = "true";
  const element = await import(`./${PAGES[name]}.js`).then((module) => module[`${name}Page`](client())).catch(failure);
  await reopening;
  if (loading !== asked) return;
  const isFirst = !shown.element;
  [loading, shown] = [null, { place: asked, element }];
  fill(main, element).ariaBusy = "false";
  element.onShown?.();
  document.title = `${element.querySelector("h1").textContent} · graphmem`;
  if (isFirst || differing.some((each) => OF_ANOTHER_PAGE.includes(each))) arrive(isFirst);
  else refocus(focused);
  if (changedSince(asked).includes("date")) show();
}

function failure(error) {
  if (error.status === 401) refuse(error);
  return page(t("This page could not be shown"), null, h("p.problem", { role: "alert" }, error.message), h("div", action(t("Try again"), () => show(true))));
}

function arrive(isFirst) {
  if (!isFirst) main.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
  if (!history.state?.scroll) byId(`open-${place.open}`)?.scrollIntoView({ block: "center" });
}

async function start() {
  takeKey();
  addEventListener("place", () => takeKey() && location.reload());
  if (!key.get()) return drawSignIn();
  Object.assign(me, await client().get("/me"));
  if (isOperator() && address(place) === "#/") {
    const { items } = await client().get("/users", { limit: 2 });
    if (items.length === 1) keep({ page: "memory", user: items[0] });
  }
  drawShell();
  addEventListener("place", () => show());
  addEventListener("kept", (event) => Object.assign(shown.place, event.detail));
  addEventListener("written", () => show(true));
  // A page comes too late for the browser's own restoring.
  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(scrolling);
    scrolling = setTimeout(() => loading || history.replaceState({ scroll: scrollY }, ""), SCROLLING_MILLISECONDS);
  });
  // A file that misses the drop zone would replace the console.
  for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  show();
}

start().catch(refuse);
