// The Board view's picture, and what the pointer and the keys do on it: they paint, play or step.

import { $, ARROWS, isShortcut } from "./dom.js";
import { kindAt, positions } from "./grids.js";
import { frameOf, hasCell } from "./painting.js";
import { redraw } from "./state.js";
import { Surface } from "./surface.js";

const SAMPLE_PIXELS = 4;
const SLOP_PIXELS = 8;

export class BoardCanvas {
  constructor(view, painter, player, stepper) {
    const canvas = $("board-canvas");
    const draw = () => view.isShown && this.draw(this.panel);
    Object.assign(this, { view, painter, player, stepper, canvas, surface: new Surface(canvas, draw), cursor: [0, 0] });
    canvas.onfocus = canvas.onblur = draw;
    canvas.onpointerdown = (event) => this.press(event);
    // A finger on a piece that can be moved drags it. Anywhere else, it may scroll the page.
    canvas.addEventListener("touchstart", (event) => this.isMovable(this.surface.cellAt(event.touches[0])) && event.preventDefault(), { passive: false });
    player.onpick = (event) => (this.grip = { event, isDragged: true }); // so that a piece can be dragged from the tray
    addEventListener("pointermove", (event) => view.isShown && this.move(event));
    addEventListener("pointerup", (event) => this.release(event));
    addEventListener("pointercancel", (event) => this.release(event));
    addEventListener("keydown", (event) => view.isShown && !isShortcut(event) && this.obey(event) && event.preventDefault());
  }

  get isPlaying() { return this.view.values.show === "play"; }
  get isStepping() { return this.view.values.show === "trace"; }
  get isOnPlane() { return this.view.values.show === "plane"; }

  isMovable(cell) { return this.isPlaying && this.player.pieceAt(cell)?.fixed === false; }

  /** A new board would end the game, so a stray click must not make one. Under Cells, that is all a click is for. */
  mayPaint() {
    const { given, show } = this.view.values;
    if (!given || show === "cells") return true;
    this.refusedAt = this.view.query;
    redraw();
    return false;
  }

  /** The patch or the piece at the core is outlined. */
  drawPlane(panel) {
    const { surface } = this;
    Object.assign(this.canvas.dataset, { pieces: panel?.colours.length ?? 0, marked: panel?.core.join(" ") ?? "" });
    surface.begin(panel?.frame);
    if (!panel) return;
    surface.pieces(panel.labels, panel.colours);
    surface.patches(panel.patches);
    surface.outline(panel.core, surface.theme("text"));
  }

  draw(panel) {
    const { surface, canvas } = this;
    const { outline } = this.painter;
    this.panel = panel;
    if (this.isOnPlane) return this.drawPlane(panel);
    canvas.dataset.pieces = (outline && panel?.colours.length) ?? 0;
    if (!outline) return surface.begin();
    const frame = frameOf(outline);
    surface.begin(frame);
    const [ground, faint, card] = ["cell", "line", "card"].map((name) => surface.theme(name));
    const cells = [...positions(frame)];
    for (const cell of cells) hasCell(outline, cell) ? surface.fill(...cell, ground, card) : surface.dot(...cell, surface.cell / 40, faint);
    if (panel?.labels.length === frame.rows * frame.cols) {
      surface.pieces(panel.labels, panel.colours);
      for (const [row, col, text] of panel.notes) surface.note(row, col, text, panel.colours[panel.labels[row * frame.cols + col]]);
      surface.patches(panel.patches);
    }
    const hasKeys = canvas.matches(":focus-visible") && !this.isStepping;
    if (!cells.some((cell) => `${cell}` === `${this.cursor}`)) [this.cursor] = cells;
    this.player.draw(surface, this.pointed ?? (hasKeys ? this.cursor : null), this.grip?.isDragged);
    this.stepper.draw(surface);
    if (hasKeys && this.cursor) {
      surface.ring(...this.cursor, card, 6);
      surface.ring(...this.cursor, surface.theme("text"), 3);
    }
  }

