// The usual rules as choices. Each stands for some words of the view's `rules`, and shows whether they are there.

import { $, rebuild } from "./dom.js";

const wordsOf = (rules) => rules.split(",").map((word) => word.trim()).filter(Boolean);
const isBorder = (word) => /^border:/i.test(word);

/** A rule for each small letter whose capital is a mark too. A rule may name only marks that are in use. */
const pairsOf = (marks) =>
  [...new Set(marks)].filter((mark) => mark !== mark.toUpperCase() && marks.includes(mark.toUpperCase()))
    .sort().map((mark) => `meet:${mark}/${mark.toUpperCase()}`);

export class RuleChoices {
  constructor(view, picker) {
    Object.assign(this, { view, picker, marks: [], boxes: [...document.querySelectorAll("[data-rule]")] });
    for (const box of this.boxes) box.oninput = () => this.choose((word) => this.isNamed(box, word), box.checked ? [box.dataset.rule] : []);
    $("capitals").oninput = ({ target }) => {
      picker.withCapitals = target.checked;
      this.choose((word) => this.pairs.includes(word), target.checked ? this.pairs : []);
    };
    $("border").oninput = ({ target }) => this.choose(isBorder, target.value ? [`border:${target.value}`] : []);
  }

  get words() { return wordsOf(this.view.values.rules); }
  get pairs() { return pairsOf(this.marks); }

  isNamed(box, word) { return word.toLowerCase() === box.dataset.rule; }

  rulesWith(isReplaced, words) {
    return [...this.words.filter((word) => !isReplaced(word)), ...words].join();
  }

  choose(isReplaced, words) {
    const rules = this.rulesWith(isReplaced, words);
    if (rules !== this.words.join()) this.view.edit({ rules });
  }

  /** What a new list of tiles changes: small letters go on meeting their capitals. */
  following(tiles) {
    const marks = this.picker.withCapitals && this.picker.marksOf(tiles);
    return marks ? { rules: this.rulesWith((word) => this.pairs.includes(word), pairsOf(marks)) } : {};
  }

  show() {
    const { picker, words } = this;
    this.marks = picker.marksOf(picker.notation) ?? [];
    for (const box of this.boxes) box.checked = words.some((word) => this.isNamed(box, word));
    // With no such pair among the marks, the choice waits for one.
    if (this.pairs.length) picker.withCapitals = this.pairs.every((pair) => words.includes(pair));
    Object.assign($("capitals"), { checked: Boolean(picker.withCapitals && this.marks.length), disabled: !this.marks.length });
    const chosen = words.find(isBorder)?.slice("border:".length) ?? "";
    const offered = [...new Set([...this.marks, chosen])].filter((mark) => mark && mark !== "_").sort();
    rebuild($("border"), [offered.join()], () => [new Option("any mark", ""), ...offered.map((mark) => new Option(mark))]);
    Object.assign($("border"), { value: chosen, disabled: !offered.length });
  }
}
