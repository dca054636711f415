// Choosing and drawing tiles. The choice is a string in the command line's notation.

import { Answer, Task } from "./answers.js";
import { element, rebuild, sentence } from "./dom.js";
import { cellsOf, figure } from "./grids.js";
import { Pad } from "./pad.js";

const TURNS = ["free", "one-sided", "fixed"];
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
    Object.assign(this, { view, list, offers, pad: new Pad((drawn) => this.add(drawn)), remark: element("p", { className: "hint", role: "status" }) });
    this.sieve = new Task("unlisted", "Reading the tile");
    home.className = "tiles";
    list.dataset.list = "";
    home.append(list, element("details", {}, element("summary", {}, "Add a tile"), offers, this.pad.node, this.form(), this.remark));
  }

  show(grid = "square") {
    const { tiles } = this.view.texts;
    if (tiles !== this.notation) this.remark.textContent = "";
    // An edit inside a row leaves the rows in place, so the keyboard keeps its focus.
    if (tiles !== this.notation && !this.list.contains(this.view.source instanceof Node ? this.view.source : null)) this.items = itemsOf(tiles);
    Object.assign(this, { notation: tiles, grid, catalogue: names.to({})?.[grid] });
    rebuild(this.list, [this.items, this.catalogue], () => this.items.map((item) => this.row(item)));
    rebuild(this.offers, [this.catalogue], () => this.palette());
    this.pad.show(grid);
  }

  preview(name) {
    const { tiles = {}, sets = [] } = this.catalogue ?? {};
    const [body] = name.replace(/^.*=/, "").split("@");
    const drawn = /^[XAV./]{1,200}$/.test(body) && cellsOf(body, { X: "on", A: "on", V: "on" });
    const cells = Object.hasOwn(tiles, body) ? tiles[body] : drawn?.length && drawn;
    if (!cells) return element("span", { className: "hint" }, sets.includes(name) ? "set" : "");
    // A drawing's first cell says which positions hold hexagons, or triangles that point up.
    const phase = cells === drawn && this.grid !== "square" ? (drawn[0][0] + drawn[0][1] + /^[./]*A/.test(body)) % 2 : 0;
    return figure({ grid: this.grid, phase }, cells, { cell: this.grid === "square" ? 9 : 14, room: 30, label: name });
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
}
