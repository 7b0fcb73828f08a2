// Prompts and their versions, with a diff and a revert.

import { h, icon } from "/view/dom.js";
import { place } from "/view/place.js";
import { day, joined, t, when } from "/view/words.js";
import { isSaidYet, me } from "./api.js";
import { action, changed } from "./feedback.js";
import { chip, empty, page, section, to } from "./parts.js";

export async function promptsPage(api) {
  if (place.name) return versionsPage(api, place.name);
  const prompts = await api.all("/prompts");
  const row = ({ name, version, valid_from }) =>
    h("li", h("a.plain", { href: to("prompts", { name }) }, h("span.what", h("bdi.value", name), chip(`v${version}`)), h("span.when", day(valid_from))));
  return page(t("Prompts"), t("Every version is kept, and any can be brought back."),
    prompts.length ? h("ul.card.rows", prompts.map(row)) : empty("prompts", t("No prompts yet.")));
}

async function versionsPage(api, name) {
  const all = await api.all("/prompts/history", { name });
  const [versions, newest] = [all.filter((each) => isSaidYet(each.valid_from)), all.at(-1).version];
  const back = h("a.back", { href: to("prompts") }, icon("back"), t("Prompts"));
  const shown = versions.find((each) => `${each.version}` === place.version) ?? versions.at(-1);
  if (!shown) return page(name, back, empty("prompts", t("This prompt did not exist yet on this day.")));
  const { version } = shown;
  const diff = version > 1 && await api.get("/prompts/diff", { name, old: version - 1, new: version });
  const revertTo = (number) => api.post("/prompts/revert", { name, version: number });
  const revert = () => revertTo(version).then(() => changed(t("Version {version} is back, as a new version.", { version }), () => revertTo(newest)));
  const row = (each) => h("li", h("a.plain", { id: `v${each.version}`, href: to("prompts", { name, version: each.version }), ariaCurrent: `${each === shown}` },
    h("span.what", h("span.value", `v${each.version}`), each.version === newest && chip(t("Newest"), "good"), each.labels.map((label) => chip(label)),
      h("span.quote", joined(when(each.valid_from), each.reverted_to && t("back to v{version}", { version: each.reverted_to }))))));
  const part = (title, text) => text && section(title, 0, h("pre.card.exact", text));
  return page(name, back, h("div.split.versions",
    section(t("Versions"), versions.length, h("ul.card.rows", versions.toReversed().map(row))),
    h("div.sections",
      diff && section(t("Changes since v{version}", { version: version - 1 }), 0, h("pre.card.diff", diff.split("\n").map(diffLine))),
      part(t("System prompt"), shown.system_prompt),
      part(t("User prompt"), shown.user_prompt),
      version !== newest && !me.read_only && h("div", action(t("Revert to v{version}", { version }), revert, { style: "primary" })))));
}

function diffLine(line) {
  const isHeading = /^((---|\+\+\+) \w+ v\d+|@@ .* @@)$/.test(line);
  return h(isHeading ? "span.note" : { "+": "ins", "-": "del" }[line[0]] ?? "span", line);
}
