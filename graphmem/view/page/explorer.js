// The graph with its search box, legend and panel, for the file and for the web console.

import { byId, fill, h } from "./dom.js";
import { wordsOf } from "./finding.js";
import { bringIntoView, drawGraph, frame, frameReadably, graft, restyle } from "./graph.js";
import { know, load, matches, merge, nodes, phase, scene, state } from "./memory.js";
import { dot, panelParts } from "./panel.js";
import { go, place } from "./place.js";
import { chosenMoment } from "./slider.js";
import { day, plural, t, tally } from "./words.js";

const LEGEND = ["entity", "fact", "message", "decision", "task", "other"];
const TYPING_MILLISECONDS = 250;

/**
 * Fills `root`, and returns the function that makes it follow the place.
 * The host gives `actions(node)`. One with a server also gives `find(text)` and `around(id)`, which return promises.
 */
export function explore(root, given, host) {
  load(given);
  const box = h("input", { id: "search", type: "search", placeholder: t("Find in this memory"), ariaLabel: t("Find in this memory"), autocomplete: "off" });
  const legend = h("div", { id: "legend", role: "group", ariaLabel: t("Kinds to show") });
  const canvas = h("div", { id: "graph", role: "img", ariaLabel: t("The graph. The panel lists the same memories.") });
  const [early, leftOut] = [h("p", { id: "early", role: "status" }), h("p", { id: "left-out" })];
  const panel = h("section", { id: "panel", ariaLabel: t("Details"), tabIndex: 0 });
  const fit = h("button", { id: "fit", onclick: () => frame([...nodes.keys()]) }, t("Fit"));
  fill(root, h("div.tools", box, legend), h("div.stage", canvas, early, fit), leftOut, panel).classList.add("explorer");
  let [last, isLaidOut] = [{}, false];

  function draw() {
    const focused = root.contains(document.activeElement) && document.activeElement;
    restyle();
    fill(legend, LEGEND.filter((group) => [...nodes.values()].some((node) => node.group === group)).map(legendButton));
    fill(panel, panelParts(host));
    fill(early, whyEmpty());
    fill(leftOut, whatIsLeftOut(host));
    if (focused && !focused.isConnected) (byId(focused.id) ?? byId("chosen") ?? byId(`row-${last.node}`) ?? panel).focus({ preventScroll: true });
  }

  async function findOnTheServer(text) {
    await new Promise((resume) => setTimeout(resume, TYPING_MILLISECONDS));
    const found = text === place.find ? await host.find(text) : [];
    if (text !== place.find || scene !== given) return;
    state.found = [...new Set([...state.found, ...found.map(know)])];
    draw();
  }

  async function grow(id) {
    const more = await host.around(id);
    if (!more || scene !== given) return;
    graft(merge(more), id);
    draw();
    if (state.selected === id && nodes.has(id)) bringIntoView(id);
  }

  function follow() {
    const [isNewSearch, isNewNode] = [place.find !== last.find, place.node !== last.node];
    Object.assign(state, { moment: chosenMoment() ?? scene.now, selected: place.node, hidden: new Set(place.hide?.split(",")) });
    if (box.value.trim() !== (place.find ?? "")) box.value = place.find ?? "";
    if (isNewSearch) state.words = wordsOf(place.find ?? "");
    if (isNewSearch) state.found = state.words.length ? matches(state.words) : null;
    draw();
    if (!isLaidOut) return;
    last = { ...place };
    if (isNewSearch || isNewNode) panel.scrollTop = 0;
    if (isNewSearch && state.found) frameReadably(state.found.map((node) => node.id).filter((id) => nodes.has(id)));
    if (isNewSearch && state.found && host.find) findOnTheServer(place.find);
    if (isNewNode && nodes.has(place.node)) bringIntoView(place.node);
    if (isNewNode && place.node && host.around) grow(place.node);
  }

  box.oninput = () => go({ find: box.value.trim(), node: null }, "find");
  root.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter" && event.target === box && state.found?.length) go({ node: state.found[0].id });
    if (event.key === "Escape") go(place.node ? { node: null } : { find: null });
  };
  drawGraph(canvas, (id) => (id && id === place.node && host.around ? grow(id) : go({ node: id })), () => {
    isLaidOut = true;
    follow();
    root.dataset.ready = "true";
  });
  follow();
  return follow;
}

/** For the date control: when what is drawn began and ended. */
export function changesDrawn() {
  const changing = [...nodes.values()].filter((node) => ["fact", "decision"].includes(node.kind) || "valid_to" in node);
  return changing.flatMap((node) => [[node.start, "opened"], [node.valid_to, "closed"]]).filter(([moment]) => Number.isFinite(moment));
}

function legendButton(group) {
  const toggled = LEGEND.filter((each) => state.hidden.has(each) !== (each === group)).join(",");
  const properties = { id: `show-${group}`, ariaPressed: `${!state.hidden.has(group)}`, onclick: () => go({ hide: toggled }) };
  return h("button", properties, dot(group), plural(group));
}

function whyEmpty() {
  const dated = [...nodes.values()].filter((node) => node.start !== undefined);
  if (!dated.length || dated.some((node) => phase(node) !== "future")) return null;
  const days = { day: day(state.moment), first: day(scene.first) };
  return state.moment < scene.first
    ? t("Nothing was remembered yet on {day}. The first memory is from {first}.", days)
    : t("What was remembered on {day} is not among the nodes drawn.", days);
}

function whatIsLeftOut(host) {
  const drawn = (kind) => [...nodes.values()].filter((node) => node.kind === kind && !node.space).length;
  const left = Object.entries(scene.leftOut).map(([kind, number]) => [kind, number + (scene.shown[kind] ?? 0) - drawn(kind)]);
  const counts = tally(Object.fromEntries(left.filter(([, number]) => number > 0)));
  return counts && [t("Not drawn: {counts}.", { counts }), host.around && ` ${t("Click a node to grow the graph from it.")}`];
}
