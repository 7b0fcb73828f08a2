// Correcting, pinning and forgetting one memory. `kind` is "fact", "statement", "message" or any other.

import { fill, h, shortened } from "/view/dom.js";
import { counted, t } from "/view/words.js";
import { client, mayWrite, now, orMissing } from "./api.js";
import { action, ask, changed } from "./feedback.js";
import { field, form } from "./parts.js";

const MOST_LISTED = 6;

/** `sources` are the messages that pinning would keep. */
export function actionsFor(kind, record, sources) {
  // An entity that is no record goes with the last thing that names it.
  if (!mayWrite() || (kind === "entity" && !record.key)) return null;
  const api = client();
  const { id } = record;
  const group = { fact: "facts", statement: "statements" }[kind];
  const holds = !(new Date(record.valid_to ?? NaN) <= now());
  const undoable = (method, said) => async () => {
    await api.post(`${group}/${method}`, { id });
    changed(said, () => api.post(`${group}/reinstate`, { id }));
  };
  const isPinned = sources.some((message) => message.retention === "pinned");
  const pin = async () => {
    await api.post("pin", { id, pinned: !isPinned });
    changed(isPinned ? t("Unpinned.") : t("Pinned. It will never expire."), () => api.post("pin", { id, pinned: isPinned }));
  };
  const buttons = h("div.actions",
    group && holds && action(t("Correct"), () => edit(buttons, kind === "fact" ? factEditor(api, record) : statementEditor(api, record)), { symbol: "edit", id: `correct-${id}` }),
    kind === "fact" && holds && action(t("No longer true"), undoable("end", t("Moved to the past.")), { symbol: "end" }),
    group && action(t("Never true"), undoable("retract", t("Marked as never true.")), { symbol: "never" }),
    sources.length > 0 && action(isPinned ? t("Unpin") : t("Pin"), pin, { symbol: "pin", id: `pin-${id}` }),
    action(t("Forget…"), () => forget(api, id), { symbol: "forget", style: "warning" }));
  return buttons;
}

/** Puts a form in the place of `shown`, until it is saved or cancelled. */
export function edit(shown, { fields, save }) {
  const opener = document.activeElement;
  const cancel = () => {
    editor.replaceWith(shown);
    opener.focus();
  };
  const editor = form("form.editor", save, fields, h("div.buttons", action(t("Cancel"), cancel), h("button.primary", t("Save"))));
  editor.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    cancel();
  };
  shown.replaceWith(editor);
  editor.elements[0].focus();
  editor.elements[0].select();
}

function factEditor(api, fact) {
  const choice = (value, label) => h("label.choice", h("input", { type: "radio", name: "why", value, checked: value === "changed" }), label);
  return {
    fields: [
      field(t("What is right?"), { name: "value", value: fact.object, required: true }),
      choice("changed", t("It changed. Keep the old value as history.")),
      choice("wrong", t("The old value was never true.")),
    ],
    async save({ value, why }) {
      await api.post("facts/correct", { id: fact.id, new_value: value, never_true: why === "wrong" });
      changed(t("Corrected."), () => api.post("facts/reinstate", { id: fact.id }));
    },
  };
}

function statementEditor(api, { id, text, kind, project }) {
  return {
    fields: field(t("What is right?"), { name: "value", value: text, required: true }),
    async save({ value }) {
      // The old one goes first, or a new one that is much like it would count as a repeat.
      await api.post("statements/retract", { id });
      const restore = () => api.post("statements/reinstate", { id });
      const added = await api.post("statements", { text: value, kind, project }).catch((error) => restore().then(() => Promise.reject(error)));
      changed(t("Corrected."), () => api.post("statements/retract", { id: added.id }).then(restore));
    },
  };
}

async function forget(api, id) {
  const going = await api.remove(`memories/${id}`, { dry_run: true });
  const lists = await Promise.all([[going.messages, "message"], [going.facts, "fact"], [going.others, "other record"]].map(async ([ids, kind]) => {
    const records = await Promise.all(ids.slice(0, MOST_LISTED).map((each) => api.get(`memories/${each}`).catch(orMissing)));
    const texts = records.map((record) => record?.text ?? record?.name ?? record?.title).filter(Boolean);
    const rest = ids.length - texts.length;
    return ids.length > 0 && [
      h("h3", counted(ids.length, kind)),
      fill(h("ul.going"), texts.map((text) => h("li", shortened(text, 160))), texts.length > 0 && rest > 0 && h("li.note", t("and {number} more", { number: rest }))),
    ];
  }));
  if (!(await ask(t("Forget this for good?"), [h("p.note", t("This cannot be undone. All of this will go:")), lists], t("Forget")))) return;
  await api.remove(`memories/${id}`, { dry_run: false });
  changed(t("Forgotten."));
}
