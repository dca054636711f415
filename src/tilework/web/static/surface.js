// A canvas that draws labelled pieces on a grid, and says which cell a pointer is on.

import { INK, inkOn, rgb } from "./dom.js";
import { cellAt, corners, extent, kindAt, middle, positions, shiftOf } from "./grids.js";

export const squares = (rows, cols) => ({ rows, cols, grid: "square", phase: 0 });

export class Surface {
  constructor(canvas, redraw) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d"), frame: squares(0, 0), cell: 1, top: 0, left: 0, ratio: 1 });
    new ResizeObserver(() => canvas.clientWidth && redraw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  theme(name) {
    return getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
  }

  /** Clear the canvas, and centre a frame on it. */
  begin(frame = squares(0, 0)) {
    const { canvas } = this;
    const [height, width] = extent(frame);
    this.ratio = devicePixelRatio;
    canvas.width = canvas.clientWidth * this.ratio;
    canvas.height = canvas.clientHeight * this.ratio;
    const fit = Math.min((canvas.width - 6) / (width || 1), (canvas.height - 6) / (height || 1));
    const cell = fit >= 12 ? Math.floor(fit) : Math.max(fit, 0.1);
    const top = Math.floor((canvas.height - height * cell) / 2);
    Object.assign(this, { frame, cell, top, left: Math.floor((canvas.width - width * cell) / 2) });
  }

  x(right) { return this.left + Math.round(right * this.cell); }
  y(down) { return this.top + Math.round(down * this.cell); }

  /** A pointer's place in cells, with fractions. */
  place({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    return [((clientY - box.top) * this.ratio - this.top) / this.cell, ((clientX - box.left) * this.ratio - this.left) / this.cell];
  }

  cellAt(event) {
    return cellAt(this.frame, this.place(event));
  }

  /** How large a mark fits in a cell. */
  get room() { return this.cell * (this.frame.grid === "triangle" ? 0.6 : 1); }

  trace(row, col) {
    this.pen.beginPath();
    for (const [down, right] of corners(this.frame, row, col)) this.pen.lineTo(this.x(right), this.y(down));
    this.pen.closePath();
  }

  /** With `edge`, the cell is set off from its neighbours by a line of that colour. */
  fill(row, col, colour, edge = null) {
    const { pen } = this;
    pen.fillStyle = colour;
    if (this.frame.grid === "square" && !edge) {
      return pen.fillRect(this.x(col), this.y(row), this.x(col + 1) - this.x(col), this.y(row + 1) - this.y(row));
    }
    this.ring(row, col, edge ?? colour, edge ? 1.5 : 1, true);
  }

  ring(row, col, colour, width, filled = false) {
    this.trace(row, col);
    if (filled) this.pen.fill();
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width * this.ratio });
    this.pen.stroke();
  }

  /** Fill each piece with its colour and outline it. A label of -1 is no piece. */
  pieces(labels, colours) {
    const { pen, frame } = this;
    if (frame.grid === "square" && this.cell < 4 * this.ratio) return this.pixels(labels, colours);
    const at = (row, col) => (row < 0 || col < 0 || row >= frame.rows || col >= frame.cols ? -1 : labels[row * frame.cols + col]);
    const cells = [...positions(frame)].filter((cell) => at(...cell) >= 0);
    for (const cell of cells) this.fill(...cell, colours[at(...cell)]);
    const lineWidth = Math.max(1, Math.min(Math.round(this.cell / 18), 4));
    const shift = (lineWidth % 2) / 2; // which keeps a line on whole pixels
    pen.beginPath();
    for (const [row, col] of cells) {
      const points = corners(frame, row, col).map(([down, right]) => [this.x(right) + shift, this.y(down) + shift]);
      kindAt(frame, row, col).steps.forEach(([down, right], side) => {
        if (at(row + down, col + right) >= at(row, col)) return;
        pen.moveTo(...points[side]);
        pen.lineTo(...points[(side + 1) % points.length]);
      });
    }
    Object.assign(pen, { strokeStyle: INK, lineWidth, lineCap: "round", globalAlpha: this.cell < 8 ? 0.55 : 1 });
    pen.stroke();
    pen.globalAlpha = 1;
  }

