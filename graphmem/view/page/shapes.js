// Drawing one node on the canvas.

import { shortened } from "./dom.js";
import { network } from "./graph.js";
import { shelved } from "./layout.js";
import { hits, scene, state } from "./memory.js";
import { t, term } from "./words.js";

export const FONT = getComputedStyle(document.body).fontFamily;
export const LEGIBLE_SCALE = 0.4;
const CAPTIONED_SCALE = 1.5;
const LANDMARK_LINKS = 5;
export const colours = {};
const ruler = document.createElement("canvas").getContext("2d");

export function readColours() {
  const style = getComputedStyle(document.documentElement);
  for (const name of ["canvas", "surface", "ink", "quiet", "faint", "lit", "closed", "other", "user", ...Object.values(scene.kinds).map((kind) => kind.group)]) {
    colours[name] = style.getPropertyValue(`--${name}`).trim();
  }
}

export function glow(strength) {
  return colours.lit + Math.round(255 * strength).toString(16).padStart(2, "0");
}

function wrapped(text, width) {
  const whole = shortened(text, 2 * width - 4);
  const cut = whole.lastIndexOf(" ", width);
  return whole.length <= width || cut < 1 ? [shortened(whole, width)] : [whole.slice(0, cut), whole.slice(cut + 1)];
}

function pillText(fact) {
  const predicate = fact.negated ? t("not: {what}", { what: term(fact.predicate) }) : term(fact.predicate);
  const hasObject = fact.links.some(({ link }) => link.type === "OBJECT");
  return shortened(hasObject ? predicate : `${predicate}: ${fact.object}`, 30);
}

export function radiusOf(node) {
  if (node.kind === "entity") return Math.min(8 + 1.8 * Math.sqrt(node.links.length), 18);
  return node.drawn.radius;
}

function captionOf(node) {
  return node.kind === "fact" ? [] : wrapped(node[node.drawn.caption] ?? node.title, 24);
}

/** The room that a node takes with its usual caption, and a margin. */
export function extentOf(node) {
  const lines = node.kind === "message" && !node.look?.captioned ? [] : captionOf(node);
  ruler.font = node.kind === "entity" ? `600 13px ${FONT}` : `600 11px ${FONT}`;
  const widths = (node.kind === "fact" ? [pillText(node)] : lines).map((line) => ruler.measureText(line).width / 2 + 5);
  const above = radiusOf(node) + (node.look?.lit ? 12 : 6);
  return { halfWidth: Math.max(radiusOf(node), ...widths) + 8, above, below: above + 16 * lines.length };
}

/** What vis-network calls to draw the node. `look` is set by `restyle`. */
export function renderer(node) {
  const pill = node.kind === "fact" ? pillText(node) : null;
  const lines = captionOf(node);
  const radius = radiusOf(node);
  return ({ ctx, x, y }) => {
    ctx.font = `500 11px ${FONT}`;
    node.halfWidth ??= pill ? ctx.measureText(pill).width / 2 + 9 : radius;
    const { halfWidth } = node;
    const drawing = (draw) => () => {
      ctx.save();
      ctx.translate(x, y);
      Object.assign(ctx, { globalAlpha: node.look.opacity, textAlign: "center", textBaseline: "middle" });
      draw();
      ctx.restore();
    };
    return {
      nodeDimensions: { width: 2 * Math.max(halfWidth, 8), height: 2 * Math.max(radius, 8) },
      drawNode: drawing(() => drawBody(ctx, node, pill, halfWidth, radius)),
      drawExternalLabel: drawing(() => {
        ctx.save();
        if (!pill) drawCaption(ctx, node, lines, radius);
        ctx.restore();
        if (node.look.lit && hits.has(node.id)) drawRank(ctx, hits.get(node.id).rank, node.look.lit, -halfWidth - 3, -radius - 3);
      }),
    };
  };
}

