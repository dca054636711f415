// The list of tiles, and the ways to add to it. The list is a string in the command line's notation.
// The page only splits it at its commas: the server says what each item is.

import { Answer, Task } from "./answers.js";
import { element, hint, rebuild, sentence } from "./dom.js";
import { figure, sideCount } from "./grids.js";
import { Pad } from "./pad.js";
import { redraw } from "./state.js";
import { TileRow } from "./tile_row.js";

const names = new Answer("tile_names", "Listing the tiles");
const itemsOf = (notation) => (notation ? notation.split(",") : []);

export class TilePicker {
  constructor(home, view) {
    const [list, offers] = [element("div", { className: "tiles" }), element("div", { className: "tiles" })];
    Object.assign(this, { view, list, offers, rows: [], known: new Map(), paints: {}, queue: Promise.resolve() });
    this.readings = new Answer("rows", "Reading the tiles");
    this.pad = new Pad((drawn) => this.add(drawn));
    this.remark = element("p", { className: "notice", role: "status" });
    this.marksHint = hint("Click a side to change its mark, or type on it.");
    home.className = "tiles";
    // The list comes last, so that a new row moves none of the ways to add one.
    home.append(
      element("details", {}, element("summary", {}, "Add a tile"), offers, this.pad.node, this.form()),
      element("details", {}, element("summary", {}, "Enter an edge puzzle"), ...this.edgeForm()),
      list, element("div", { className: "slot" }, this.remark, this.marksHint),
    );
  }

  show(grid = "square") {
    const { tiles } = this.view.texts;
    if (tiles !== this.notation) this.remark.textContent = "";
    if (grid !== this.grid) this.known.clear();
    Object.assign(this, { notation: tiles, items: itemsOf(tiles), grid, catalogue: names.to({})?.[grid] });
    this.learn(this.readings.to(tiles ? { tiles, grid } : null));
    for (const row of this.rows.splice(this.items.length)) row.node.remove();
    this.items.forEach((item, at) => {
      if (!this.rows[at]) this.list.append((this.rows[at] = new TileRow(this, at)).node);
      this.rows[at].show(item, this.known.get(item));
    });
    this.marksHint.hidden = Boolean(this.remark.textContent) || !this.items.some((item) => this.known.get(item)?.sides);
    rebuild(this.offers, [this.catalogue], () => this.palette());
    this.pad.show(grid);
  }

  learn(reply) {
    for (const [item, row] of Object.entries(reply?.rows ?? {})) this.known.set(item, row);
    this.paints = reply?.paints ?? this.paints;
  }

  /** The marks on the tiles of a list, with repeats; or null until all its rows are known. */
  marksOf(notation) {
    const rows = itemsOf(notation).map((item) => this.known.get(item));
    return rows.every(Boolean) ? rows.flatMap((row) => row.marks ?? []) : null;
  }

  /** Change one row, or with null remove it. */
  replace(at, row, source = null) {
    const item = row && [row.name, row.turns, row.copies].filter(Boolean).join(":");
    if (row) this.known.set(item, row);
    this.view.edit({ tiles: this.items.toSpliced(at, 1, ...(row ? [item] : [])).join() }, source);
  }

  /** Additions wait their turn, and each is made to the list as it then stands. */
  add(added) {
    this.queue = this.queue.then(async () => {
      let [tiles, reply] = [null, null];
      while (tiles !== this.view.texts.tiles) {
        ({ tiles } = this.view.texts);
        reply = await new Task("added", "Reading the tile").run({ tiles, added, grid: this.grid });
      }
      // With no server to tidy the list, the item is kept as it is.
      this.take(reply.error ? { tiles: [...itemsOf(tiles), added].join() } : reply);
    });
  }

  /** A pasted table takes the place of the list. */
  paste(table) {
    this.queue = this.queue.then(async () => this.take(await new Task("edge_table", "Reading the table").run({ table, grid: "square" })));
  }

  take(reply) {
    this.learn(reply);
    if (reply.tiles && reply.tiles !== this.view.texts.tiles) this.view.edit({ tiles: reply.tiles });
    const words = reply.error ?? reply.remark;
    this.remark.textContent = words ? sentence(words) : "";
    redraw();
  }

  palette() {
    const { tiles = {}, sets = [] } = this.catalogue ?? {};
    const button = (name, face) => element("button", { title: name, ariaLabel: `Add ${name}`, onclick: () => this.add(name) }, face);
    const face = (name) => figure({ grid: this.grid }, tiles[name], { cell: this.grid === "square" ? 9 : 14, room: 30, label: name });
    return [
      element("div", { className: "palette" }, ...Object.keys(tiles).map((name) => button(name, face(name)))),
      element("div", { className: "row" }, ...sets.map((name) => button(name, name))),
    ];
  }

  form() {
    const typed = element("input", { placeholder: "2x3, or red=monomino:2", ariaLabel: "Tile notation" });
    typed.dataset.draft = "";
    const onsubmit = (event) => {
      event.preventDefault();
      if (typed.value.trim()) this.add(typed.value);
      typed.value = "";
    };
    return element("form", { className: "row", onsubmit }, typed, element("button", {}, "Add"));
  }

  edgeForm() {
    const table = element("textarea", { rows: 4, placeholder: "red red blue blue\nred blue blue blue", ariaLabel: "Table of pieces", spellcheck: false });
    table.dataset.draft = "";
    const addPiece = () => this.add(`monomino@${"a".repeat(sideCount(this.grid))}:1`);
    return [
      hint("Each side of a piece has a mark, and marks that touch must match. Add the pieces one by one, and click their sides."),
      element("button", { onclick: addPiece }, "Add a piece with marks"),
      hint("Or paste a table with one square piece on each line: its top, right, bottom and left marks. " +
        "A heading may give another order, and the columns name and copies."),
      table,
      element("button", { onclick: () => this.paste(table.value) }, "Use these pieces"),
    ];
  }
}
