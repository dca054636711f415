// A canvas that draws labelled pieces on a grid, and says which cell a pointer is on.

const INK = "#1d2330";

export class Surface {
  constructor(canvas, redraw) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d"), rows: 1, cols: 1, cell: 1, top: 0, left: 0 });
    new ResizeObserver(() => canvas.clientWidth && redraw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  theme(name) {
    return getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
  }

  /** Clear the canvas, and centre a grid on it. */
  begin(rows, cols) {
    const { canvas } = this;
    this.ratio = devicePixelRatio;
    canvas.width = canvas.clientWidth * this.ratio;
    canvas.height = canvas.clientHeight * this.ratio;
    const fit = Math.min((canvas.width - 6) / cols, (canvas.height - 6) / rows);
    const cell = fit >= 12 ? Math.floor(fit) : Math.max(fit, 0.1);
    const top = Math.floor((canvas.height - rows * cell) / 2);
    Object.assign(this, { rows, cols, cell, top, left: Math.floor((canvas.width - cols * cell) / 2) });
  }

  x(col) { return this.left + Math.round(col * this.cell); }
  y(row) { return this.top + Math.round(row * this.cell); }

  /** A pointer's place in cells, with fractions. */
  place({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    return [((clientY - box.top) * this.ratio - this.top) / this.cell, ((clientX - box.left) * this.ratio - this.left) / this.cell];
  }

  cellAt(event) {
    const [row, col] = this.place(event).map(Math.floor);
    return row >= 0 && col >= 0 && row < this.rows && col < this.cols ? [row, col] : null;
  }

  square(row, col, colour, inset = 0) {
    const [x, y] = [this.x(col), this.y(row)];
    this.pen.fillStyle = colour;
    this.pen.fillRect(x + inset, y + inset, this.x(col + 1) - x - 2 * inset, this.y(row + 1) - y - 2 * inset);
  }

  /** Fill each piece with its colour and outline it. A label of -1 is no piece. */
  pieces(labels, colours) {
    const { pen, rows, cols } = this;
    const at = (row, col) => (row < 0 || col < 0 || row >= rows || col >= cols ? -1 : labels[row * cols + col]);
    labels.forEach((label, index) => label < 0 || this.square(Math.floor(index / cols), index % cols, colours[label]));
    const line = Math.max(1, Math.min(Math.round(this.cell / 18), 4));
    const half = Math.floor(line / 2);
    pen.fillStyle = INK;
    pen.globalAlpha = this.cell < 8 ? 0.55 : 1;
    for (let row = 0; row <= rows; row++) {
      for (let col = 0; col <= cols; col++) {
        const [x, y] = [this.x(col) - half, this.y(row) - half];
        if (at(row, col) !== at(row - 1, col)) pen.fillRect(x, y, this.x(col + 1) - this.x(col) + line, line);
        if (at(row, col) !== at(row, col - 1)) pen.fillRect(x, y, line, this.y(row + 1) - this.y(row) + line);
      }
    }
    pen.globalAlpha = 1;
  }

  dot(row, col, radius, fill, stroke = fill) {
    const { pen } = this;
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: 2 * this.ratio });
    pen.beginPath();
    pen.arc(this.x(col + 0.5), this.y(row + 0.5), radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  frame(row, col, rows, cols, colour, width) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width * this.ratio });
    this.pen.strokeRect(this.x(col), this.y(row), this.x(col + cols) - this.x(col), this.y(row + rows) - this.y(row));
  }

  note(row, col, text, background) {
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(background.slice(at, at + 2), 16));
    const size = this.cell * Math.min(0.38, 1.3 / text.length);
    const fillStyle = 0.3 * red + 0.59 * green + 0.11 * blue > 125 ? INK : "#fff";
    Object.assign(this.pen, { fillStyle, font: `${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    if (size > 6) this.pen.fillText(text, this.x(col + 0.5), this.y(row + 0.5));
  }
}