  /** Where cells are so small that outlines would hide their colours, each is one enlarged pixel. */
  pixels(labels, colours) {
    const { rows, cols } = this.frame;
    const channels = new Map([...new Set(colours)].map((colour) => [colour, [...rgb(colour), 255]]));
    const image = new ImageData(cols, rows);
    labels.forEach((label, at) => label < 0 || image.data.set(channels.get(colours[label]), 4 * at));
    const small = Object.assign(document.createElement("canvas"), { width: cols, height: rows });
    small.getContext("2d").putImageData(image, 0, 0);
    this.pen.imageSmoothingEnabled = false;
    this.pen.drawImage(small, this.left, this.top, this.x(cols) - this.left, this.y(rows) - this.top);
  }

  centre(row, col) {
    const [down, right] = middle(corners(this.frame, row, col));
    return [this.x(right), this.y(down)];
  }

  dot(row, col, radius, fill, stroke = fill) {
    const { pen } = this;
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: 2 * this.ratio });
    pen.beginPath();
    pen.arc(...this.centre(row, col), radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  line(row, col, rows, cols, colour, width) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width * this.ratio });
    this.pen.strokeRect(this.x(col), this.y(row), this.x(col + cols) - this.x(col), this.y(row + rows) - this.y(row));
  }

  note(row, col, text, background) {
    this.write(text, this.centre(row, col), this.room * Math.min(0.38, 1.3 / text.length), background);
  }

  write(text, point, size, background) {
    Object.assign(this.pen, { fillStyle: inkOn(background), font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    if (size > 6) this.pen.fillText(text, ...point);
  }

  /** The marks on some pieces, moved by a step between positions. */
  patches(patches, step = [0, 0]) {
    const [down, right] = shiftOf(this.frame, step);
    const point = ([y, x]) => [this.x(x + right), this.y(y + down)];
    for (const { corners: places, colour, name, at, size } of patches) {
      this.pen.beginPath();
      for (const place of places) this.pen.lineTo(...point(place));
      this.pen.fillStyle = colour;
      this.pen.fill();
      this.write(name, point(at), 0.8 * size * this.cell, colour);
    }
  }

  veil(cells, colour, opacity) {
    this.pen.globalAlpha = opacity;
    for (const cell of cells) this.fill(...cell, colour);
    this.pen.globalAlpha = 1;
  }

  /** Stripes across some cells, which say that they cannot be moved. Each is both dark and light, to show on any colour. */
  hatch(cells) {
    const { pen } = this;
    const gap = Math.max(this.cell / 5, 5);
    for (const cell of cells) {
      const [x, y] = this.centre(...cell);
      pen.save();
      this.trace(...cell);
      pen.clip();
      pen.beginPath();
      for (let sum = Math.floor((x + y - 1.2 * this.cell) / gap) * gap; sum < x + y + 1.2 * this.cell; sum += gap) {
        pen.moveTo(sum - y - this.cell, y + this.cell);
        pen.lineTo(sum - y + this.cell, y - this.cell);
      }
      for (const [strokeStyle, lineWidth] of [["#fff", gap / 4], [INK, gap / 12]]) {
        Object.assign(pen, { strokeStyle, lineWidth, globalAlpha: 0.6 });
        pen.stroke();
      }
      pen.restore();
    }
  }

  /** A bold line round some cells. */
  outline(cells, colour) {
    const { pen, frame } = this;
    const inside = new Set(cells.map(String));
    pen.beginPath();
    for (const [row, col] of cells) {
      const points = corners(frame, row, col).map(([down, right]) => [this.x(right), this.y(down)]);
      kindAt(frame, row, col).steps.forEach(([down, right], side) => {
        if (inside.has(`${row + down},${col + right}`)) return;
        pen.moveTo(...points[side]);
        pen.lineTo(...points[(side + 1) % points.length]);
      });
    }
    for (const [strokeStyle, width] of [[this.theme("card"), 8], [colour, 4]]) {
      Object.assign(pen, { strokeStyle, lineWidth: Math.min(width * this.ratio, (width * this.cell) / 24), lineCap: "round" });
      pen.stroke();
    }
  }
}