  /** Nothing changes until the pointer is let go or dragged, since a finger may be about to scroll. */
  press(event) {
    const cell = this.surface.cellAt(event);
    if (!cell || event.button || !event.isPrimary || !this.painter.outline || this.isOnPlane) return;
    [this.grip, this.cursor] = [{ event, cell, isDragged: false }, cell];
    this.move(event);
  }

  move(event) {
    const { grip } = this;
    const [across, down] = grip ? [event.clientX - grip.event.clientX, event.clientY - grip.event.clientY] : [0, 0];
    const isScroll = event.pointerType === "touch" && Math.abs(down) > Math.abs(across) && !this.isMovable(grip?.cell);
    if (grip && !grip.isDragged && Math.hypot(across, down) > SLOP_PIXELS && !isScroll && !this.isStepping) {
      grip.isDragged = true;
      this.isPlaying ? this.player.carry(grip.cell) : this.mayPaint() && this.painter.press(grip.cell);
    }
    if (this.isPlaying) return this.point(this.surface.cellAt(event));
    if (!grip?.isDragged || !this.painter.outline) return;
    // A quick drag reports few points, so the cells between them are painted too.
    const steps = Math.ceil(Math.hypot(across, down) / SAMPLE_PIXELS);
    const cells = Array.from({ length: steps }, (_, back) =>
      this.surface.cellAt({ clientX: event.clientX - (across * back) / steps, clientY: event.clientY - (down * back) / steps }));
    grip.event = event;
    this.painter.drag(cells.filter(Boolean));
  }

  point(cell) {
    if (`${cell}` === `${this.pointed}`) return;
    this.pointed = cell;
    this.draw(this.panel);
  }

  release(event) {
    const { grip, player } = this;
    if (!grip) return;
    this.grip = null;
    const cell = event.type === "pointerup" && this.surface.cellAt(event);
    const isTap = !grip.isDragged && `${cell}` === `${grip.cell}`;
    const isStuck = player.pieceAt(grip.cell)?.fixed;
    const isOnTray = event.type === "pointerup" && document.elementFromPoint(event.clientX, event.clientY)?.closest(".hand");
    if (event.pointerType === "touch") this.pointed = null;
    if (isTap) this.tap(cell);
    else if (this.isPlaying && cell && grip.isDragged && !isStuck) player.drop(cell);
    else if (this.isPlaying) isOnTray ? player.giveBack() : player.putBack();
    this.painter.release();
  }

  tap(cell) {
    if (this.isStepping) return this.stepper.visit(cell);
    if (this.isPlaying) return this.player.use(cell);
    if (this.mayPaint()) this.painter.press(cell);
    this.painter.release();
  }

  /** Whether the key was used. */
  obey({ key, target }) {
    if (target.matches("input, select, textarea") || this.isOnPlane) return false;
    if (this.isStepping) return this.stepper.obey(key);
    if (this.isPlaying && this.player.obey(key.toLowerCase())) return true;
    const { outline } = this.painter;
    if (target !== this.canvas || !outline || !this.cursor) return false;
    this.pointed = null;
    if (ARROWS[key]) {
      this.step(frameOf(outline), ARROWS[key]);
    } else if (key !== " " && key !== "Enter") {
      return false;
    } else {
      this.tap(this.cursor);
    }
    return true;
  }

  /** Among hexagons, the next cell lies one position further, or to one side. */
  step(frame, [down, right]) {
    const [row, col] = [this.cursor[0] + down, this.cursor[1] + right];
    const isCell = (c) => row >= 0 && c >= 0 && row < frame.rows && c < frame.cols && kindAt(frame, row, c);
    const found = (right ? [col, col + right] : [col, col + 1, col - 1]).find(isCell);
    if (found !== undefined) this.cursor = [row, found];
    this.draw(this.panel);
  }
}
