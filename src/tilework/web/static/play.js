// Laying pieces by hand. They are the view's `given` pieces, and the server makes each move.
// Those that are also in its `start` are a challenge's own, and stay where they are.

import { Task } from "./answers.js";
import { $, element, plural, rebuild, sentence } from "./dom.js";
import { figure, kindAt, middle, pictured, wrapped } from "./grids.js";
import { cellsIn, frameOf, hasCell } from "./painting.js";
import { redraw } from "./state.js";

const MOVES = { hint: "Finding a hint", challenge: "Making a challenge" };

export const NO_GAME = { start: null, given: null, level: null, pieces: null };

export class Player {
  /** `request` gives the question that `readings` answers. */
  constructor(view, readings, request) {
    Object.assign(this, { view, readings, request, held: null, task: new Task("move"), queue: Promise.resolve() });
    $("turn").onclick = () => this.alter("turned");
    $("flip").onclick = () => this.alter("flipped");
    $("hint").onclick = () => this.move({ move: "hint" });
    $("challenge").onclick = () => {
      const move = { move: "challenge", level: $("level").value, seed: Math.floor(Math.random() * 1e9) };
      this.move(move, () => $("board-canvas").focus({ preventScroll: true }));
    };
    $("leave").onclick = () => view.edit(NO_GAME);
    $("restart").onclick = () => view.edit({ given: null });
    $("share").onclick = () => this.share();
  }

  show(reading) {
    const key = JSON.stringify(this.request());
    if (key !== this.key) this.task.drop();
    const tray = reading?.shapes ? JSON.stringify([reading.tiles, reading.outline.grid]) : this.tray;
    if (tray !== this.tray) this.held = null;
    if (key !== this.remark?.key) this.remark = null;
    Object.assign(this, { key, tray, reading: reading?.shapes ? reading : null });
    const { tiles = [], shapes = [], laid = [], fault } = this.reading ?? {};
    if (this.reading && this.held !== null && !this.carried && !this.left(shapes[this.held].tile)) this.held = null;
    // While a reading is awaited the tray stays, so that nothing moves.
    if (reading) rebuild($("tray"), [this.reading && tray], () => tiles.map((_, tile) => this.button(tile)));
    $("tray").inert = !this.reading;
    tiles.forEach((_, tile) => this.label($("tray").children[tile], tile));
    for (const [id, way] of [["turn", "turned"], ["flip", "flipped"]]) $(id).disabled = (shapes[this.held]?.[way] ?? null) === null;
    const { given, start } = this.view.texts;
    $("hint").disabled = !this.reading || this.isSolved;
    $("challenge").disabled = !this.reading;
    [$("restart").disabled, $("solved").hidden] = [given === start, !this.isSolved];
    $("share").disabled = $("leave").disabled = !start;
    const words = this.remark?.words ?? (fault && `the board is full, but ${fault}`);
    rebuild($("play-message"), [words], () => (words ? pictured(sentence(words), this.reading) : []));
    this.owners = new Map(laid.flatMap((piece, label) => piece.cells.map((cell) => [`${cell}`, label])));
  }

  get isSolved() { return Boolean(this.reading?.solved); }

  /** In a challenge, its level and what is left to do. */
  get standing() {
    const { start, level, pieces } = this.view.values;
    if (!start || !this.reading) return "";
    const { laid, outline } = this.reading;
    const open = cellsIn(outline).filter((cell) => !this.pieceAt(cell)).length;
    const left = pieces ? plural(Math.max(pieces - laid.length, 0), "piece") : plural(open, "cell");
    return sentence(`${level} challenge: ${left} left`.trim());
  }

  /** Say something about the position as it is now, and mark the cells that it is about. */
  say(words, marked = [], tone = "error") {
    this.remark = { key: JSON.stringify(this.request()), words, marked, tone };
    redraw();
  }

