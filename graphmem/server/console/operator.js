// The operator's pages: users, keys and the queue.

import { h } from "/view/dom.js";
import { go, place } from "/view/place.js";
import { language } from "/view/settings.js";
import { day, joined, span, t } from "/view/words.js";
import { me, now } from "./api.js";
import { action, ask, changed, toast } from "./feedback.js";
import { chip, empty, field, form, growing, page, section, table, to } from "./parts.js";
import { avatar } from "./shell.js";

export async function usersPage(api) {
  const [users, spaces] = await Promise.all([api.all("/users"), api.all("/spaces")]);
  const tiles = (kind, names) => growing("ul.tiles", `${kind}s`, names, 24, (name) =>
    h("li", h("a.card", { href: to("memory", { user: null, space: null, [kind]: name }) }, avatar(name), h("bdi", name))));
  const open = (user) => go({ page: "memory", user, space: null });
  const demo = async () => {
    toast(t("Telling the story. This takes a few seconds."));
    await api.post("/demo", { language });
    open("alice");
    toast(t("This is the demo story. Try the date control above."));
  };
  return page(t("Users"), t("Each has a memory of their own."),
    !users.length && empty("users", t("This store is empty."),
      h("p.note", t("The demo story fills one user, alice, with a move, a project and a decision.")),
      !me.read_only && action(t("Load the demo story"), demo, { style: "primary" })),
    form("form.composer", ({ user }) => open(user),
      h("input", { name: "user", required: true, autocomplete: "off", ariaLabel: t("A user's id, new or known"), placeholder: t("A user's id, new or known") }), h("button", t("Open"))),
    users.length > 0 && section(t("Users"), users.length, tiles("user", users)),
    spaces.length > 0 && section(t("Shared spaces"), spaces.length, tiles("space", spaces)));
}

export async function keysPage(api) {
  const keys = (await api.all("/keys")).reverse();
  const create = async ({ user, name, readOnly }) => {
    const options = { name: name || null, read_only: Boolean(readOnly) };
    if (!user && !(await ask(t("Make an operator's key?"), h("p.note", t("With no user, the key reaches every user's memory.")), t("Make the key")))) return;
    const { secret } = await (user ? api.post("/keys", { user_id: user, ...options }) : api.post("/keys/create_operator", options));
    const shown = (label, value) => field(label, { value, readOnly: true, onfocus: (event) => event.target.select() });
    await ask(t("The new key"), [h("p.note", t("Copy it now. It is not shown again.")), shown(t("Key"), secret), shown(t("A link that signs in"), `${location.origin}/#key=${secret}`)]);
    changed(t("The key was made."));
  };
  const revoke = (key) => async () => {
    const warning = key.id === me.id ? t("You are signed in with this key, and will be signed out.") : t("Whatever uses this key stops working. This cannot be undone.");
    if (!(await ask(t("Revoke this key?"), h("p.note", warning), t("Revoke")))) return;
    await api.post("/keys/revoke", { id: key.id });
    changed(t("The key was revoked."));
  };
  return page(t("Keys"), t("A user's key reaches that user's memory alone: here, over HTTP and over MCP."),
    !me.read_only && form("form.card.padded.inline", create,
      field(t("User"), { name: "user", value: place.user ?? "", placeholder: t("Empty for an operator") }),
      field(t("What it is for"), { name: "name" }),
      h("label.choice", h("input", { type: "checkbox", name: "readOnly" }), t("Read only")),
      h("button.primary", { id: "make-key" }, t("Make the key"))),
    table([t("User"), t("What it is for"), t("Key"), t("Made"), t("Status")], keys.map((key) => [
      [key.user_id ?? chip(t("Operator"), "accent"), key.read_only && chip(t("Read only"))],
      joined(key.name, key.project, span(null, key.expires_at)),
      h("code", key.id.slice(0, 8)),
      day(key.created_at),
      key.revoked_at ? chip(t("revoked"), "bad") : Date.parse(key.expires_at) < now() ? chip(t("expired")) : me.read_only ? t("In use") : action(t("Revoke…"), revoke(key), { style: "warning" }),
    ])));
}

export async function queuePage(api) {
  const { queued, parked, failures } = await api.get("/queue");
  const figure = (number, label) => h("div.card.padded.figure", h("strong", number.toLocaleString()), h("span.note", label));
  return page(t("Queue"), t("Work that models do in the background."),
    h("div.figures", figure(queued, t("waiting")), figure(parked, t("parked after failing"))),
    h("div.actions",
      action(t("Refresh"), () => dispatchEvent(new Event("written")), { id: "refresh" }),
      !me.read_only && action(t("Run it all now"), () => api.post("/flush").then(() => changed(t("The queue was run."))), { id: "flush" })),
    section(t("Failures"), failures.length, failures.length
      ? table([t("Memory"), t("Task"), t("Attempts"), t("Error")], failures.map((each) => [each.owner, each.task, `${each.attempts}`, each.error]))
      : h("p.card.padded.note", t("Nothing has failed."))));
}
