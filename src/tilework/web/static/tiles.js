// Choosing and drawing tiles. The choice is a string in the command line's notation.

import { call } from "./calls.js";
import { element, shape } from "./dom.js";

const TURNS = ["free", "one-sided", "fixed"];
const PAD = 5;
const catalogue = await call("tile_names", {});

function parse(item) {
  const [name, ...suffixes] = item.split(":");
  const turns = suffixes.find((own) => TURNS.includes(own)) ?? "";
  return { name, turns, copies: suffixes.find((own) => !TURNS.includes(own)) ?? "" };
}

const written = ({ name, turns, copies }) => [name, turns, copies].filter(Boolean).join(":");

function preview(name) {
  const known = Object.hasOwn(catalogue.tiles ?? {}, name) && catalogue.tiles[name];
  const picture = known || (/^[X./]{1,200}$/.test(name) && name);
  if (!picture) return element("span", { className: "hint" }, catalogue.sets?.includes(name) ? "set" : "");
  const rows = picture.split("/");
  return shape(picture, Math.min(9, 30 / Math.max(rows.length, rows[0].length)));
}

export class TilePicker {
  constructor(home, change) {
    Object.assign(this, { change, items: [], list: element("div", { className: "tiles" }) });
    home.className = "tiles";
    home.append(this.list, this.adder());
  }

  show(notation) {
    if (notation === this.notation) return;
    this.notation = notation;
    this.items = notation.split(",").filter(Boolean).map(parse);
    this.list.replaceChildren(...this.items.map((item) => this.row(item)));
  }

  /** An edit inside a row leaves the rows in place, so the keyboard keeps its focus. */
  edited(items, inPlace = false) {
    const notation = items.map(written).join(",");
    if (inPlace) this.notation = notation;
    this.change(notation);
  }

  add(notation) {
    const fresh = notation.split(",").map((own) => parse(own.trim())).filter((own) => own.name);
    this.edited([...this.items.filter((item) => !fresh.some((own) => own.name === item.name)), ...fresh]);
  }

  row(item) {
    const usual = item.name === "tetris" ? "one-sided" : "free";
    const turns = element("select", { ariaLabel: `Turns of ${item.name}` }, ...TURNS.map((own) => new Option(own)));
    turns.value = item.turns || usual;
    const copies = element("input", {
      value: item.copies, placeholder: "any", ariaLabel: `Copies of ${item.name}`, title: "Copies: 2, 0-1 or 3-",
    });
    turns.onchange = copies.onchange = () => {
      Object.assign(item, { turns: turns.value === usual ? "" : turns.value, copies: copies.value.trim() });
      this.edited(this.items, true);
    };
    const onclick = () => this.edited(this.items.filter((own) => own !== item));
    const remove = element("button", { ariaLabel: `Remove ${item.name}`, onclick }, "×");
    const name = element("span", { title: item.name }, item.name);
    return element("div", { className: "tile" }, preview(item.name), name, turns, copies, remove);
  }

  adder() {
    const button = (name, face) => element("button", { title: name, ariaLabel: `Add ${name}`, onclick: () => this.add(name) }, face);
    const typed = element("input", { placeholder: "2x3, or red=monomino:2", ariaLabel: "Tile notation" });
    const form = element("form", { className: "row" }, typed, element("button", {}, "Add"));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.add(typed.value);
      typed.value = "";
    };
    return element("details", {},
      element("summary", {}, "Add a tile"),
      element("div", { className: "palette" }, ...Object.keys(catalogue.tiles ?? {}).map((name) => button(name, preview(name)))),
      element("div", { className: "row" }, ...(catalogue.sets ?? []).map((name) => button(name, name))),
      this.pad(), form);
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
