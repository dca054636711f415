// Adding and removing a board's cells. An outline is the server's reading of a board: its `marks`
// row by row, its `grid` and `phase`, and its `sides`.

import { $ } from "./dom.js";
import { kindAt, positions } from "./grids.js";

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
    $("fill").onclick = () => this.paint(() => true);
    $("clear").onclick = () => this.paint(() => false);
    for (const field of [$("rows"), $("cols")]) {
      // Typing 20 passes through 2, which must not cut the picture for good.
      field.onfocus = () => (this.unsized = this.outline);
      field.oninput = () => this.resize(field);
    }
  }

  /** While the server's reading is awaited, the last outline serves if it is of the same board. */
  show(reading) {
    const { board, grid } = this.view.texts;
    if (reading || board !== this.board || grid !== this.grid) this.outline = reading?.outline;
    Object.assign(this, { board, grid });
    const typed = /^([^x×/]*)×([^x×/]*)$/.exec(board) ?? /^(\d+)x(\d+)$/i.exec(board);
    const sides = typed?.slice(1) ?? this.outline?.sides ?? (reading && ["", ""]);
    sides?.forEach((side, axis) => this.view.fill($(axis ? "cols" : "rows"), side));
    $("fill").disabled = $("clear").disabled = !this.outline;
  }

  become(outline, source) {
    const grid = outline.grid === "square" ? this.grid : outline.grid;
    Object.assign(this, { outline, grid, board: notationOf(outline) });
    this.view.edit({ board: this.board, grid }, source);
  }

  paint(wanted, source = null) {
    this.become(repainted(this.outline, wanted), source);
  }

  resize(field) {
    const [old, typed] = [this.unsized, [$("rows").value.trim(), $("cols").value.trim()]];
    const fit = typed.every((side) => /^\d+$/.test(side) && side >= 1 && side <= MAX_SIDE);
    if (!fit || old?.grid !== "square") {
      const grid = old && old.grid !== "square" ? { grid: old.grid } : {};
      return this.view.edit({ board: typed.join(fit ? "x" : "×"), ...grid }, field);
    }
    this.become(repainted(old, (row, col) => old.marks[row]?.[col] !== ".", typed.map(Number)), field);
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
