// Telling the reader what happened, and asking before what cannot be undone.

import { byId, fill, h, icon, iconButton } from "/view/dom.js";
import { t } from "/view/words.js";

export const toasts = h("div", { id: "toast", role: "status" });

/** It stays until it is dismissed or replaced, so that an undo can be reached at any pace. */
export function toast(text, undo) {
  const undoing = guarded(async () => {
    await undo();
    changed(t("Undone."));
  });
  fill(toasts, h("span", text), undo && h("button", { id: "undo", onclick: undoing }, t("Undo")), iconButton("close", t("Dismiss"), () => fill(toasts)));
}

/** After a write: says so, and has the page drawn again. */
export function changed(text, undo) {
  toast(text, undo);
  dispatchEvent(new Event("written"));
}

/** A handler that runs once at a time, so that a double click writes once. */
export function guarded(work) {
  let isBusy = false;
  return async (event) => {
    event.preventDefault();
    if (isBusy) return;
    const control = event.currentTarget;
    [isBusy, control.ariaBusy] = [true, "true"];
    try {
      await work(event);
    } catch (error) {
      toast(error.message);
    } finally {
      [isBusy, control.ariaBusy] = [false, null];
    }
  };
}

export function action(label, work, { symbol, style, id } = {}) {
  return h(style ? `button.${style}` : "button", { type: "button", onclick: guarded(work), ...(id && { id }) }, symbol && icon(symbol), label);
}

/** Resolves to whether `verb` was chosen. With `typed`, that word must be typed first. */
export function ask(title, body, verb, typed) {
  const yes = verb && h("button.danger", { value: "yes", disabled: Boolean(typed) }, verb);
  const no = h("button", { type: "button", autofocus: !typed, onclick: () => dialog.close() }, verb ? t("Cancel") : t("Close"));
  const proof = typed && h("label.field", t("Type {name} to confirm", { name: typed }),
    h("input", { autofocus: true, autocomplete: "off", oninput: (event) => (yes.disabled = event.target.value !== typed) }));
  const dialog = h("dialog", { ariaLabel: title }, h("form", { method: "dialog" }, h("h2", title), body, proof, h("div.buttons", no, yes)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

export function saveFile(name, blob) {
  const link = h("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** Focus that was on something now gone moves to its successor, or to the undo. */
export function refocus(before) {
  if (before && !before.isConnected) (byId(before.id) ?? byId("undo") ?? document.querySelector("h1"))?.focus({ preventScroll: true });
}