function outline(ctx, node, halfWidth, radius) {
  ctx.beginPath();
  const corner = ["decision", "task", "other"].includes(node.group) ? radius / 2.5 : radius;
  ctx.roundRect(-halfWidth, -radius, 2 * halfWidth, 2 * radius, corner);
}

function drawBody(ctx, node, pill, halfWidth, radius) {
  const { lit, selected, opacity } = node.look;
  const closed = node.look.phase === "closed";
  const colour = closed ? colours.quiet : node.conflict || node.success === false ? colours.closed : colours[node.group];
  if (lit || selected || node.group === "user") {
    outline(ctx, node, halfWidth + 6, radius + 6);
    ctx.fillStyle = lit ? glow(0.3 * lit) : `${colour}38`;
    ctx.fill();
  }
  const hollow = pill || closed || node.kind === "alternative";
  outline(ctx, node, halfWidth, radius);
  ctx.globalAlpha = node.look.phase === "future" ? opacity : Math.min(1, 2 * opacity);
  ctx.fillStyle = colours.surface;
  ctx.fill();
  ctx.globalAlpha = opacity;
  ctx.fillStyle = hollow ? `${colour}18` : lit > 0.5 && node.kind === "message" ? colours.lit : colour;
  ctx.fill();
  if (hollow || lit) {
    ctx.setLineDash(closed ? [3, 3] : []);
    Object.assign(ctx, { strokeStyle: lit ? glow(lit) : colour, lineWidth: lit ? 2 : 1.2 }).stroke();
  }
  if (node.group === "user") {
    Object.assign(ctx, { font: `600 20px ${FONT}`, fillStyle: "#fff" }).fillText([...node.title][0].toUpperCase(), 0, 1);
  } else if (pill && network.getScale() > LEGIBLE_SCALE) {
    Object.assign(ctx, { font: `500 11px ${FONT}`, fillStyle: colour }).fillText(pill, 0, 0.5);
    if (closed) ctx.fillRect(7 - halfWidth, 0, 2 * halfWidth - 14, 1);
  }
}

function drawCaption(ctx, node, lines, radius) {
  const isName = node.group === "user" || node.kind === "entity";
  const scale = network.getScale();
  const isLandmark = isName && node.links.length >= LANDMARK_LINKS;
  const wanted = shelved.has(node.id)
    ? node.look.selected
    : node.look.captioned || isLandmark || scale > (node.kind === "message" ? CAPTIONED_SCALE : LEGIBLE_SCALE);
  if (node.look.phase === "future" || !(wanted || state.hovered === node.id)) return;
  // From afar the few captions that remain keep their size on the screen.
  const size = scale > LEGIBLE_SCALE && state.hovered !== node.id ? 1 : Math.max(0.85 / scale, 1);
  ctx.scale(size, size);
  const stressed = isName || node.kind === "decision";
  ctx.font = `${stressed ? 600 : 400} ${isName ? 13 : 11}px ${FONT}`;
  ctx.fillStyle = (stressed || node.look.lit > 0.5) && node.look.phase === "open" ? colours.ink : colours.quiet;
  Object.assign(ctx, { strokeStyle: colours.canvas, lineWidth: 4, lineJoin: "round" });
  lines.forEach((line, row) => {
    const y = radius / size + (node.group === "user" || node.look.lit ? 16 : 12) + 14 * row;
    ctx.strokeText(line, 0, y);
    ctx.fillText(line, 0, y);
  });
}

function drawRank(ctx, rank, strength, x, y) {
  const size = Math.max(0.9 / network.getScale(), 1);
  ctx.translate(x, y);
  ctx.scale(size, size);
  ctx.beginPath();
  ctx.arc(0, 0, 8, 0, 2 * Math.PI);
  Object.assign(ctx, { fillStyle: "#dfe1ea", strokeStyle: colours.canvas, lineWidth: 3 }).stroke();
  ctx.fill();
  Object.assign(ctx, { fillStyle: glow(strength) }).fill();
  Object.assign(ctx, { font: `700 10px ${FONT}`, fillStyle: "#231500" }).fillText(rank, 0, 0.5);
}
