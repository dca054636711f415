// Choosing and drawing tiles. The choice is a string in the command line's notation.

import { Answer, Task } from "./answers.js";
import { element, rebuild, sentence } from "./dom.js";
import { cellsOf, figure } from "./grids.js";

const TURNS = ["free", "one-sided", "fixed"];
const PAD = 5;
const names = new Answer("tile_names", "Listing the tiles");

function parse(item) {
  const [name, ...suffixes] = item.split(":");
  const turns = suffixes.find((own) => TURNS.includes(own)) ?? "";
  return { name, turns, copies: suffixes.filter((own) => own !== turns).join(":") };
}

const itemsOf = (notation) => (notation ? notation.split(",").map(parse) : []);
const written = ({ name, turns, copies }) => [name, turns, copies].filter(Boolean).join(":");

export class TilePicker {
  constructor(home, view) {
    const [list, offers] = [element("div", { className: "tiles" }), element("div", { className: "tiles" })];
    Object.assign(this, { view, list, offers, drawing: this.pad(), remark: element("p", { className: "hint", role: "status" }) });
    this.sieve = new Task("unlisted", "Reading the tile");
    home.className = "tiles";
    home.append(list, element("details", {}, element("summary", {}, "Add a tile"), offers, this.drawing, this.form(), this.remark));
  }

  show(grid = "square") {
    const { tiles } = this.view.texts;
    if (tiles !== this.notation) this.remark.textContent = "";
    // An edit inside a row leaves the rows in place, so the keyboard keeps its focus.
    if (tiles !== this.notation && !this.list.contains(this.view.source instanceof Node ? this.view.source : null)) this.items = itemsOf(tiles);
    Object.assign(this, { notation: tiles, grid, catalogue: names.to({})?.[grid] });
    rebuild(this.list, [this.items, this.catalogue], () => this.items.map((item) => this.row(item)));
    rebuild(this.offers, [this.catalogue], () => this.palette());
    this.drawing.hidden = grid !== "square";
  }

  preview(name) {
    const { tiles = {}, sets = [] } = this.catalogue ?? {};
    const drawn = this.grid === "square" && /^[X./]{1,200}$/.test(name) && cellsOf(name);
    const cells = Object.hasOwn(tiles, name) ? tiles[name] : drawn;
    if (!cells) return element("span", { className: "hint" }, sets.includes(name) ? "set" : "");
    return figure({ grid: this.grid }, cells, { cell: this.grid === "square" ? 9 : 14, room: 30, label: name });
  }

  change(items, source = null) {
    this.view.edit({ tiles: items.map(written).join(",") }, source);
  }

  /** A shape that is listed already keeps its row and its limits, unless new ones are given. */
  async add(added) {
    const { notation, grid } = this;
    const reply = await this.sieve.run({ tiles: notation, added, grid });
    if (!reply || notation !== this.notation) return;
    const fresh = (reply.items ?? []).map(parse);
    this.remark.textContent = fresh.length ? "" : sentence(reply.error ?? "that shape is in the list already");
    if (fresh.length) this.change([...this.items.filter((item) => !fresh.some((own) => own.name === item.name)), ...fresh]);
  }

  row(item) {
    const usual = item.name === "tetris" ? "one-sided" : "free";
    const turns = element("select", { ariaLabel: `Turns of ${item.name}` }, ...TURNS.map((own) => new Option(own)));
    turns.value = item.turns || usual;
    const copies = element("input", {
      value: item.copies, placeholder: "any", ariaLabel: `Copies of ${item.name}`, title: "Copies: 2, 0-1 or 3-",
    });
    turns.oninput = copies.oninput = ({ target }) => {
      Object.assign(item, { turns: turns.value === usual ? "" : turns.value, copies: copies.value.trim().replace(/^any$/i, "") });
      this.change(this.items, target);
    };
    const onclick = () => this.change(this.items.filter((own) => own !== item));
    const remove = element("button", { ariaLabel: `Remove ${item.name}`, onclick }, "×");
    const name = element("span", { title: item.name }, item.name);
    return element("div", { className: "tile" }, this.preview(item.name), name, turns, copies, remove);
  }

  palette() {
    const { tiles = {}, sets = [] } = this.catalogue ?? {};
    const button = (name, face) => element("button", { title: name, ariaLabel: `Add ${name}`, onclick: () => this.add(name) }, face);
    return [
      element("div", { className: "palette" }, ...Object.keys(tiles).map((name) => button(name, this.preview(name)))),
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

  pad() {
    const cells = Array.from({ length: PAD * PAD }, (_, at) =>
      element("button", { ariaPressed: "false", ariaLabel: `Cell ${Math.floor(at / PAD)},${at % PAD}` }));
    const done = element("button", { disabled: true }, "Add my drawing");
    const chosen = () => cells.flatMap((cell, at) => (cell.ariaPressed === "true" ? [at] : []));
    for (const cell of cells) {
      cell.onclick = () => {
        cell.ariaPressed = String(cell.ariaPressed !== "true");
        done.disabled = !chosen().length;
      };
    }
    done.onclick = () => {
      const used = chosen();
      const span = (values) => Array.from({ length: Math.max(...values) - Math.min(...values) + 1 }, (_, n) => Math.min(...values) + n);
      const [rows, cols] = [span(used.map((at) => Math.floor(at / PAD))), span(used.map((at) => at % PAD))];
      const picture = rows.map((row) => cols.map((col) => (used.includes(row * PAD + col) ? "X" : ".")).join("")).join("/");
      this.add(used.length > 1 ? picture : "monomino");
      for (const cell of cells) cell.ariaPressed = "false";
      done.disabled = true;
    };
    return element("div", { className: "row" }, element("div", { className: "pad" }, ...cells), done);
  }
}
