// One row of the list of tiles: its picture, whose marks can be clicked, its turns and its copies.
// The controls last as long as the row, so that no reply takes the focus or a click from them.

import { element, inkOn, isShortcut, rebuild } from "./dom.js";
import { figure } from "./grids.js";
import { withoutCommas } from "./numbers.js";

const TURNS = ["free", "one-sided", "fixed"];
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const MARKED_PIXELS = 64;

/** The mark after this one: among those that other sides have, and one letter that none has. */
function nextMark(mark, every, withCapitals) {
  const others = every.toSpliced(every.indexOf(mark), 1);
  const fresh = LETTERS.find((letter) => !others.some((own) => own.toLowerCase() === letter)) ?? [];
  const cases = (own) => (withCapitals ? [own.toLowerCase(), own.toUpperCase()] : own);
  const cycle = [...new Set(others.concat(fresh).flatMap(cases))].sort((one, other) => one.localeCompare(other, "en"));
  return cycle[(cycle.indexOf(mark) + 1) % cycle.length];
}

export class TileRow {
  constructor(picker, at) {
    const [picture, name] = [element("div"), element("span")];
    const turns = element("select", {}, ...TURNS.map((own) => new Option(own)));
    const copies = element("input", { title: "Copies: 2, 0-1 or 3-" });
    const remove = element("button", { onclick: () => picker.replace(at, null) }, "×");
    const change = (changes, source) => picker.replace(at, { ...this.row, ...changes }, source);
    turns.oninput = () => change({ turns: turns.value === this.row.usualTurns ? "" : turns.value }, turns);
    // A sign of the notation would end the suffix. As a semicolon it stays inside, and is refused there.
    copies.oninput = () => change({ copies: withoutCommas(copies.value.trim()).replace(/^any$/i, "").replace(/[:=]/g, ";") }, copies);
    Object.assign(this, { picker, picture, name, turns, copies, remove, change });
    this.node = element("div", { className: "tile" }, picture, name, turns, copies, remove);
  }

  /** `row` is what the server says of the item. Until it has, the row claims nothing. */
  show(item, row) {
    const { turns, copies } = this;
    const name = row?.name ?? item;
    this.row = row;
    Object.assign(this.name, { textContent: name, title: name });
    Object.assign(turns, { ariaLabel: `Turns of ${name}`, disabled: !row, value: row?.turns || (row?.usualTurns ?? "") });
    Object.assign(copies, { ariaLabel: `Copies of ${name}`, disabled: !row, placeholder: row ? row.usualCopies || "any" : "" });
    this.picker.view.fill(copies, row?.copies ?? "");
    this.remove.ariaLabel = `Remove ${name}`;
    this.node.classList.toggle("marked", Boolean(row?.sides));
    rebuild(this.picture, [JSON.stringify([this.picker.grid, row?.cells, row?.isSet, row?.sides])], () => this.drawing());
    this.picture.firstElementChild?.setAttribute("aria-label", name);
    if (row?.sides) this.showMarks();
  }

  drawing() {
    const [{ cells, sides, isSet } = {}, { grid }] = [this.row, this.picker];
    if (!cells) return isSet ? [element("span", { className: "hint" }, "set")] : [];
    if (!sides) return [figure({ grid }, cells, { cell: grid === "square" ? 9 : 14, room: 30 })];
    const drawing = figure({ grid }, cells.map((cell) => [...cell, "open"]), { cell: MARKED_PIXELS, room: MARKED_PIXELS, patches: sides });
    drawing.role = "group";
    drawing.querySelectorAll("path").forEach((side, at) => {
      Object.assign(side, { role: "button", tabIndex: 0, onclick: () => this.advance(at), onkeydown: (event) => this.obey(event, at) });
    });
    return [drawing];
  }

  showMarks() {
    const { marks, sides } = this.row;
    this.picture.querySelectorAll("path").forEach((side, at) => {
      const colour = this.picker.paints[marks[at]] ?? sides[at].colour;
      side.setAttribute("fill", colour);
      side.ariaLabel = `Side ${at + 1}, marked ${marks[at]}`;
      side.nextElementSibling.setAttribute("fill", inkOn(colour));
      side.nextElementSibling.textContent = marks[at];
    });
  }

  advance(side) {
    const { picker, row } = this;
    this.mark(side, nextMark(row.marks[side], picker.marksOf(picker.notation) ?? row.marks, picker.withCapitals));
  }

  mark(side, mark) {
    const marks = this.row.marks.with(side, mark);
    this.change({ marks, name: `${this.row.unmarked}@${marks.join("")}` });
  }

  obey(event, side) {
    if (isShortcut(event) || !/^(Enter|[ \p{L}\p{N}_])$/u.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation(); // a letter is a key of the game too
    ["Enter", " "].includes(event.key) ? this.advance(side) : this.mark(side, event.key);
  }
}
