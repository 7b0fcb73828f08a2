// Wiring the controls.

function refresh() {
  restyle();
  drawPanel();
  drawTime();
}

function choose(id) {
  state.selected = id;
  refresh();
  byId("panel").scrollTop = 0;
}

function search(text) {
  state.search = text.trim();
  choose(null);
}

function jumpTo(moment) {
  pause();
  if (!Number.isNaN(moment)) goTo(moment);
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  readColours();
  if (network) restyle();
}

function drawLegend() {
  for (const group of ["entity", "fact", "message", "decision", "task", "other"]) {
    if (![...nodes.values()].some((node) => node.group === group)) continue;
    const button = element("button", { ariaPressed: "true", title: "Hide or show" }, dot(group), plural(group));
    button.onclick = () => {
      toggleGroup(group);
      button.ariaPressed = `${!state.hidden.has(group)}`;
    };
    byId("legend").append(button);
  }
}

function sayWhatIsLeftOut() {
  const counts = Object.entries(scene.leftOut).sort(([, a], [, b]) => b - a).map(([kind, number]) => counted(number, kind));
  byId("left-out").hidden = !counts.length;
  byId("left-out").textContent = `A neighbourhood of ${counted(nodes.size - 1, "node")}. Left out: ${counts.join(", ")}.`;
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
setTheme(prefersDark.matches);
drawLegend();
sayWhatIsLeftOut();
drawTrack();
drawGraph();
refresh();

byId("search").oninput = (event) => search(event.target.value);
byId("search").onkeydown = (event) => {
  if (event.key === "Enter" && !event.isComposing && state.search) byId("panel").querySelector(".row")?.click();
};
byId("slider").oninput = (event) => jumpTo(stops[event.target.value]);
byId("date").oninput = (event) => jumpTo(event.target.valueAsNumber);
byId("now").onclick = () => jumpTo(scene.now);
byId("play").onclick = () => (player ? pause() : play());
byId("fit").onclick = () => frame([...nodes.keys()]);
byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
prefersDark.onchange = (event) => setTheme(event.matches);
document.onkeydown = (event) => {
  if (event.key !== "Escape") return;
  byId("search").value = "";
  search("");
};
