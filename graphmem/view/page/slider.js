// The date control. Its box and its slider choose the same thing: the end of a day, in UTC.

import { fill, h, icon, iconButton } from "./dom.js";
import { go, place } from "./place.js";
import { DAY, day, isoDay, t } from "./words.js";

const LONGEST_TRACK = 30 * 365;
const PLAY_STEPS = 48;
const PLAY_STEP_MILLISECONDS = 250;

/** The last millisecond of the chosen day, or null for now. */
export function chosenMoment() {
  const start = /^\d{4}-\d\d-\d\d$/.test(place.date ?? "") ? Date.parse(place.date) : NaN;
  return Number.isNaN(start) ? null : start + DAY - 1;
}

/** `cover(first, changes)` widens the track and marks it. A change is `[moment, "opened" or "closed"]`. */
export function dateControl(now) {
  const dayNumber = (moment) => Math.floor(moment / DAY);
  let [earliest, marked, player] = [Infinity, [], null];
  const pick = (number, run) => go({ date: number === dayNumber(now()) ? null : isoDay(number * DAY) }, run);
  const pause = () => {
    player = clearInterval(player);
    draw();
  };
  const start = () => {
    const [first, last] = [+slider.min, +slider.max];
    if (+slider.value === last) pick(first, "play");
    player = setInterval(() => {
      pick(Math.min(+slider.value + Math.ceil((last - first) / PLAY_STEPS), last), "play");
      if (+slider.value === last) pause();
    }, PLAY_STEP_MILLISECONDS);
    draw();
  };
  const play = Object.assign(iconButton("play", t("Play"), () => (player ? pause() : start())), { id: "play" });
  const box = h("input", { id: "date", type: "date", max: "9999-12-31", ariaLabel: t("As of the end of this day, in UTC") });
  const slider = h("input", { id: "slider", type: "range", ariaLabel: t("Day") });
  const marks = h("div.marks");
  const today = h("button", { id: "now", onclick: () => (go({ date: null }), pause()) }, t("Today"));
  box.title = box.ariaLabel;
  // A year that is half typed is not a choice yet.
  box.oninput = () => {
    if (box.value < "1000") return;
    pick(dayNumber(box.valueAsNumber), "box");
    pause();
  };
  box.onblur = draw;
  slider.oninput = () => (pick(+slider.value, "slider"), pause());

  function draw() {
    const [last, chosen] = [dayNumber(now()), dayNumber(chosenMoment() ?? now())];
    const first = Math.max(Math.min(dayNumber(earliest) - 1, last - 7, chosen), last - LONGEST_TRACK);
    Object.assign(slider, { min: first, max: last, value: chosen, ariaValueText: day(chosen * DAY), title: day(chosen * DAY) });
    if (box.value !== isoDay(chosen * DAY)) box.value = isoDay(chosen * DAY);
    fill(play, icon(player ? "pause" : "play")).ariaPressed = `${Boolean(player)}`;
    today.ariaPressed = `${chosenMoment() === null}`;
    const percent = (moment) => Math.round((100 * (dayNumber(moment) - first)) / (last - first));
    const spots = new Map(marked.map(([moment, change]) => [`${percent(moment)}${change}`, [percent(moment), change]]));
    fill(marks, [...spots.values()].map(([left, change]) => left >= 0 && left <= 100 && h(`i.${change}`, { style: `left: ${left}%` })));
  }

  addEventListener("place", draw);
  draw();
  return Object.assign(h("div.dates", { role: "group", ariaLabel: t("Date") }, box, play, h("div.track", marks, slider), today), {
    cover(first, changes = marked) {
      [earliest, marked] = [first === null ? Infinity : Math.min(earliest, first), changes];
      draw();
    },
  });
}
