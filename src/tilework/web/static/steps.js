// The DP cell by cell: the front on the board, each profile with its count, and where that came from.

import { $, digits, element, hint, rebuild } from "./dom.js";
import { figure, pictured } from "./grids.js";
import { cellsIn } from "./painting.js";
import { redraw } from "./state.js";

const mask = ({ bits }) => element("code", { title: "its bitmask, as in dp[i][mask]" }, bits);

export class Stepper {
  constructor(view) {
    this.view = view;
    $("step-back").onclick = () => this.go(view.values.step - 1);
    $("step-next").onclick = () => this.go(view.values.step + 1);
  }

  go(step) {
    if (step >= 0 && step < this.steps?.length) this.view.set({ step });
  }

  /** To the step that visits a cell. */
  visit(cell) {
    this.go(this.steps?.findIndex((own) => `${own.cell}` === `${cell}`));
  }

  /** Whether the key is one that steps. */
  obey(key) {
    const { step } = this.view.values;
    const steps = { ArrowRight: step + 1, ArrowLeft: step - 1, Home: 0, End: this.steps?.length - 1 };
    const cards = { ArrowDown: 1, ArrowUp: -1 };
    if (key in steps) this.go(steps[key]);
    else if (key in cards && this.now && $("board").querySelector(".stage").contains(document.activeElement)) this.chooseNext(cards[key]);
    else return false;
    return true;
  }

  chooseNext(step) {
    const card = $("step-profiles").children[this.now.profiles.indexOf(this.pointed) + step];
    card?.focus();
    card?.click();
  }

  show(trace, reading) {
    const [{ step }, steps] = [this.view.values, trace?.steps];
    const now = reading?.outline && steps?.[step];
    if (now !== this.now) {
      this.isPinned = false;
      this.point(now?.profiles[0]);
    }
    Object.assign(this, { steps, reading, now });
    [$("step-back").disabled, $("step-next").disabled] = [step === 0, !steps || step + 1 >= steps.length];
    const words = now?.cell ? `After the cell ${now.cell}: ${step} of ${steps.length - 1}` : "At the start";
    $("step-text").textContent = now ? words : "";
    this.fault = reading?.outline && steps && !now ? `the steps run from 0 to ${steps.length - 1}, not to ${step}` : null;
    rebuild($("step-profiles"), [now], () => now?.profiles.map((profile) => this.card(profile, step)) ?? []);
    now?.profiles.forEach((profile, at) => ($("step-profiles").children[at].ariaPressed = String(profile === this.pointed)));
    rebuild($("step-sources"), [now, this.pointed], () => (now ? this.sources(step) : []));
    rebuild($("step-answer"), [now, this.view.values.alike], () => (now && now === steps.at(-1) ? this.answer(trace.count) : []));
  }

  /** The board shows one of the moves into a profile: at first, one that lays a piece. */
  point(profile) {
    Object.assign(this, { pointed: profile, piece: profile?.pieces.find((cells) => cells.length) ?? [] });
  }

  answer(count) {
    const which = this.now.profiles.some((profile) => profile.used) ? " that keep to the limits on copies" : "";
    const meaning = this.view.values.alike ? "counts the tilings before symmetric ones are taken as one" : "is the answer";
    return [`Every cell is visited, and nothing sticks out. So the number of the ways${which}, `, digits(count), `, ${meaning}.`];
  }

  /** Each cell of the board, with its class at a step. */
  states(step, profile, piece = []) {
    const classes = new Map([
      ...this.steps.slice(1, step + 1).map((own) => [`${own.cell}`, "done"]),
      ...(profile?.covered ?? []).map((cell) => [`${cell}`, "on"]),
      ...piece.map((cell) => [`${cell}`, "new"]),
    ]);
    return cellsIn(this.reading.outline).map((cell) => [...cell, classes.get(`${cell}`) ?? "open"]);
  }

  drawn(step, profile, piece = [], label = `covered ahead: ${profile.covered.join(" ") || "nothing"}`) {
    return figure(this.reading.outline, this.states(step, profile, piece), { cell: 12, room: 72, label });
  }

  /** Only a mouse that moves chooses a profile, and only until one is clicked: the way to its moves crosses others. */
  card(profile, step) {
    const choose = () => {
      this.point(profile);
      redraw();
    };
    const onclick = () => {
      this.isPinned = true;
      choose();
    };
    const onpointermove = ({ pointerType }) => pointerType === "mouse" && !this.isPinned && profile !== this.pointed && choose();
    const used = element("span", { className: "hint" }, ...pictured(profile.used, this.reading));
    return element("button", { onclick, onpointermove }, this.drawn(step, profile), mask(profile), element("strong", {}, digits(profile.count)), used);
  }

  /** A move is shown on the board when it is pointed at, or has the focus. */
  source(piece, ...children) {
    const onclick = () => {
      this.piece = piece;
      redraw();
    };
    return element("button", { className: "source", onclick, onfocus: onclick, onpointerenter: onclick }, ...children);
  }

  sources(step) {
    const { pointed } = this;
    if (!step) return [hint("Nothing is covered yet, in one way.")];
    if (!pointed) return [hint("No profile is left, so there is no tiling.")];
    const parts = pointed.moves.flatMap(([origin, words], at) => {
      const [before, piece] = [this.steps[step - 1].profiles[origin], pointed.pieces[at]];
      const note = element("span", { className: "hint" }, piece.length ? /times \S+$/.exec(words)?.[0] ?? "" : words);
      const drawing = this.drawn(step - 1, before, piece, words);
      return [at ? "+" : "=", this.source(piece, drawing, mask(before), element("strong", {}, digits(before.count)), note)];
    });
    return [element("strong", {}, digits(pointed.count)), ...parts];
  }

  draw(surface) {
    if (!this.now) return;
    const colours = { done: surface.theme("soft"), on: surface.theme("accent"), new: surface.theme("fresh") };
    for (const [row, col, state] of this.states(this.view.values.step, this.pointed, this.piece)) {
      if (state in colours) surface.fill(row, col, colours[state], surface.theme("card"));
    }
    surface.outline(this.piece, surface.theme("text"));
    surface.canvas.dataset.marked = this.piece.join(" ");
    if (this.now.cell) surface.dot(...this.now.cell, surface.room / 6, surface.theme("card"));
  }
}
