// Where the cells of each grid are drawn. A frame is a picture's {rows, cols, grid, phase}.

import { inkOn, svgElement } from "./dom.js";

// For each kind of cell: its corners, clockwise, as [down, right]; and the step across the side after each.
const GRIDS = {
  square: {
    unit: [1, 1], rowHeight: 1,
    kinds: [{ corners: [[0, 0], [0, 1], [1, 1], [1, 0]], steps: [[-1, 0], [0, 1], [1, 0], [0, -1]] }],
  },
  triangle: {
    unit: [Math.sqrt(3) / 2, 0.5], rowHeight: 1,
    kinds: [
      { corners: [[0, 0], [0, 2], [1, 1]], steps: [[-1, 0], [0, 1], [0, -1]], mark: "V" },
      { corners: [[0, 1], [1, 2], [1, 0]], steps: [[0, 1], [1, 0], [0, -1]], mark: "A" },
    ],
  },
  hex: {
    unit: [Math.sqrt(3) / 6, 0.5], rowHeight: 3,
    kinds: [
      { corners: [[0, 1], [1, 2], [3, 2], [4, 1], [3, 0], [1, 0]], steps: [[-1, 1], [0, 2], [1, 1], [1, -1], [0, -2], [-1, -1]] },
      null, // every second position lies between two hexagons
    ],
  },
};

export function kindAt({ grid, phase }, row, col) {
  const { kinds } = GRIDS[grid];
  return kinds[(row + col + phase) % kinds.length];
}

export const sideCount = (grid) => GRIDS[grid].kinds[0].steps.length;

/** As [down, right], where a cell is 1 wide. */
export function corners(frame, row, col) {
  const { unit, rowHeight } = GRIDS[frame.grid];
  return kindAt(frame, row, col).corners.map(([down, right]) => [(row * rowHeight + down) * unit[0], (col + right) * unit[1]]);
}

export const middle = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

export function extent({ grid, rows, cols }) {
  const { unit, rowHeight, kinds } = GRIDS[grid];
  const [down, right] = [0, 1].map((axis) => Math.max(...kinds[0].corners.map((corner) => corner[axis])));
  return [((rows - 1) * rowHeight + down) * unit[0], (cols - 1 + right) * unit[1]];
}

/** Every position of a frame that can hold a cell. */
export function* positions(frame) {
  for (let row = 0; row < frame.rows; row++) {
    for (let col = 0; col < frame.cols; col++) if (kindAt(frame, row, col)) yield [row, col];
  }
}

/** The cell under a place. On each grid it is the one whose middle is nearest. */
export function cellAt(frame, [down, right]) {
  const { unit, rowHeight } = GRIDS[frame.grid];
  const [row, col] = [Math.floor(down / unit[0] / rowHeight), Math.floor(right / unit[1])];
  if (frame.grid === "square") return row >= 0 && col >= 0 && row < frame.rows && col < frame.cols ? [row, col] : null;
  const distance = (cell) => Math.hypot(...middle(corners(frame, ...cell)).map((x, axis) => x - [down, right][axis]));
  const near = [row - 1, row].flatMap((r) => [col - 1, col].map((c) => [r, c]))
    .filter(([r, c]) => r >= 0 && c >= 0 && r < frame.rows && c < frame.cols && kindAt(frame, r, c));
  return near.sort((one, other) => distance(one) - distance(other)).find((cell) => distance(cell) < 0.6) ?? null;
}

/** How far a step between two positions goes, as [down, right]. */
export const shiftOf = ({ grid }, [rows, cols]) => [rows * GRIDS[grid].rowHeight * GRIDS[grid].unit[0], cols * GRIDS[grid].unit[1]];

/** The position that a cell beyond a seam is joined to. */
export function wrapped({ grid, sides: [rows, cols], wrap, twist }, [row, col]) {
  const [slant, stride] = grid === "square" ? [0, 1] : [1, 2];
  const down = wrap[0] ? Math.floor(row / rows) : 0;
  const across = wrap[1] ? Math.floor((col - slant * row) / (stride * cols)) : 0;
  const [newRow, newCol] = [row - down * rows, col - slant * down * rows - across * stride * cols];
  return [twist && across % 2 ? rows - 1 - newRow : newRow, newCol];
}

const pointsOf = (places) => places.map(([y, x]) => `${x},${y}`).join(" ");

/** A small drawing of cells, each as [row, col, class, colour], at most `cell` wide each and `room` in all. */
export function figure({ grid, phase = 0 }, cells, { cell, room = Infinity, colour = "", label = "", patches = [] }) {
  const [rows, cols] = [0, 1].map((axis) => Math.max(0, ...cells.map((own) => own[axis])) + 1);
  const frame = { rows, cols, grid, phase };
  const [height, width] = extent(frame);
  const scale = Math.min(cell, room / Math.max(height, width));
  const polygons = cells.map(([row, col, kind = "on", own = "currentColor"]) =>
    svgElement("polygon", { points: pointsOf(corners(frame, row, col)), class: kind, color: own }));
  for (const { corners: places, colour: fill, name, at: [y, x], size } of patches) {
    polygons.push(svgElement("path", { d: `M${pointsOf(places)}z`, fill }),
      svgElement("text", { transform: `translate(${x} ${y}) scale(${size / 13})`, fill: inkOn(fill) }, name));
  }
  const size = { width: width * scale, height: height * scale, viewBox: `0 0 ${width} ${height}` };
  const drawing = svgElement("svg", { ...size, class: "shape", role: "img", "aria-label": label }, ...polygons);
  if (colour) drawing.style.color = colour;
  return drawing;
}

/** The cells of a picture such as "XX/X.", with the class that `classes` gives each mark. */
export const cellsOf = (picture, classes) =>
  picture.split("/").flatMap((line, row) => [...line].flatMap((mark, col) => (mark in classes ? [[row, col, classes[mark]]] : [])));

/** A text in which each tile that has only a number for its name is drawn instead. */
export function pictured(text, reading) {
  const grid = reading?.outline?.grid ?? "square";
  return text.split(/(\d+-\d{3}(?:'|\.\d+)?)/).map((part) =>
    (Object.hasOwn(reading?.figures ?? {}, part) ? figure({ grid }, reading.figures[part], { cell: 8, room: 26, label: part }) : part));
}
