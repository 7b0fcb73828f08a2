// Making elements. Strings become text nodes, so stored text is never read as HTML.

const ICONS = {
  play: "M8 5.5v13l10.5-6.5z", pause: "M8 5v14M16 5v14", theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zv18M12 8h4M12 12h6M12 16h4",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4.5 4.5", close: "M6 6l12 12M18 6L6 18",
  memory: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20c1-3.3 3.7-5 7.5-5s6.5 1.7 7.5 5",
  conversations: "M6 5h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-7l-4 3.5V17H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z",
  decisions: "M12 21v-8L6 6M12 13l6-7M5.5 10V5.5H10M18.5 10V5.5H14",
  preview: "M2.5 12C4.5 8 8 5.5 12 5.5S19.5 8 21.5 12c-2 4-5.5 6.5-9.5 6.5S4.5 16 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  graph: "M6 4a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM18.5 7a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM10 15.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM8.5 7l7.5 2M7 9l2.2 6.5M16.7 11.3l-5 5",
  data: "M4 14v4a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-4M12 4v11M7.5 10.5L12 15l4.5-4.5",
  users: "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 19.5c.8-3 3-4.5 6.5-4.5s5.7 1.5 6.5 4.5M16 5.3a3.5 3.5 0 0 1 0 6.4M18.5 15.5c1.5.7 2.5 2 3 4",
  keys: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.3L20 3.5M16.5 7l3 3",
  queue: "M4 6h16M4 12h16M4 18h9", prompts: "M5 7l5 5-5 5M13 17h6",
  pin: "M9 4h6l-.7 6 3.2 4h-11l3.2-4zM12 14v7", edit: "M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5",
  never: "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM6 6l12 12", end: "M5 12h10M19 6v12M11 8l4 4-4 4",
  forget: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13", more: "M7 10l5 5 5-5", back: "M14 6l-6 6 6 6",
  leave: "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h10M16 8l4 4-4 4",
};

/** `h("p.note", {title}, "text")`. The properties are optional, and children that are falsy are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(made, children.shift());
  return fill(made, children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  return fill(svg, path);
}

export function iconButton(name, label, onclick) {
  return h("button.icon", { type: "button", title: label, ariaLabel: label, onclick }, icon(name));
}

export function byId(id) {
  return document.getElementById(id);
}

export function shortened(text, most) {
  const letters = [...text.slice(0, 4 * most).replace(/\s+/g, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("").trimEnd()}…` : letters.join("");
}
