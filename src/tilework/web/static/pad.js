// A pad on which a tile is drawn, on any grid. It says whether that tile can cover the plane.

import { Answer } from "./answers.js";
import { element, rebuild, sentence } from "./dom.js";
import { corners, extent, kindAt, positions } from "./grids.js";
import { verdictOn } from "./plane.js";
import { addressOf, redraw } from "./state.js";

const SIZES = { square: [5, 5, 30], triangle: [4, 9, 42], hex: [5, 10, 32] }; // rows, columns, and pixels a cell
const PAUSE_MILLISECONDS = 250;

export class Pad {
  constructor(add) {
    Object.assign(this, { chosen: new Set(), cells: element("div", { className: "pad" }), planes: new Answer("plane", "Trying the plane") });
    this.verdict = element("p", { className: "hint slot", role: "status" });
    const onclick = () => {
      add(this.notation);
      this.chosen.clear();
      redraw();
    };
    this.done = element("button", { onclick }, "Add my drawing");
    this.node = element("div", { className: "tiles" }, element("div", { className: "row" }, this.cells, this.done), this.verdict);
  }

  show(grid) {
    const [rows, cols, pixels] = SIZES[grid];
    if (grid !== this.frame?.grid) this.chosen.clear();
    this.frame = { rows, cols, grid, phase: 0 };
    const every = [...positions(this.frame)];
    [this.cells.style.height, this.cells.style.width] = extent(this.frame).map((side) => `${side * pixels}px`);
    rebuild(this.cells, [grid], () => every.map((cell) => this.button(cell, pixels)));
    every.forEach((cell, at) => (this.cells.children[at].ariaPressed = String(this.chosen.has(`${cell}`))));
    this.done.disabled = !this.chosen.size;
    const plane = this.planes.to(this.chosen.size ? { tiles: this.notation, grid } : null, PAUSE_MILLISECONDS);
    rebuild(this.verdict, [plane], () => (plane ? this.answer(plane) : []));
  }

  answer(plane) {
    if (plane.error) return [sentence(plane.error)];
    const { grid } = this.frame;
    const href = addressOf("board", { tiles: this.notation, ...(grid !== "square" && { grid }), show: "plane" });
    return [verdictOn(plane, "It"), " ", element("a", { href }, "See it on the plane")];
  }

  /** It is cut to the cell's own shape, a little smaller. */
  button(cell, pixels) {
    const points = corners(this.frame, ...cell);
    const [[top, bottom], [left, right]] = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => point[axis]))));
    const onclick = () => {
      this.chosen.delete(`${cell}`) || this.chosen.add(`${cell}`);
      redraw();
    };
    const made = element("button", { ariaLabel: `Cell ${cell}`, onclick });
    const share = (x, low, high) => `${5 + (90 * (x - low)) / (high - low)}%`;
    const clipPath = `polygon(${points.map(([y, x]) => `${share(x, left, right)} ${share(y, top, bottom)}`)})`;
    const box = Object.entries({ top, left, height: bottom - top, width: right - left }).map(([name, x]) => [name, `${x * pixels}px`]);
    Object.assign(made.style, { clipPath, ...Object.fromEntries(box) });
    return made;
  }

  get notation() {
    const used = [...this.chosen].map((cell) => cell.split(",").map(Number));
    const [rows, cols] = [0, 1].map((axis) => {
      const low = Math.min(...used.map((cell) => cell[axis]));
      return Array.from({ length: Math.max(...used.map((cell) => cell[axis])) - low + 1 }, (_, n) => low + n);
    });
    const mark = (row, col) => (this.chosen.has(`${row},${col}`) ? kindAt(this.frame, row, col).mark ?? "X" : ".");
    return used.length > 1 ? rows.map((row) => cols.map((col) => mark(row, col)).join("")).join("/") : "monomino";
  }
}
