// The DP cell by cell: the front on the board, each profile with its count, and where that came from.

import { $, digits, element, hint, rebuild } from "./dom.js";
import { figure } from "./grids.js";
import { cellsIn } from "./painting.js";
import { redraw } from "./state.js";

export class Stepper {
  constructor(view) {
    this.view = view;
    $("step-back").onclick = () => view.set({ step: view.values.step - 1 });
    $("step-next").onclick = () => view.set({ step: view.values.step + 1 });
  }

  show(steps, outline) {
    const { step } = this.view.values;
    const now = outline && steps?.[step];
    if (now !== this.now) this.pointed = null;
    Object.assign(this, { steps, outline, now });
    [$("step-back").disabled, $("step-next").disabled] = [step === 0, !steps || step + 1 >= steps.length];
    const words = now?.cell ? `After the cell ${now.cell}: ${step} of ${steps.length - 1}` : "At the start";
    $("step-text").textContent = now ? words : steps ? `The steps run from 0 to ${steps.length - 1}, not to ${step}.` : "";
    rebuild($("step-profiles"), [now], () => now?.profiles.map((profile) => this.card(profile, step)) ?? []);
    now?.profiles.forEach((profile, at) => ($("step-profiles").children[at].ariaPressed = String(profile === this.pointed)));
    rebuild($("step-sources"), [now, this.pointed], () => (now ? this.sources(step) : []));
  }

  /** Each cell of the board, with its class at a step. */
  states(step, profile) {
    const [done, ahead] = [this.steps.slice(1, step + 1).map((own) => `${own.cell}`), profile?.covered.map(String) ?? []];
    return cellsIn(this.outline).map((cell) => [...cell, done.includes(`${cell}`) ? "done" : ahead.includes(`${cell}`) ? "on" : "open"]);
  }

  drawn(step, profile) {
    return figure(this.outline, this.states(step, profile), { cell: 12, room: 84, label: `covered ahead: ${profile.covered.join(" ") || "nothing"}` });
  }

  card(profile, step) {
    const point = () => {
      this.pointed = profile;
      redraw();
    };
    return element("button", { onpointerenter: point, onfocus: point, onclick: point },
      this.drawn(step, profile), element("strong", {}, digits(profile.count)), element("span", { className: "hint" }, profile.used));
  }

  sources(step) {
    if (!step) return [hint("Nothing is covered yet, in one way.")];
    if (!this.now.profiles.length) return [hint("No profile is left, so there is no tiling.")];
    if (!this.pointed) return [hint("Point at a profile to see where its count came from.")];
    const parts = this.pointed.moves.map(([origin, words], at) => {
      const before = this.steps[step - 1].profiles[origin];
      return element("span", { className: "source" }, at ? "+" : "=", this.drawn(step - 1, before),
        element("strong", {}, digits(before.count)), element("span", { className: "hint" }, words));
    });
    return [element("strong", {}, digits(this.pointed.count)), ...parts];
  }

  draw(surface) {
    if (!this.now) return;
    const colours = { done: surface.theme("soft"), on: surface.theme("accent") };
    for (const [row, col, state] of this.states(this.view.values.step, this.pointed)) {
      if (state in colours) surface.fill(row, col, colours[state], surface.theme("card"));
    }
    if (this.now.cell) surface.dot(...this.now.cell, surface.room / 6, surface.theme("card"));
  }
}
