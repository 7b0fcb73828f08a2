// The conversations and the notes, and one of them turn by turn.

import { fill, h, icon, shortened } from "/view/dom.js";
import { place } from "/view/place.js";
import { counted, day, joined, t, when } from "/view/words.js";
import { actionsFor } from "./actions.js";
import { asOf, isSaidYet } from "./api.js";
import { chip, disclosure, empty, growing, page, paged, section, speakerOf, to } from "./parts.js";

const TURNS_AT_FIRST = 100;

export async function conversationsPage(api) {
  if (place.session) return thread(place.session, await api.all("session/messages", { session: place.session }));
  if (place.note) return thread(t("Note"), await api.messages([place.note]));
  const sessionRow = ({ name, message_count, started_at }) => {
    const [title, opening] = [h("bdi.sentence", name), h("span.quote")];
    api.get("session/messages", { session: name, limit: 3 }).then(({ items }) => {
      fill(title, titleOf(name, items));
      fill(opening, shortened(items.find((each) => each.role === "user")?.text ?? "", 200));
    }, () => null);
    return h("li", h("a.plain", { href: to("conversations", { session: name }) },
      h("span.what", title, chip(counted(message_count, "message")), opening), h("span.when", day(started_at))));
  };
  const [sessions, notes] = await Promise.all([
    paged(api, "sessions", { newest_first: true }, { name: "sessions", step: 10, draw: sessionRow, only: asOf() && ((each) => isSaidYet(each.started_at)) }),
    paged(api, "notes", {}, { selector: "ol.turns", name: "notes", step: 6, draw: (note) => turn(note, false), only: asOf() && ((each) => isSaidYet(each.at)) }),
  ]);
  return page(t("Conversations"), t("Everything that was said, as it was said."),
    sessions && section(t("Newest first"), 0, sessions),
    notes && section(t("Notes"), 0, notes),
    !sessions && !notes && empty("conversations", asOf() ? t("Nothing had been said by this day.") : t("No conversations yet.")));
}

/** An imported conversation is named by an id, and has its title in its messages. */
function titleOf(name, messages) {
  return `${messages[0]?.metadata.title ?? name}`;
}

function turn(message, isOwn) {
  const calls = message.tool_calls.map((call) => call.name ?? call.function?.name).join(", ");
  const summary = h("span.what",
    h("span.quote", joined(speakerOf(message), when(message.at))),
    h("bdi.sentence", message.text), chip(calls), message.retention === "pinned" && chip(t("Pinned"), "accent"));
  const body = () => [actionsFor("message", message, [message]), h("a.aside", { href: to("graph", { node: message.id }) }, t("Show in the graph"))];
  return h(isOwn ? "li.own" : `li.${message.role}`, disclosure(message.id, summary, body));
}

function thread(name, all) {
  const messages = all.filter((message) => isSaidYet(message.at));
  const opener = messages.find((message) => message.role === "user");
  const draw = (message) => turn(message, place.session && message.role === "user" && message.name === opener.name);
  const later = all.length - messages.length;
  return page(titleOf(name, all), [h("a.back", { href: to("conversations") }, icon("back"), t("Conversations")), ` · ${counted(messages.length, "message")}`],
    h("div", growing("ol.turns", "turns", messages, Math.max(TURNS_AT_FIRST, messages.findIndex((each) => each.id === place.open) + 5), draw)),
    later > 0 && h("p.note", t("Said after this day: {messages}.", { messages: counted(later, "message") })));
}
