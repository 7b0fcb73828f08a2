// The view as one file, which has no server to ask.

import { byId, h, iconButton } from "./dom.js";
import { changesDrawn, explore } from "./explorer.js";
import { nodes, scene } from "./memory.js";
import { keep } from "./place.js";
import { switchTheme } from "./settings.js";
import { dateControl } from "./slider.js";
import { isoDay, t } from "./words.js";

function commandsFor(node) {
  const command = (purpose, words) => [h("p.note", purpose), h("code", `graphmem ${words} ${node.id} ${scene.option}`)];
  return [
    !nodes.has(node.id) && command(t("It is not drawn here. To draw what surrounds it:"), "view --around"),
    (node.kind !== "entity" || node.key) && h("details.commands", { open: node.kind === "fact" },
      h("summary", t("Correct or remove it")),
      h("p.note", t("This file is a copy. The console of graphmem serve corrects a memory in place, and so do these commands.")),
      node.kind === "fact" && [command(t("No longer true"), "facts end"), command(t("Never true"), "facts retract")],
      command(t("Forget it, with what it came from"), "forget")),
  ];
}

const embedded = JSON.parse(byId("scene").textContent);
if (!location.hash && isoDay(embedded.moment) !== isoDay(embedded.now)) keep({ date: isoDay(embedded.moment) });
const dates = dateControl(() => embedded.now);
document.querySelector("header").append(dates, Object.assign(iconButton("theme", t("Light or dark"), switchTheme), { id: "theme" }));
addEventListener("place", explore(document.querySelector("main"), embedded, { actions: commandsFor }));
dates.cover(scene.first, changesDrawn());
