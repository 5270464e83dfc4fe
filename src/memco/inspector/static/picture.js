// Cards in columns, which the browser sets out, and arrows that are drawn between wherever they land.
import { counted, figure, make, stored } from "./parts.js";

const FAN = 6; // more cards than this around the first are shared between its two sides
const ROOMY = 1200; // characters of lines in all, past which cards are folded so that the whole can be seen
const TANGLE = 3; // arrows for each card, past which the lesser ones wait until a card is pointed at
const HEAD = 7; // pixels: the length of an arrow's head
const BULGE = 44; // pixels that an arrow swings out, between cards of one column
const LABEL_AT = 0.62; // of the way along, so that the labels of two opposite arrows lie apart

function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

function cardOf({ title, lines, more }, isFolded) {
  const line = ({ text, support, chances }) => element("span", "line", stored(text), " ",
    element("small", "", chances ? `${figure(support)}/${figure(chances)}` : figure(support)));
  const listed = element("div", "lines", ...lines.map(line), more && element("small", "", `and ${more} more`));
  const folded = () => element("details", "", element("summary", "", counted(lines.length + more, "line")), listed);
  return make("div", { className: "card", tabIndex: 0 }, element("h4", "", stored(title)),
    lines.length && (isFolded ? folded() : listed));
}

function sides(columns) {
  const [roots, around] = columns;
  if (columns.length !== 2 || roots.length > 1 || around.length <= FAN || innerWidth < 900) return columns;
  const half = Math.ceil(around.length / 2);
  return [around.slice(0, half), roots, around.slice(half)];
}

export function picture({ columns, arrows }) {
  const isFolded = columns.flat().flatMap((card) => card.lines).map((line) => line.text).join("").length > ROOMY;
  const cards = new Map(columns.flat().map((card) => [card.id, cardOf(card, isFolded)]));
  const isTangled = arrows.length > TANGLE * cards.size;
  const depth = new Map(columns.flatMap((column, at) => column.map((card) => [card.id, at])));
  const [lines, labels] = [shape("svg", { "aria-hidden": true }), shape("svg", { "aria-hidden": true })];
  const board = element("div", `board ${arrows.some((arrow) => arrow.label) ? "labelled" : ""}`, lines,
    ...sides(columns).map((column) => element("div", "column", ...column.map((card) => cards.get(card.id)))), labels);
  const most = Math.max(...arrows.map((arrow) => arrow.support));
  let picked = null;

  function draw() {
    const isPicked = (arrow) => picked === arrow.source || picked === arrow.target;
    const drawn = arrows.filter((arrow) => arrow.main || !isTangled || isPicked(arrow)).map((arrow) => {
      const isOnward = depth.get(arrow.target) === depth.get(arrow.source) + 1;
      const style = isPicked(arrow) ? "picked" : picked !== null ? "faded" : isOnward ? "onward" : "back";
      const hasLabel = arrow.label && (picked === null ? isOnward : picked === arrow.source);
      const points = course(cards.get(arrow.source), cards.get(arrow.target), isOnward);
      return [arrowOf(points, style, 1 + 2 * arrow.support / most), hasLabel && labelOf(points, arrow.label)];
    });
    fill(lines, drawn.map(([line]) => line));
    fill(labels, drawn.map(([, label]) => label).filter(Boolean));
  }

  for (const [id, card] of cards) {
    card.onpointerenter = card.onfocus = () => { picked = id; draw(); };
    card.onpointerleave = card.onblur = () => { picked = null; draw(); };
  }
  const observer = new ResizeObserver(draw);
  for (const each of [board, ...cards.values()]) observer.observe(each);
  return board;
}

// The four points of a curve from the side of one card to the side of another.
function course(from, to, isOnward) {
  const side = (card, way) => card.offsetLeft + (way > 0 ? card.offsetWidth : 0);
  const middle = (card) => card.offsetTop + card.offsetHeight / 2 + (isOnward ? 0 : HEAD + 2);
  const [y0, y1] = [middle(from), middle(to) - (from === to ? 3 * HEAD : 0)];
  if (from.parentElement === to.parentElement) {
    const [x0, x1] = [side(from, 1), side(to, 1) + HEAD];
    return [[x0, y0], [x0 + BULGE, y0], [x1 + BULGE, y1], [x1, y1]];
  }
  const way = Math.sign(to.offsetLeft - from.offsetLeft);
  const [x0, x1] = [side(from, way), side(to, -way) - way * HEAD];
  return [[x0, y0], [(x0 + x1) / 2, y0], [(x0 + x1) / 2, y1], [x1, y1]];
}

function arrowOf([start, first, second, end], style, width) {
  const way = Math.sign(end[0] - second[0]);
  return shape("g", { class: style },
    shape("path", { d: `M${start} C${first} ${second} ${end}`, fill: "none", "stroke-width": width }),
    shape("path", { d: `M${end} v-4.5 l${way * HEAD},4.5 l${-way * HEAD},4.5 z`, stroke: "none" }));
}

function labelOf(points, text) {
  const [t, u] = [LABEL_AT, 1 - LABEL_AT];
  const weights = [u ** 3, 3 * u * u * t, 3 * u * t * t, t ** 3];
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, point, at) => sum + weights[at] * point[axis], 0));
  return shape("text", { x, y }, text);
}
