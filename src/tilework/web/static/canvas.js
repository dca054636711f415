// The Board view's picture, and what the pointer and the keys do on it: they paint, or they play.

import { $, ARROWS, isShortcut } from "./dom.js";
import { kindAt, positions } from "./grids.js";
import { frameOf, hasCell } from "./painting.js";
import { Surface } from "./surface.js";

const SAMPLE_PIXELS = 4;

export class BoardCanvas {
  constructor(view, painter, player, stepper) {
    const canvas = $("board-canvas");
    const draw = () => view.isShown && this.draw(this.panel);
    Object.assign(this, { view, painter, player, stepper, canvas, surface: new Surface(canvas, draw), cursor: [0, 0] });
    canvas.onfocus = canvas.onblur = draw;
    canvas.onpointerdown = (event) => this.press(event);
    player.onpick = (event) => (this.pressed = event); // so that a piece can be dragged from the tray
    addEventListener("pointermove", (event) => view.isShown && this.move(event));
    addEventListener("pointerup", (event) => this.release(event));
    addEventListener("pointercancel", (event) => this.release(event));
    addEventListener("keydown", (event) => view.isShown && !isShortcut(event) && this.obey(event) && event.preventDefault());
  }

  get isPlaying() { return this.view.values.show === "play"; }

  draw(panel) {
    const { surface, canvas } = this;
    const { outline } = this.painter;
    this.panel = panel;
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
    }
    const hasKeys = canvas.matches(":focus-visible");
    if (!cells.some((cell) => `${cell}` === `${this.cursor}`)) [this.cursor] = cells;
    this.player.draw(surface, this.pointed ?? (hasKeys ? this.cursor : null));
    this.stepper.draw(surface);
    if (hasKeys && this.cursor) {
      surface.ring(...this.cursor, card, 6);
      surface.ring(...this.cursor, surface.theme("text"), 3);
    }
  }

  press(event) {
    const cell = this.surface.cellAt(event);
    if (!cell || event.button || !event.isPrimary || !this.painter.outline) return;
    // The board must not move under a stroke, as it would when the count above it changes its height.
    $("result").style.height = `${$("result").offsetHeight}px`;
    [this.pressed, this.cursor] = [event, cell];
    this.isPlaying ? this.move(event) : this.painter.press(cell);
  }

  move(event) {
    if (this.isPlaying) {
      const cell = this.surface.cellAt(event);
      if (`${cell}` === `${this.pointed}`) return;
      this.pointed = cell;
      return this.draw(this.panel);
    }
    if (!this.pressed || !this.painter.outline) return;
    // A quick drag reports few points, so the cells between them are painted too.
    const [across, down] = [event.clientX - this.pressed.clientX, event.clientY - this.pressed.clientY];
    const steps = Math.ceil(Math.hypot(across, down) / SAMPLE_PIXELS);
    const cells = Array.from({ length: steps }, (_, back) =>
      this.surface.cellAt({ clientX: event.clientX - (across * back) / steps, clientY: event.clientY - (down * back) / steps }));
    this.pressed = event;
    this.painter.drag(cells.filter(Boolean));
  }

  release(event) {
    if (!this.pressed) return;
    const cell = event.type === "pointerup" && this.surface.cellAt(event);
    if (this.isPlaying && cell) this.player.use(cell);
    if (event.pointerType === "touch") this.pointed = null;
    this.pressed = null;
    this.painter.release();
    $("result").style.height = "";
  }

  /** Whether the key was used. */
  obey({ key, target }) {
    if (target.matches("input, select")) return false;
    if (this.isPlaying && this.player.obey(key.toLowerCase())) return true;
    const { outline } = this.painter;
    if (target !== this.canvas || !outline || !this.cursor) return false;
    this.pointed = null;
    if (ARROWS[key]) {
      this.step(frameOf(outline), ARROWS[key]);
    } else if (key !== " " && key !== "Enter") {
      return false;
    } else if (this.isPlaying) {
      this.player.use(this.cursor);
    } else {
      this.painter.press(this.cursor);
      this.painter.release();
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
