// The panel: a node's details, the search's matches, or else the recall and the facts.

const MOST_ROWS = 100;
const LINK_NAMES = {
  SUBJECT: ["Subject", "Facts"], OBJECT: ["Object", "Facts"], STATED_IN: ["Stated in", "States"],
  ENDED_IN: ["Ended by", "Ends"], MENTIONS: ["Mentions", "Mentioned in"], NEXT: ["Next turn", "Turn before"],
  PREVIOUS: ["Came after", "Followed by"], SUPERSEDES: ["Supersedes", "Superseded by"],
  DERIVED_FROM: ["Derived from", "Source of"], DEPENDS_ON: ["Depends on", "Needed by"],
};

function drawPanel() {
  const chosen = nodes.get(state.selected);
  const parts = chosen ? details(chosen) : state.search ? searchResults() : overview();
  byId("panel").replaceChildren(...parts.flat(2).filter(Boolean));
}

function period(node) {
  const start = Number.isFinite(node.start) ? day(node.start) : null;
  if (node.valid_to !== undefined) return start ? `${start} → ${day(node.valid_to)}` : `until ${day(node.valid_to)}`;
  return start && (node.kind === "fact" ? `since ${start}` : start);
}

function row(node, note, mark = dot(node.group)) {
  const onclick = () => {
    choose(node.id);
    bringIntoView(node.id);
  };
  const usual = [node.kind !== "fact" && spaced(node.type ?? node.kind), period(node)].filter(Boolean).join(" · ");
  const text = element("bdi", { className: "text" }, node.title);
  return element("button", { className: `row ${phase(node)}`, onclick }, mark, element("span", {}, text, element("small", {}, note ?? usual)));
}

function section(heading, some) {
  if (!some.length) return [];
  const rest = some.length > MOST_ROWS && note(`And ${some.length - MOST_ROWS} more. Search to narrow them.`);
  return [element("h2", {}, heading), ...some.slice(0, MOST_ROWS).map((node) => row(node)), rest];
}

function note(text) {
  return element("p", { className: "note" }, text);
}

function overview() {
  const latestFirst = (time) => (a, b) => time(b) - time(a) || 0;
  const inPhase = (wanted) => facts.filter((fact) => phase(fact) === wanted);
  return [
    scene.recall ? recallResults() : [],
    section(state.moment === scene.now ? "True now" : `True on ${day(state.moment)}`, inPhase("open").sort(latestFirst((fact) => fact.start))),
    section("No longer true", inPhase("closed").sort(latestFirst((fact) => fact.valid_to))),
    note(nodes.size > 1 ? "Click a node for its details. Scroll to zoom, and drag to move." : "Nothing is remembered here yet."),
  ];
}

function recallResults() {
  const { query, missing } = scene.recall;
  const rows = [...hits.values()].map((hit) => {
    const through = hit.path.slice(1, -1).map((id) => nodes.get(id)).findLast((node) => node.kind === "entity");
    const how = through ? `through ${shortened(through.title, 30)}` : hit.path.length > 1 ? `linked to “${shortened(nodes.get(hit.path.at(-2)).title, 24)}”` : hit.foundBy.replace("+", " + ");
    const about = [spaced(nodes.get(hit.id).kind), how, hit.outdated && "outdated"].filter(Boolean).join(" · ");
    return row(nodes.get(hit.id), about, element("span", { className: "rank" }, `${hit.rank}`));
  });
  return [
    element("h2", {}, "Recall"),
    query && element("p", { className: "lead" }, query),
    ...rows,
    missing > 0 && note(`Not drawn: ${counted(missing, "hit")}, past the limit or not in this memory.`),
    !rows.length && !missing && note("Nothing was recalled. Nothing that is known is relevant to this."),
  ];
}

function searchResults() {
  const found = matches();
  const isPartial = Object.keys(scene.leftOut).length > 0;
  return [
    found.length ? section(`${found.length} found`, found) : [element("h2", {}, "Nothing found")],
    isPartial && note("Only what is drawn is searched. Give the view a query to search the whole memory."),
  ];
}

function details(node) {
  const pairs = (entries) => element("dl", {}, entries.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, `${value}`)]));
  const status = { open: "holds", closed: node.drawn.closed_as, future: "not yet" }[phase(node)];
  const isInterval = node.kind === "fact" || node.valid_to !== undefined;
  const entries = [
    isInterval && [`on ${day(state.moment)}`, status],
    isInterval && ["from", Number.isFinite(node.start) ? when(node.start) : "unknown"],
    node.valid_to !== undefined && ["until", when(node.valid_to)],
    node.at !== undefined && [node.kind === "fact" ? "first said" : "at", when(node.at)],
    node.said && !node.links.some(({ link }) => link.type === "STATED_IN") && ["said as", node.said],
    node.conflict && ["conflict", "another value holds at the same time"],
    node.kind === "message" && node.name && ["speaker", node.name],
    ...[...node.drawn.details, "session", "project", "space"].filter((name) => name in node).map((name) => [spaced(name), [node[name]].flat().join(", ")]),
    node.expired_sources > 0 && ["expired", counted(node.expired_sources, "source")],
    ["id", node.id],
  ];
  const linked = new Map();
  for (const { link, other, outgoing } of node.links) {
    const heading = LINK_NAMES[link.type]?.[outgoing ? 0 : 1] ?? (outgoing ? spaced(link.type) : "Belongs to");
    linked.set(heading, [...(linked.get(heading) ?? []), other]);
  }
  const hit = hits.get(node.id);
  return [
    element("h2", {}, dot(node.group), spaced(node.kind), element("button", { onclick: () => choose(null) }, "Close")),
    element("p", { className: "lead", dir: "auto" }, node.title),
    pairs(entries.filter(Boolean)),
    hit ? [
      element("h2", {}, `Hit ${hit.rank}, with a score of ${hit.score.toFixed(2)}`),
      pairs(Object.entries(hit.explanation).map(([part, amount]) => [spaced(part), amount.toFixed(2)])),
      ...section(`Path, from ${hit.foundBy}`, hit.path.length > 1 ? hit.path.map((id) => nodes.get(id)) : []),
    ] : [],
    ...[...linked].map(([heading, others]) => section(heading, others)),
  ];
}
