// Building elements. Strings always become text, never markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const builtFrom = new WeakMap();

/** Fill a node again only when what it shows has changed, so that focus and selections stay. */
export function rebuild(node, inputs, children) {
  if (builtFrom.get(node)?.every((old, at) => old === inputs[at])) return;
  builtFrom.set(node, inputs);
  node.replaceChildren(...children());
}

export const hint = (...content) => element("p", { className: "hint" }, ...content);

const MAX_GROUPED = 45;
const MAX_SHOWN = 240;

/** The commas are drawn by the style sheet, so a copy has bare digits. */
export function digits(number) {
  const text = String(number);
  const groups = /^\d+$/.test(text) && text.length <= MAX_GROUPED ? text.split(/(?=(?:\d{3})+$)/) : [text];
  return element("span", { className: "digits" }, ...groups.map((group) => element("span", {}, group)));
}

/** A count, whole; a very long one is folded under its length. Or the reason why there is none. */
export function showCount(output, reply) {
  const count = reply?.count ?? "";
  output.dataset.count = count;
  output.className = reply?.error ? "big failed" : count.length > 27 ? "big long" : count.length > 15 ? "big wide" : "big";
  rebuild(output, [reply], () => {
    if (!count) return reply?.error ? [sentence(reply.error)] : [];
    const copy = element("button", { className: "copy", ariaLabel: "Copy the count", onclick: () => navigator.clipboard.writeText(count) });
    const summary = element("summary", {}, `A number of ${count.length.toLocaleString("en-US")} digits`);
    return [count.length > MAX_SHOWN ? element("details", {}, summary, digits(count)) : digits(count), copy];
  });
}

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${/[.?!]$/.test(text) ? "" : "."}`;

export const plural = (number, noun) => `${number.toLocaleString("en-US")} ${noun}${number === 1 ? "" : "s"}`;

export const quoted = (word) => (/^[\w.,:/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

export function clamp(value, low, high) {
  return value < low ? low : value > high ? high : value;
}

export const INK = "#1d2330";
export const rgb = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

export function inkOn(colour) {
  const [red, green, blue] = rgb(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 125 ? INK : "#fff";
}

export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Such keys belong to the browser, as Alt+Left does. */
export const isShortcut = (event) => event.altKey || event.ctrlKey || event.metaKey;