  async share() {
    const link = new URL(this.view.addressWithout("given"), location.href).href;
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    this.say(isCopied ? "the link is copied. It starts this challenge from the beginning" : `copy this link: ${link} and pass it on`);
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
    const index = isHeld ? this.held : tiles[tile].shape;
    const { cells, colour, patches } = shapes[index];
    Object.assign(button, { ariaPressed: String(isHeld), disabled: !left, ariaLabel: `Pick up ${tiles[tile].name}` });
    const sizes = { cell: patches.length ? 44 : 13, room: patches.length ? 44 : 36 };
    rebuild(button, [index, left], () =>
      [figure({ grid: outline.grid }, cells, { ...sizes, colour, patches }), element("small", {}, left > 1 && left < Infinity ? `×${left}` : "")]);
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

  pieceAt(cell) {
    return this.reading?.laid[this.owners.get(`${cell}`)];
  }

  /** Where the piece in hand would lie, and whether it fits. It is held near its middle, by a cell that lets it fit. */
  spot(at) {
    if (!this.reading || this.held === null || !at) return null;
    const { outline, shapes } = this.reading;
    const { cells } = shapes[this.held];
    const centre = this.carried?.shape === this.held ? this.carried.grip : middle(cells);
    const distance = (cell) => Math.hypot(cell[0] - centre[0], cell[1] - centre[1]);
    const isFree = (cell) => hasCell(outline, cell) && [undefined, this.carried?.piece].includes(this.pieceAt(cell));
    const spots = cells.filter((cell) => kindAt({ ...outline, phase: 0 }, ...cell) === kindAt(outline, ...at))
      .sort((one, other) => distance(one) - distance(other))
      .map((grip) => {
        const offset = at.map((x, axis) => x - grip[axis]);
        const covered = cells.map((cell) => wrapped(outline, cell.map((x, axis) => x + offset[axis])));
        return { offset, covered, hasRoom: covered.every(isFree) && new Set(covered.map(String)).size === cells.length };
      });
    const spot = spots.find((own) => own.hasRoom) ?? spots[0];
    const piece = spot && this.laidAt(spot.offset);
    return spot && { ...spot, piece, fits: spot.hasRoom && piece.shape !== null && !this.clashes(spot.offset) };
  }

  /** The piece in hand, as the server takes it. One that starts beyond a twisted seam is its own mirror image, from the other end. */
  laidAt([row, col]) {
    const { outline: { twist, sides: [rows, cols] }, shapes } = this.reading;
    const rounds = twist ? Math.floor(col / cols) : 0;
    if (rounds % 2 === 0) return { shape: this.held, offset: `${row},${col}` };
    const { cells, upsideDown } = shapes[this.held];
    return { shape: upsideDown, offset: `${rows - 1 - row - Math.max(...cells.map((cell) => cell[0]))},${col - rounds * cols}` };
  }

  /** The marked sides of a piece, each as its cell, the cell beyond, and the mark. */
  sides({ shape, offset }) {
    const placed = (cell) => `${wrapped(this.reading.outline, cell.map((x, axis) => x + offset[axis]))}`;
    return this.reading.shapes[shape].sides.map(([cell, beyond, mark]) => [placed(cell), placed(beyond), mark]);
  }

  /** Whether a mark of the piece in hand would touch one that it may not meet. */
  clashes(offset) {
    const theirs = this.reading.laid.filter((piece) => piece !== this.carried?.piece).flatMap((piece) => this.sides(piece));
    const isClash = (...marks) => this.reading.clashes.some(([one, other]) => one === marks[0] && other === marks[1]);
    return this.sides({ shape: this.held, offset }).some(([cell, beyond, mark]) =>
      theirs.some(([near, back, other]) => near === beyond && back === cell && isClash(mark, other)));
  }

  /** Start to drag the piece on a cell. It stays laid until it is dropped where it fits. */
  carry(cell) {
    const piece = this.pieceAt(cell);
    if (!piece || piece.fixed) return piece && this.lift(cell);
    const { cells } = this.reading.shapes[piece.shape];
    this.carried = { piece, shape: piece.shape, grip: cells[piece.cells.map(String).indexOf(`${cell}`)] };
    this.hold(piece.shape);
  }

  putBack() {
    this.carried = null;
    redraw();
  }

  /** The piece that is being dragged goes back to the tray. */
  giveBack() {
    if (this.carried) this.lift(this.carried.piece.cells[0]);
    this.putBack();
  }

  /** Lift the piece on a cell, or drop the one in hand there. */
  use(cell) {
    this.pieceAt(cell) ? this.lift(cell) : this.drop(cell);
  }

  lift(cell) {
    const piece = this.pieceAt(cell);
    if (piece.fixed) return this.say("that piece is part of the challenge, so it stays", piece.cells);
    const { held } = this;
    this.move({ move: "lift", cell: `${cell}` }, () => held === this.held && this.hold(piece.shape));
  }

  /** The move is that of this moment, however long earlier ones keep it waiting. */
  drop(cell) {
    const [spot, lifted] = [this.spot(cell), this.carried?.piece.cells[0]];
    if (spot?.piece.shape === null) this.say("that tile may not be turned over, as the seam would turn it");
    else if (spot) this.move({ move: "drop", ...spot.piece, ...(lifted && { cell: `${lifted}` }) });
    else if (this.reading) this.say(this.held === null ? "pick up a piece first" : "turn the piece to lay it there");
    this.putBack();
  }

  move(move, then = null) {
    this.queue = this.queue.then(async () => this.reading && (await this.send(move)) && then?.());
  }

  async send(move) {
    const request = this.request();
    this.task.doing = MOVES[move.move] ?? "Moving the piece";
    const reply = await this.task.run({ ...request, ...move });
    if (reply?.error) this.say(reply.error, reply.marked);
    if (!reply || reply.error) return false;
    const { given, start } = reply;
    this.readings.hold({ ...request, start, given }, reply.reading);
    this.view.edit({ start, given, ...(move.level && { level: move.level, pieces: reply.pieces }) });
    if (reply.remark && !reply.reading.solved) this.say(reply.remark, reply.marked, "good");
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

  /** `isDragged` says that the piece in hand is shown even over one that is laid. */
  draw(surface, at, isDragged) {
    if (!this.reading) return;
    const { outline, shapes, laid, patches } = this.reading;
    const frame = frameOf(outline);
    const labels = Array.from({ length: frame.rows * frame.cols }, (_, n) => this.owners.get(`${Math.floor(n / frame.cols)},${n % frame.cols}`) ?? -1);
    surface.pieces(labels, laid.map((piece) => shapes[piece.shape].colour));
    surface.patches(patches);
    for (const piece of laid.filter((own) => own.fixed)) surface.hatch(piece.cells);
    if (this.carried) surface.veil(this.carried.piece.cells, surface.theme("cell"), 0.8);
    const { marked = [], tone } = this.remark ?? {};
    surface.outline(marked, surface.theme(tone ?? "error"));
    const spot = (isDragged || !this.pieceAt(at)) && this.spot(at);
    if (spot) this.preview(surface, spot);
    const fixed = laid.filter((piece) => piece.fixed).length;
    Object.assign(surface.canvas.dataset, {
      pieces: laid.length, fixed, marked: marked.join(" "), fits: spot ? spot.fits : "", previewed: spot ? spot.covered.join(" ") : "",
    });
  }

  preview(surface, { offset, covered, fits }) {
    const { colour, patches } = this.reading.shapes[this.held];
    const shown = covered.filter(([row, col]) => Math.min(row, col) >= 0 && row < surface.frame.rows && col < surface.frame.cols);
    surface.veil(shown, fits ? colour : surface.theme("error"), fits ? 0.75 : 0.4);
    surface.patches(patches, offset);
    surface.outline(shown, surface.theme(fits ? "good" : "error"));
  }
}
