// Adding and removing a board's cells. An outline is the server's reading of a board: its `marks`
// row by row, its `grid` and `phase`, and its `sides`. A slanted board with a name also has the marks
// of the `whole`. It keeps that name, and lists the cells that it lacks as holes.

import { $ } from "./dom.js";
import { kindAt, positions } from "./grids.js";
import { readInteger } from "./numbers.js";

export const MAX_SIDE = 64;

export const frameOf = ({ marks, grid, phase }) => ({ rows: marks.length, cols: marks[0].length, grid, phase });
export const hasCell = ({ marks }, [row, col]) => (marks[row]?.[col] ?? ".") !== ".";
export const cellsIn = (outline) => [...positions(frameOf(outline))].filter((cell) => hasCell(outline, cell));

/** The outline in which `wanted(row, col)` says where cells are. */
function repainted(outline, wanted, [rows, cols] = [outline.marks.length, outline.marks[0].length]) {
  const mark = (row, col) => {
    const kind = kindAt(outline, row, col);
    if (!kind || !wanted(row, col)) return ".";
    return hasCell(outline, [row, col]) ? outline.marks[row][col] : kind.mark ?? "X";
  };
  const marks = Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => mark(row, col)).join(""));
  return { ...outline, marks, sides: outline.grid === "square" ? [rows, cols] : outline.sides };
}

const isFull = ({ grid, marks }) => grid === "square" && /^X+$/.test(marks.join(""));
const notationOf = (outline) => (isFull(outline) ? outline.sides.join("x") : outline.marks.join("/"));

export class Painter {
  constructor(view) {
    this.view = view;
    $("fill").onclick = () => this.fill();
    $("clear").onclick = () => this.paint(() => false);
    this.fields = [$("rows"), $("cols")];
    for (const field of this.fields) field.oninput = () => this.resize(field);
  }

  /** While the server's reading is awaited, the last outline serves if it is of the same board. */
  show(reading) {
    const { board, holes, grid } = this.view.texts;
    if (reading || board !== this.board || holes !== this.holes || grid !== this.grid) this.outline = reading?.outline;
    // Typing 20 passes through 2, which must not cut the picture for good. So each size is made from the last one that was not typed.
    const key = JSON.stringify([board, holes, grid]);
    if (key !== this.key) this.isResized = this.fields.includes(this.view.source);
    if (!this.isResized) this.unsized = this.outline;
    Object.assign(this, { key, board, holes, grid, lastGrid: this.outline?.grid ?? this.lastGrid });
    const typed = /^([^x×/]*)×([^x×/]*)$/.exec(board) ?? /^(\d+)x(\d+)$/i.exec(board);
    const sides = typed?.slice(1) ?? this.outline?.sides ?? (reading && ["", ""]);
    sides?.forEach((side, axis) => this.view.fill(this.fields[axis], side));
    $("fill").disabled = $("clear").disabled = !this.outline;
  }

  become(outline, source) {
    const grid = outline.grid === "square" ? this.grid : outline.grid;
    const whole = outline.whole && { ...outline, marks: outline.whole };
    const keepsName = whole && cellsIn(outline).every((cell) => hasCell(whole, cell));
    const holes = keepsName ? cellsIn(whole).filter((cell) => !hasCell(outline, cell)).join(";") : "";
    Object.assign(this, { outline: keepsName ? outline : { ...outline, whole: null }, grid, holes });
    this.board = keepsName ? this.board : notationOf(outline);
    this.view.edit({ board: this.board, holes, grid }, source);
  }

  /** A slanted board that wraps can have no cell beyond its parallelogram. */
  paint(wanted, source = null) {
    const { whole, wrap } = this.outline;
    const isAllowed = (...cell) => !whole || !wrap.includes(true) || hasCell({ marks: whole }, cell);
    this.become(repainted(this.outline, (...cell) => isAllowed(...cell) && wanted(...cell)), source);
  }

  /** A slanted picture is filled between the ends of each row. */
  fill() {
    const { grid, whole, marks } = this.outline;
    if (whole) return this.paint((...cell) => hasCell({ marks: whole }, cell));
    const isInside = (row, col) => /[^.]/.test(marks[row].slice(0, col + 1)) && /[^.]/.test(marks[row].slice(col));
    this.paint(grid === "square" || !cellsIn(this.outline).length ? () => true : isInside);
  }

  resize(field) {
    const [old, typed] = [this.unsized, this.fields.map((own) => own.value.trim())];
    const [rows, cols] = typed.map((side) => Number(readInteger(side)));
    const fit = Math.min(rows, cols) >= 1 && Math.max(rows, cols) <= MAX_SIDE;
    const slanted = old && old.grid !== "square" ? { grid: old.grid } : {};
    if (!fit || !old) return this.view.edit({ board: typed.join(fit ? "x" : "×"), ...slanted }, field);
    if (slanted.grid && old.isBox) {
      const holes = cellsIn({ ...old, marks: old.whole }).filter(([row, col]) => !hasCell(old, [row, col]) && row < rows && col - row < 2 * cols);
      return this.view.edit({ board: `${rows}x${cols}`, holes: holes.join(";"), ...slanted }, field);
    }
    const width = slanted.grid ? old.marks[0].length + 2 * (cols - old.sides[1]) : cols;
    const resized = repainted({ ...old, whole: null }, (row, col) => old.marks[row]?.[col] !== ".", [rows, width]);
    this.become({ ...resized, sides: [rows, cols] }, field);
  }

  press(cell) {
    this.stroke = { adds: !hasCell(this.outline, cell) };
    this.drag([cell]);
  }

  drag(cells) {
    const { stroke, outline } = this;
    const changed = new Set(cells.filter((cell) => stroke && hasCell(outline, cell) !== stroke.adds).map(String));
    if (changed.size) this.paint((row, col) => hasCell(outline, [row, col]) !== changed.has(`${row},${col}`), stroke);
  }

  release() {
    this.stroke = null;
  }
}
