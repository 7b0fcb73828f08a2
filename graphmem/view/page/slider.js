// The time slider. It steps from one change to the next, so a quiet decade takes no more room than a day.

const MOST_AXIS_LABELS = 6;
const PLAY_MILLISECONDS = 12000;
const changing = [...nodes.values()].filter((node) => node.kind === "fact" || node.kind === "decision" || "valid_to" in node);
const stops = findStops();
let player = null;

function findStops() {
  const starts = [...nodes.values()].map((node) => node.start).filter(Number.isFinite).sort((a, b) => a - b);
  const lastOfEachDay = new Map(starts.map((start) => [day(start), start])).values();
  const changes = changing.flatMap((node) => [node.start, node.valid_to]).filter(Number.isFinite);
  const all = [...new Set([...changes, ...lastOfEachDay, scene.now, scene.moment])].sort((a, b) => a - b);
  // What has no known start can only be seen to hold before the first change.
  return facts.some((fact) => fact.start === -Infinity) ? [all[0] - 86400000, ...all] : all;
}

function changesAt(moment) {
  return {
    opened: changing.filter((node) => node.start === moment),
    closed: changing.filter((node) => node.valid_to === moment),
  };
}

function stopIndex() {
  return Math.max(stops.findLastIndex((stop) => stop <= state.moment), 0);
}

function drawTrack() {
  const last = stops.length - 1;
  const at = (index) => ({ style: `left: ${last ? (100 * index) / last : 0}%` });
  byId("slider").max = last;
  byId("marks").append(...stops.map((stop, index) => {
    const kinds = Object.entries(changesAt(stop)).filter(([, some]) => some.length);
    return element("div", at(index), kinds.map(([className]) => element("i", { className })));
  }));
  const every = Math.max(Math.ceil(last / MOST_AXIS_LABELS), 1);
  const isBrief = stops[last] - stops[0] < 2 * 86400000;
  byId("axis").append(...stops.flatMap((stop, index) => {
    const fits = index === last || (index % every === 0 && last - index > every / 2);
    return fits ? element("span", at(index), stop === scene.now ? "now" : isBrief ? when(stop) : day(stop)) : [];
  }));
}

function drawTime() {
  const { opened, closed } = changesAt(state.moment);
  const change = (className, sign) => (node) => element("bdi", { className }, `${sign} ${shortened(node.title, 70)}`);
  const holding = facts.filter((fact) => phase(fact) === "open").length;
  byId("slider").value = stopIndex();
  byId("slider").ariaValueText = when(state.moment);
  if (document.activeElement !== byId("date")) byId("date").value = day(state.moment);
  byId("changes").replaceChildren(
    element("span", {}, `${holding} of ${counted(facts.length, "fact")} true`),
    ...closed.map(change("closed", "−")),
    ...opened.map(change("opened", "+")),
  );
}

function goTo(moment) {
  state.moment = moment;
  refresh();
}

function pause() {
  clearInterval(player);
  player = null;
  byId("play").ariaPressed = "false";
}

function play() {
  if (stopIndex() === stops.length - 1) goTo(stops[0]);
  byId("play").ariaPressed = "true";
  player = setInterval(() => {
    goTo(stops.find((stop) => stop > state.moment) ?? state.moment);
    if (stopIndex() === stops.length - 1) pause();
  }, Math.min(Math.max(PLAY_MILLISECONDS / stops.length, 150), 1000));
}
