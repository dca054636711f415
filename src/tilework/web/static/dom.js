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

/** A small drawing of a picture such as "XX/X.", with `mark` coloured and `faint` in grey. */
export function shape(picture, cell, mark = "X", faint = "") {
  const rows = picture.split("/");
  const width = Math.max(...rows.map((row) => row.length));
  const squares = rows.flatMap((row, y) =>
    [...row].flatMap((own, x) =>
      own === mark || own === faint
        ? [svgElement("rect", { x: x + 0.05, y: y + 0.05, width: 0.9, height: 0.9, rx: 0.12, class: own === mark ? "on" : "" })]
        : []));
  const size = { width: width * cell, height: rows.length * cell, viewBox: `0 0 ${width} ${rows.length}` };
  return svgElement("svg", { ...size, class: "shape", role: "img", "aria-label": picture }, ...squares);
}

/** Digits in groups of three, while the number is short enough to read. */
export const grouped = (digits) => (String(digits).length > 40 ? String(digits) : BigInt(digits).toLocaleString("en-US"));

export function showCount(output, reply) {
  output.dataset.count = reply.count ?? "";
  output.textContent = reply.error ? sentence(reply.error) : grouped(reply.count);
  output.className = reply.error ? "big failed" : reply.count.length > 27 ? "big long" : "big";
}

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;

export function clamp(value, low, high) {
  return value < low ? low : value > high ? high : value;
}

/** A whole number from the address or a field, or `usual` if it is none. */
export function whole(text, low, high, usual) {
  return /^\d+$/.test(text ?? "") ? clamp(Number(text), low, high) : usual;
}

export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
