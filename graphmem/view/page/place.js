// Where the reader is: `#/page?name=value`. Controls only change the place, and the page is drawn from it.

export const place = {};
let lastRun = null;

function readPlace() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/);
  for (const name of Object.keys(place)) delete place[name];
  Object.assign(place, Object.fromEntries(new URLSearchParams(query)), { page: path });
}

export function address({ page, ...values }) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  return `#/${page ?? ""}${query.size ? `?${query}` : ""}`;
}

function record(changes, how) {
  Object.assign(place, changes);
  // A notebook's frame has no address of its own.
  if (location.protocol === "about:") return;
  try {
    history[how](how === "replaceState" ? history.state : null, "", address(place));
  } catch {
    // Safari refuses more than ten changes a second. The next one catches up.
  }
}

/** Changes of one `run`, such as a slider's or a word's, make one step of Back. */
export function go(changes, run = null) {
  if (address({ ...place, ...changes }) === address(place)) return;
  record(changes, run && run === lastRun ? "replaceState" : "pushState");
  lastRun = run;
  dispatchEvent(new Event("place"));
}

/** For what is on the screen already, and should still be after a reload. */
export function keep(changes) {
  record(changes, "replaceState");
  dispatchEvent(new CustomEvent("kept", { detail: changes }));
}

readPlace();
addEventListener("popstate", () => {
  lastRun = null;
  readPlace();
  dispatchEvent(new Event("place"));
});
