// A view's one state. It is the text of the address, key by key, exactly as it was typed.
// The controls show that text, and the requests are made from its reading.

import { $, sentence } from "./dom.js";
import { echoMessages } from "./messages.js";
import { readInteger } from "./numbers.js";

const ADDRESS_MILLISECONDS = 120; // browsers limit how often the address may change
const MAX_STEPS_LENGTH = 1e6; // characters, of the five million or so that a tab may store

export class Fault extends Error {}

export const verbatim = (text) => text;

export const whole = (what, low, high) => (text) => {
  const number = readInteger(text);
  if (number !== null && number >= low && number <= high) return Number(number);
  throw new Fault(`${what} must be a whole number from ${low} to ${high.toLocaleString("en-US")}`);
};

export const oneOf = (what, ...words) => (text) => {
  if (words.includes(text.toLowerCase())) return text.toLowerCase();
  throw new Fault(`${what} must be one of ${words.filter(Boolean).join(", ")}; not “${text}”`);
};

export const flag = (what) => (text) => {
  if (/^(|1|true|yes|on|0|false|no|off)$/i.test(text)) return !/^(0|false|no|off)$/i.test(text);
  throw new Fault(`${what} must be 0 or 1, not “${text}”`);
};

/** In an address + stands for a space. But a person who types 1e9+7 there means a sum. */
function parsed(query) {
  const sums = query.replace(/\b(mod|length|height|column|order|hole|at|index|seed)=[^&]*/g, (pair) =>
    /%2B/i.test(pair) ? pair : pair.replace(/(?<=\d)\+(?=\d)/g, "%2B"));
  return Object.fromEntries(new URLSearchParams(sums));
}

const written = (text) => encodeURIComponent(text).replace(/%2F|%2C|%3A|%3B|%40/g, decodeURIComponent);

function attempt(reader, text) {
  try {
    return { text, value: reader(text) };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { fault: error.message };
  }
}

// What is stored lasts as long as the tab, so a reload loses nothing.
const stored = (key) => JSON.parse(sessionStorage.getItem(key));
const store = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));

let current = null;
export function redraw() {
  if (!current) return;
  current.render(current.values);
  echoMessages();
}

export class View {
  /** `keys` gives for each its usual text and its reader. It is a function of the values before it. */
  constructor(name, keys, render, { undoable = false } = {}) {
    Object.assign(this, { name, keys, render, undoable, good: {} }, stored(`${name} state`), stored(`${name} steps`) ?? { past: [], future: [] });
    this.link = document.querySelector(`nav [data-view="${name}"]`);
    this.link.hash = this.address;
    this.fields = [...$(name).querySelectorAll("[data-key]")];
    for (const field of this.fields) {
      const text = () => (field.type === "checkbox" ? Number(field.checked) : field.value);
      field.oninput = () => this.edit({ [field.dataset.key]: text() }, field);
    }
    $(name).addEventListener("focusout", ({ target }) => target === this.source && (this.source = null));
  }

  get isShown() { return current === this; }

  /** A line is the states that follow from one address. Back and Forward lead to the last state of a line. */
  open(asked) {
    clearTimeout(current?.timer);
    current = this;
    const visited = history.state?.line;
    const query = (visited && stored(visited)) ?? asked;
    const isNew = query !== this.query;
    if (isNew && this.typed) this.keepStep();
    if (isNew) this.good = {};
    this.line = visited ?? (isNew ? `line ${Math.random()}` : this.line);
    history.replaceState({ line: this.line }, "");
    this.knownHash = location.hash;
    this.become(parsed(query));
  }

  /** Change some keys; null gives the usual text. `source` is the field being typed in, or a stroke. */
  set(changes, source = null) {
    const known = Object.entries({ ...this.typed, ...changes }).filter(([key, text]) => key in this.keys && text !== null);
    this.become(Object.fromEntries(known.map(([key, text]) => [key, String(text)])), source);
  }

  /** The same, as a step that can be undone. Changes from one source are one step. */
  edit(changes, source = null) {
    if (!source || source !== this.source) this.keepStep();
    this.set({ ...this.resets?.(changes), ...changes }, source);
  }

  keepStep() {
    if (!this.undoable) return;
    [this.past, this.future] = [[...this.past, this.typed], []];
    while (JSON.stringify(this.past).length > MAX_STEPS_LENGTH) this.past.shift();
    this.storeSteps();
  }

  storeSteps() { store(`${this.name} steps`, { past: this.past, future: this.future }); }

  undo() { this.travel(this.past, this.future); }
  redo() { this.travel(this.future, this.past); }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.typed);
    this.become(from.pop());
    this.storeSteps();
  }

  /** Show a text in a field, but never under the hands of someone who is typing there. */
  fill(field, text) {
    if (field !== this.source && field.value !== String(text)) field.value = text;
  }

  become(typed, source = null) {
    Object.assign(this, { typed, source });
    this.read();
    for (const field of this.fields) {
      const { key } = field.dataset;
      if (field.type === "checkbox") field.checked = this.values[key];
      else this.fill(field, field.matches("select") ? this.values[key] : this.texts[key]);
    }
    $(`${this.name}-fault`).textContent = this.fault ? sentence(this.fault) : "";
    this.link.hash = this.address;
    store(`${this.name} state`, { typed, query: this.query, line: this.line });
    store(this.line, this.query);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.remember(), ADDRESS_MILLISECONDS);
    redraw();
  }

  /** A key at fault keeps its last good value, so that the controls work; but nothing may be asked then. */
  read() {
    const [values, texts, pairs] = [{}, {}, []];
    const strangers = Object.keys(this.typed).filter((key) => !Object.hasOwn(this.keys, key));
    const faults = strangers.map((key) => `this view has no setting “${key}”`);
    for (const [key, describe] of Object.entries(this.keys)) {
      const [usual, reader] = describe(values);
      texts[key] = this.typed[key] ?? String(usual);
      if (texts[key] !== String(usual)) pairs.push([key, texts[key]]);
      const tries = [texts[key], this.good[key] ?? String(usual), String(usual)].map((text) => attempt(reader, text));
      if (tries[0].fault) faults.push(tries[0].fault);
      ({ value: values[key], text: this.good[key] } = tries.find((own) => !own.fault));
    }
    pairs.push(...strangers.map((key) => [key, this.typed[key]]));
    const query = pairs.map((pair) => pair.map(written).join("=")).join("&");
    Object.assign(this, { values, texts, query, fault: faults[0] });
  }

  /** The text of a key in some state. Its usual text must depend on no other key. */
  textIn(typed, key) { return typed[key] ?? String(this.keys[key]({})[0]); }

  get address() { return `#${this.name}${this.query ? `?${this.query}` : ""}`; }

  addressWithout(key) {
    return `#${this.name}?${this.query.split("&").filter((pair) => !pair.startsWith(`${key}=`)).join("&")}`;
  }

  /** A new address is announced a moment after it is set, and must survive until then. */
  remember() {
    if (!this.isShown || location.hash !== this.knownHash) return;
    history.replaceState({ line: this.line }, "", this.address);
    this.knownHash = location.hash;
  }
}

/** An address that leads to a view in some state. */
export const addressOf = (name, state) =>
  `#${name}?${Object.entries(state).map((pair) => pair.map(written).join("=")).join("&")}`;

// A link leaves this entry of the history for good, so it must hold the last change.
addEventListener("click", ({ target }) => target.closest?.("a[href^='#']") && current?.remember(), true);

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!current?.undoable || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if (event.target.matches("[data-draft]") && event.target.value) return;
  event.preventDefault();
  key === "y" || event.shiftKey ? current.redo() : current.undo();
});
