// Laying pieces by hand. They are the view's `given` pieces, and the server makes each move.

import { Task } from "./answers.js";
import { $, element, rebuild, sentence } from "./dom.js";
import { figure, kindAt, middle } from "./grids.js";
import { cellsIn, frameOf } from "./painting.js";
import { redraw } from "./state.js";

const MOVES = { hint: "Finding a hint", challenge: "Making a challenge" };

export class Player {
  /** `request` gives the question that `readings` answers. */
  constructor(view, readings, request) {
    Object.assign(this, { view, readings, request, held: null, task: new Task("move"), queue: Promise.resolve() });
    $("turn").onclick = () => this.alter("turned");
    $("flip").onclick = () => this.alter("flipped");
    $("hint").onclick = () => this.move({ move: "hint" });
    $("challenge").onclick = () => this.move({ move: "challenge", seed: Math.floor(Math.random() * 1e9) });
    $("restart").onclick = () => view.edit({ given: null });
  }

  show(reading) {
    const key = JSON.stringify(this.request());
    if (key !== this.key) {
      this.task.drop();
      $("play-message").textContent = "";
    }
    const tray = reading?.shapes ? JSON.stringify([reading.tiles, reading.outline.grid]) : this.tray;
    if (tray !== this.tray) this.held = null;
    Object.assign(this, { key, tray, reading: reading?.shapes ? reading : null });
    const { tiles = [], shapes = [], laid = [] } = this.reading ?? {};
    if (this.reading && this.held !== null && !this.left(shapes[this.held].tile)) this.held = null;
    rebuild($("tray"), [this.reading && tray], () => tiles.map((_, tile) => this.button(tile)));
    tiles.forEach((_, tile) => this.label($("tray").children[tile], tile));
    for (const [id, way] of [["turn", "turned"], ["flip", "flipped"]]) $(id).disabled = (shapes[this.held]?.[way] ?? null) === null;
    $("hint").disabled = !this.reading || this.isSolved;
    $("challenge").disabled = !this.reading;
    $("restart").disabled = !this.view.texts.given;
    this.owners = new Map(laid.flatMap((piece, label) => piece.cells.map((cell) => [`${cell}`, label])));
  }

  get isSolved() {
    if (!this.reading) return false;
    return this.reading.laid.flatMap((piece) => piece.cells).length === cellsIn(this.reading.outline).length;
  }

  left(tile) {
    const { tiles, shapes, laid } = this.reading;
    return (tiles[tile].most ?? Infinity) - laid.filter((piece) => shapes[piece.shape].tile === tile).length;
  }

  button(tile) {
    const pick = () => this.reading.shapes[this.held]?.tile === tile || this.hold(this.reading.tiles[tile].shape);
    const onpointerdown = (event) => {
      pick();
      this.onpick?.(event);
    };
    return element("button", { onclick: pick, onpointerdown });
  }

  /** The tile in hand is drawn as it is held. */
  label(button, tile) {
    const { tiles, shapes, outline } = this.reading;
    const [isHeld, left] = [shapes[this.held]?.tile === tile, this.left(tile)];
    const { cells, colour } = shapes[isHeld ? this.held : tiles[tile].shape];
    Object.assign(button, { ariaPressed: String(isHeld), disabled: !left, ariaLabel: `Pick up ${tiles[tile].name}` });
    rebuild(button, [cells.join(" "), left], () =>
      [figure({ grid: outline.grid }, cells, { cell: 13, room: 40, colour }), left > 1 && left < Infinity ? `×${left}` : ""]);
  }

  hold(shape) {
    this.held = shape;
    redraw();
  }

  alter(way) {
    this.hold(this.reading?.shapes[this.held]?.[way] ?? this.held);
  }

  next() {
    const { tiles, shapes } = this.reading;
    const after = shapes[this.held]?.tile ?? -1;
    const tile = tiles.map((_, n) => (after + 1 + n) % tiles.length).find((own) => this.left(own));
    this.hold(tiles[tile]?.shape ?? null);
  }

  /** Where the piece in hand would lie. It is held near its middle, by a cell that lets it fit. */
  spot(at) {
    if (!this.reading || this.held === null || !at) return null;
    const { outline, shapes } = this.reading;
    const { cells } = shapes[this.held];
    const centre = middle(cells);
    const distance = (cell) => Math.hypot(cell[0] - centre[0], cell[1] - centre[1]);
    const free = new Set(cellsIn(outline).map(String).filter((cell) => !this.owners.has(cell)));
    const spots = cells.filter((cell) => kindAt({ ...outline, phase: 0 }, ...cell) === kindAt(outline, ...at))
      .sort((one, other) => distance(one) - distance(other))
      .map((grip) => cells.map((cell) => cell.map((x, axis) => x - grip[axis] + at[axis])));
    const fitting = !this.view.values.wrap && spots.find((spot) => spot.every((cell) => free.has(`${cell}`)));
    return fitting || spots[0];
  }

  /** Lift the piece on a cell, or drop the one in hand there. */
  use(cell) {
    this.queue = this.queue.then(async () => {
      if (!this.reading) return;
      const [piece, spot] = [this.reading.laid[this.owners.get(`${cell}`)], this.spot(cell)];
      if (piece) return (await this.send({ move: "lift", cell: `${cell}` })) && this.hold(piece.shape);
      if (spot) return this.send({ move: "drop", cell: `${spot[0]}`, shape: this.held });
      $("play-message").textContent = this.held === null ? "Pick up a piece first." : "Turn the piece to lay it there.";
    });
  }

  move(move) {
    this.queue = this.queue.then(() => this.reading && this.send(move));
  }

  async send(move) {
    const request = this.request();
    this.task.doing = MOVES[move.move] ?? "Moving the piece";
    const reply = await this.task.run({ ...request, ...move });
    if (reply) $("play-message").textContent = reply.error ? sentence(reply.error) : "";
    if (!reply || reply.error) return false;
    this.readings.hold({ ...request, given: reply.given }, reply.reading);
    this.view.edit({ given: reply.given });
    if (move.move === "challenge") $("play-message").textContent = "This has just one completion. Share the page's address to pass it on.";
    return true;
  }

  /** Whether the key is one of the game's. */
  obey(key) {
    const actions = {
      r: () => this.alter("turned"), f: () => this.alter("flipped"), n: () => this.next(),
      h: () => $("hint").click(), escape: () => this.hold(null),
    };
    if (this.reading) actions[key]?.();
    return key in actions;
  }

  draw(surface, at) {
    if (!this.reading) return;
    const { outline, shapes, laid } = this.reading;
    const frame = frameOf(outline);
    const labels = Array.from({ length: frame.rows * frame.cols }, (_, n) => this.owners.get(`${Math.floor(n / frame.cols)},${n % frame.cols}`) ?? -1);
    surface.pieces(labels, laid.map((piece) => shapes[piece.shape].colour));
    surface.canvas.dataset.pieces = laid.length;
    surface.pen.globalAlpha = 0.6;
    for (const [row, col] of (!this.owners.has(`${at}`) && this.spot(at)) || []) {
      if (row >= 0 && col >= 0 && row < frame.rows && col < frame.cols) surface.fill(row, col, shapes[this.held].colour, surface.theme("text"));
    }
    surface.pen.globalAlpha = 1;
  }
}
