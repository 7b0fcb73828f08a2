// Talking to the server. A path that starts with "/" is under /v1, and any other is the open memory's.

import { place } from "/view/place.js";
import { chosenMoment } from "/view/slider.js";
import { t } from "/view/words.js";

const LARGEST_PAGE = 1000;
// The Date header is cut to a second, and is renewed only once a second.
const HEADER_LAG = 2000;
let serverTime = 0;

/** What /v1/me says of the key. */
export const me = {};

export const key = {
  get: () => sessionStorage.getItem("graphmem.key"),
  set: (secret) => sessionStorage.setItem("graphmem.key", secret),
};

export function signOut() {
  key.set("");
  location.reload();
}

export function isOperator() {
  return me.user_id === null;
}

export function ownerName() {
  return place.space || me.user_id || place.user;
}

export function mayWrite() {
  return !me.read_only && (isOperator() || !place.space || me.writable.includes(place.space));
}

/** A browser whose clock is slow must still see what was just written. */
export function now() {
  return Math.max(Date.now(), serverTime);
}

export function moment() {
  return chosenMoment() ?? now();
}

export function asOf() {
  return chosenMoment() === null ? null : new Date(chosenMoment()).toISOString();
}

export function isSaidYet(time) {
  return chosenMoment() === null || Date.parse(time) <= chosenMoment();
}

function given(values) {
  return Object.entries(values).filter(([, value]) => value != null);
}

/** The calls for the memory that is open now. They stay with it, wherever the reader goes before an undo. */
export function client() {
  const base = `/v1/${place.space ? "spaces" : "users"}/${encodeURIComponent(ownerName())}`;
  const send = async (method, path, query = {}, { headers, body } = {}) => {
    const url = `${path.startsWith("/") ? `/v1${path}` : path ? `${base}/${path}` : base}?${new URLSearchParams(given(query))}`;
    const response = await fetch(url, { method, body, headers: { Authorization: `Bearer ${key.get()}`, ...headers } }).catch(() => {
      throw new Error(t("The server cannot be reached."));
    });
    serverTime = Date.parse(response.headers.get("Date")) + HEADER_LAG || serverTime;
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({}));
    throw Object.assign(new Error(problem.detail ?? `${response.status} ${response.statusText}`), { status: response.status });
  };
  const read = async (...request) => JSON.parse((await (await send(...request)).text()) || "null");
  const get = (path, query) => read("GET", path, query);
  const post = (path, values = {}, query = {}) =>
    read("POST", path, query, { headers: { "Content-Type": "application/json" }, body: JSON.stringify(Object.fromEntries(given(values))) });
  const all = async (path, query) => {
    const items = [];
    for (let offset = 0; offset !== null;) {
      const page = await get(path, { ...query, offset, limit: LARGEST_PAGE });
      items.push(...page.items);
      offset = page.next_offset;
    }
    return items;
  };
  const messages = async (ids) => (ids.length ? (await post("turns_around", { ids: ids.slice(0, 100), turns: 0 })).items : []);
  return { send, get, post, all, messages, remove: (path, query) => read("DELETE", path, query) };
}

/** For a catch: what is not there is null. */
export function orMissing(error) {
  if (error.status !== 404) throw error;
  return null;
}
