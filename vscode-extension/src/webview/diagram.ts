/** Draws a part of the symbol graph. The lines are decoration: each node's description says the same in words. */

import { fullPlace, shortName } from "../chat/place";
import { RELATIONS } from "../chat/relations";
import type { Diagram, Edge } from "../protocol";
import { opener } from "./citations";
import { element, svg } from "./dom";
import { labelOf, layOut, type Row, type Wire } from "./layout";

const ROW = 32;
const NODE = 24;
const INDENT = 22;
/** The most that the tree may take from the width of the nodes. */
const MAX_INDENT = 88;
const LANE = 8;
const CORNER = 4;

/** `subject` is the node that was asked about. */
export function drawDiagram(diagram: Diagram, subject?: number): HTMLElement {
  const { rows, wires } = layOut(diagram);
  const step = Math.min(INDENT, MAX_INDENT / Math.max(...rows.map(({ depth }) => depth)));
  const left = (row: number) => (rows[row]?.depth ?? 0) * step;
  const items = rows.map((row, index) => {
    const drawn = nodeButton(row, labelOf(index, rows), leadsTo(index, wires, rows));
    drawn.classList.toggle("subject", row.node.id === subject);
    const item = element("li", {}, drawn);
    Object.assign(item.style, {
      height: `${ROW}px`,
      padding: `${(ROW - NODE) / 2}px 0`,
      marginLeft: `${left(index)}px`,
    });
    return item;
  });
  const branches = wires.filter(({ lane }) => lane === undefined).map((wire) => branch(wire, left));
  const sides = wires.filter(({ lane }) => lane !== undefined).map((wire) => side(wire, wires));
  const width = Math.max(0, ...wires.map(({ lane }) => (lane === undefined ? 0 : laneX(lane) + 1)));
  const canvas = (kind: string, size: number, lines: Node[]) =>
    svg("svg", { class: kind, width: size, height: rows.length * ROW, "aria-hidden": "true" }, ...lines);
  const graph = element(
    "div",
    { class: "graph" },
    canvas("branches", MAX_INDENT, branches),
    element("ul", {}, ...items),
    canvas("lanes", width, sides),
  );
  return element("figure", { class: "diagram", "aria-label": "Connections" }, graph, legend(wires));
}

function nodeButton({ node }: Row, label: string, leads: string[]): HTMLElement {
  const name = element("bdi", { class: "symbol" }, label);
  // An overview's node is named by its path, which says where it is.
  const place = node.path.includes(node.name) && /[./]/.test(node.name) ? "" : shortName(node);
  const drawn = opener("node", node, name, element("bdi", { class: "folder" }, place));
  drawn.title = [`${node.name}, ${fullPlace(node)}`, ...leads].join("\n");
  return drawn;
}

function leadsTo(row: number, wires: Wire[], rows: Row[]): string[] {
  return wires
    .filter(({ from }) => from === row)
    .map(({ kind, to }) => `${RELATIONS[kind]} ${rows[to]?.node.name ?? ""}`);
}

function branch({ from, to, kind }: Wire, left: (row: number) => number): SVGElement {
  const [x, y] = [Math.round(left(from) + Math.min(8, (left(from + 1) - left(from)) / 3)) + 0.5, middle(to)];
  return arrow(
    kind,
    `M${x} ${middle(from) + NODE / 2} V${y - CORNER} q0 ${CORNER} ${CORNER} ${CORNER}`,
    left(to),
    y,
    1,
  );
}

/** Where a node has lanes both in and out, they meet it at different heights. */
function side({ from, to, kind, lane = 0 }: Wire, wires: Wire[]): SVGElement {
  const shift = (row: number, end: "from" | "to") =>
    wires.some((wire) => wire.lane !== undefined && wire[end] === row) ? 5 : 0;
  const [x, start, end] = [laneX(lane), middle(from) + shift(from, "to"), middle(to) - shift(to, "from")];
  const turn = end > start ? CORNER : -CORNER;
  const path = `M0 ${start} H${x - CORNER} q${CORNER} 0 ${CORNER} ${turn} V${end - turn} q0 ${turn} ${-CORNER} ${turn}`;
  return arrow(kind, path, 0, end, -1);
}

/** `path` goes on level to a head whose tip is at x, y. */
function arrow(kind: Edge["kind"], path: string, x: number, y: number, direction: 1 | -1): SVGElement {
  const head = svg("path", { class: "head", d: `M${x - direction} ${y} l${-5 * direction} -3 v6 z` });
  return svg("g", { class: kind }, svg("path", { class: "line", d: `${path} H${x - 6 * direction}` }), head);
}

function legend(wires: Wire[]): HTMLElement {
  const entries = [...new Set(wires.map(({ kind }) => kind))].map((kind) => {
    const sample = svg(
      "svg",
      { width: 22, height: 9, "aria-hidden": "true" },
      arrow(kind, "M0 4.5", 22, 4.5, 1),
    );
    return element("span", {}, sample, RELATIONS[kind]);
  });
  return element(
    "figcaption",
    {},
    ...(entries.length ? entries : ["The index has no connections for this."]),
  );
}

function middle(row: number): number {
  return (row + 0.5) * ROW + 0.5;
}

function laneX(lane: number): number {
  return 14.5 + lane * LANE;
}
