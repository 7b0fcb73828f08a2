// Importing a file, taking a copy, and erasing.

import { fill, h, icon } from "/view/dom.js";
import { go, place } from "/view/place.js";
import { counted, joined, span, t, tally, term, when } from "/view/words.js";
import { isOperator, mayWrite, now, ownerName, signOut } from "./api.js";
import { action, ask, saveFile, toast } from "./feedback.js";
import { page, section, to } from "./parts.js";

const DOCUMENT = /\.(md|markdown|txt|html?|pdf)$/i;
/** By memory, so that an import's progress is still there after a look at another page. */
const imports = new Map();

export function dataPage(api) {
  const name = ownerName();
  const offer = (text, button) => h("div.card.padded.offer", h("p", text), button);
  const download = async () => saveFile(`${name}.jsonl`, await (await api.send("GET", "export")).blob());
  return page(t("Your data"), t("Bring a history in, take a copy out, or erase it all."),
    mayWrite() && section(t("Import"), 0, dropZone(api, to("data", { date: null }))),
    section(t("Export"), 0, offer(t("Everything in this memory, as one JSON Lines file."), action(t("Download"), download, { symbol: "data" }))),
    mayWrite() && (isOperator() || !place.space) && section(t("Erase"), 0,
      offer(t("Deletes everything in this memory for good, and gives you a receipt."), action(t("Erase…"), () => erase(api, name), { symbol: "forget", style: "warning" }))));
}

function dropZone(api, memory) {
  if (!imports.has(memory)) imports.set(memory, h("div.imports", { ariaLive: "polite" }));
  const isSpace = Boolean(place.space);
  const take = async (files) => {
    for (const file of [...files]) await importFile(api, file, imports.get(memory), isSpace);
    input.value = "";
  };
  const input = h("input.unseen", { type: "file", multiple: true, onchange: () => take(input.files) });
  const zone = h("label.drop", input, icon("data"), h("strong", t("Drop a file here, or choose one")),
    !isSpace && h("span.note", t("An export from ChatGPT, Claude or mem0, or chats as JSON, JSON Lines or CSV")),
    h("span.note", t("A document as Markdown, text, HTML or PDF")));
  zone.ondragover = zone.ondragleave = zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") take(event.dataTransfer.files);
  };
  return [zone, imports.get(memory)];
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done;) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

async function importFile(api, file, list, isSpace) {
  const [bar, status] = [h("progress", { ariaLabel: file.name }), h("div.note", t("Reading…"))];
  const seeIt = h("a", { href: to("memory", { date: null }) }, t("See what is remembered"));
  const headers = { Accept: "application/x-ndjson, application/json", "Content-Type": "application/octet-stream" };
  const upload = (path) => api.send("POST", path, { filename: file.name }, { body: file, headers });
  list.prepend(h("div.card.padded", h("strong", file.name), bar, status));
  try {
    if (isSpace || DOCUMENT.test(file.name)) {
      const { section_count } = await (await upload("documents/upload")).json();
      return fill(status, joined(term("document"), counted(section_count, "section")));
    }
    for await (const { done, total, report, problem } of linesOf(await upload("import"))) {
      if (problem) throw new Error(problem.detail ?? problem);
      if (report) {
        fill(status, summaryOf(report), seeIt);
        return toast(t("Imported {name}.", { name: file.name }));
      }
      if (total) Object.assign(bar, { max: total, value: done });
      fill(status, total ? t("{done} of {total}", { done, total }) : t("Reading…"));
    }
    throw new Error(t("The import was cut off. Drop the file again to finish it: nothing is doubled."));
  } catch (error) {
    fill(status, h("p.problem", { role: "alert" }, error.message));
  } finally {
    bar.remove();
  }
}

function summaryOf(report) {
  const skipped = Object.entries(report.skipped).map(([reason, number]) => `${reason} (${number})`).join(", ");
  return [
    h("p", joined(counted(report.messages, "message"), counted(report.sessions, "conversation"), report.facts > 0 && counted(report.facts, "fact"), span(report.first_at, report.last_at))),
    h("p", t("{added} new, {updated} updated, {unchanged} already here.", report)),
    skipped && h("p", t("Skipped: {skipped}", { skipped })),
    report.broken.slice(0, 5).map(({ where, problem }) => h("p.problem", `${where}: ${problem}`)),
  ];
}

async function erase(api, name) {
  const listed = (counts) => h("p.receipt", tally(counts) || t("Nothing is remembered here yet."));
  const warning = h("p.note", t("This cannot be undone. All of this will go:"));
  if (!(await ask(t("Erase {name}?", { name }), [warning, listed(await api.remove("", { dry_run: true }))], t("Erase everything"), name))) return;
  const receipt = { [place.space ? "space" : "user_id"]: name, erased: await api.remove("", { dry_run: false }), at: new Date(now()) };
  const keepIt = () => saveFile("erasure-receipt.json", new Blob([JSON.stringify(receipt, null, 2)]));
  await ask(t("Receipt"), [h("p.note", t("{name} was erased on {time}.", { name, time: when(receipt.at) })), listed(receipt.erased), action(t("Download the receipt"), keepIt, { symbol: "data" })]);
  // A user's key goes with their memory.
  if (isOperator()) go({ page: "users", user: null, space: null });
  else signOut();
}
