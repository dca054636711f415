// A strip: the DP column by column, its matrix and equations, and the law that they lead to.

import { Answer } from "./answers.js";
import { $, digits, element, hint, quoted, rebuild, sentence, showCount, svgElement } from "./dom.js";
import { cellsOf, figure, pictured } from "./grids.js";
import { verbatim, View, whole } from "./state.js";
import { TilePicker } from "./tiles.js";

const MAX_HEIGHT = 24;
const MAX_COLUMN = 500;
const MAX_TABLE = 32;

export const view = new View("strip", {
  height: () => [3, whole("the height", 1, MAX_HEIGHT)],
  tiles: () => ["domino", verbatim],
  column: () => [2, whole("the column", 0, MAX_COLUMN)],
  length: () => [30, (text) => text.trim()],
  mod: () => ["", (text) => text.trim().replace(/^none$/i, "")],
}, render);

const picker = new TilePicker($("strip-tiles"), view);
const systems = new Answer("system", "Listing the profiles");
const columns = new Answer("column", "Counting the profiles");
const laws = new Answer("recurrence", "Finding the recurrence");
const terms = new Answer("term", "Counting");

let drawnSystem = null;

function render({ height, tiles, column, length, mod }) {
  const ask = (answer, more = {}, isWanted = true) => answer.to(isWanted && !view.fault ? { height, tiles, ...more } : null);
  const [system, law, term] = [ask(systems), ask(laws), ask(terms, { length, mod })];
  const known = system?.profiles?.length ? system : null;
  const counts = ask(columns, { column }, known);
  picker.show();
  [$("column-back").disabled, $("column-next").disabled] = [column === 0, column === MAX_COLUMN];
  const failure = system && !known ? system.error ?? "no profile ever leads to a tiling" : counts?.error;
  $("system-error").textContent = failure ? sentence(failure) : "";
  for (const card of document.querySelectorAll("[data-needs-system]")) card.hidden = !known;
  rebuild($("equations"), [known], () => (known ? equations(known) : []));
  rebuild($("matrix"), [known], () => (known ? [known.profiles.length > MAX_TABLE ? dotPlot(known) : table(known)] : []));
  // The cards stay while the next column is counted, so that they do not jump.
  if (known !== drawnSystem || counts) rebuild($("profiles"), [known, counts], () => (known ? profileCards(known, counts?.counts) : []));
  $("profiles").classList.toggle("awaited", !counts);
  drawnSystem = known;
  rebuild($("column-text"), [counts], () => (counts?.counts ? columnTotal(known, counts.counts.at(-1)) : []));
  rebuild($("law"), [law], () => (!law || (law.error && law.error === failure) ? [] : lawLines(law)));
  showCount($("term"), term);
  $("term-note").textContent = term?.count ? `tilings of ${height} × ${length} by ${tiles}${mod && `, modulo ${mod}`}` : "";
  $("strip-command").textContent = view.fault || !tiles ? "" : [
    `tilework recurrence ${height}xN -t ${quoted(tiles)} --coupled`,
    `tilework count ${quoted(`${height}x${length}`)} -t ${quoted(tiles)}${mod && ` --mod ${quoted(mod)}`}`,
  ].join("\n");
}

const drawn = ({ picture }, cell) =>
  figure({ grid: "square" }, cellsOf(picture, { ".": "on", X: "open" }), { cell: Math.min(cell, 90 / view.values.height), label: picture });

function equations({ answer, conditions, equations: every, figures }) {
  const note = hint(`The strip's count is ${answer}. Each function counts the tilings of length m whose coloured cells are ` +
    `already covered. Mirror images are merged, and forced steps left out. ${conditions.replace(">=", "≥")}`);
  const rows = every.map((own) =>
    element("li", {}, drawn(own, 13), element("span", { className: "formula" }, typeset(own.text)),
      element("span", { className: "hint" }, ...pictured(`mask ${own.bits}; ${own.name}(0) = ${own.at_zero}${own.used && `, with ${own.used} used`}`, { figures }))));
  return [note, element("ul", { className: "equations" }, ...rows)];
}

function table({ profiles, entries }) {
  const values = new Map(entries.map(([from, to, ways]) => [`${from} ${to}`, ways]));
  const heading = (profile, scope) => element("th", { scope, title: profile.used }, drawn(profile, 8), element("div", { className: "hint" }, profile.bits));
  const entry = (ways = "0") => element("td", { className: ways === "0" ? "zero" : "" }, ways);
  return element("table", {},
    element("tr", {}, element("td"), ...profiles.map((own) => heading(own, "col"))),
    ...profiles.map((own, from) =>
      element("tr", {}, heading(own, "row"), ...profiles.map((_, to) => entry(values.get(`${from} ${to}`))))));
}

function dotPlot({ profiles, entries }) {
  const label = `${profiles.length} profiles, with a dot for each entry that is not 0`;
  const d = entries.map(([from, to]) => `M${to} ${from}h1v1h-1z`).join("");
  return svgElement("svg", { viewBox: `0 0 ${profiles.length} ${profiles.length}`, role: "img" },
    svgElement("title", {}, label), svgElement("path", { d }));
}

/** Until the counts have come, the profiles stand without them. */
function profileCards({ profiles, entries, figures }, counts = []) {
  const [now, before] = [counts.at(-1), counts.at(-2)];
  const sources = profiles.map(() => []);
  for (const [from, to, ways] of before ? entries : []) {
    if (before[from] !== "0") sources[to].push(ways === "1" ? before[from] : `${ways}×${before[from]}`);
  }
  return profiles.map((profile, at) => {
    const sum = sources[at].length > 1 && sources[at].join(" + ");
    const notes = [`mask ${profile.bits}`, sum && sum.length < 40 && `= ${sum}`, profile.used && `${profile.used} used`].filter(Boolean);
    const className = `${profile.flush ? "flush" : ""} ${now?.[at] === "0" ? "zero" : ""}`;
    return element("li", { className }, drawn(profile, 16),
      element("div", {}, element("strong", {}, digits(now?.[at] ?? "")), element("span", { className: "hint" }, ...pictured(notes.join("; "), { figures }))));
  });
}

function columnTotal({ profiles }, counts) {
  const { height, column } = view.values;
  const total = profiles.reduce((sum, own, at) => sum + (own.flush ? BigInt(counts[at]) : 0n), 0n);
  return [`${height} × ${column} has `, digits(total), ` ${total === 1n ? "tiling" : "tilings"}: the ways with nothing sticking out.`];
}

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const typeset = (text) =>
  text.replace(/([-+]|\d) (?=\w)/g, "$1\u00a0").replaceAll("-", "−").replaceAll(">=", "≥").replace(/\^(\d+)/g, (_, digits) => [...digits].map((own) => SUPERSCRIPTS[own]).join(""));

function lawLines(law) {
  const formula = (text) => element("div", { className: "formula" }, typeset(text));
  if (law.error || !law.step) return [hint(sentence(law.error ?? law.meaning))];
  const growth = law.growth > 1 ? ` Each column multiplies the count by about ${law.growth.toFixed(5)}.` : "";
  return [
    hint(law.scope),
    formula(`${law.rule}, ${law.condition}`),
    hint(`Order ${law.order}, proved. From k = 0: ${law.terms.join(", ")}, …${growth}`),
    hint("The generating function, whose term in x to the power k is a(k):"),
    element("div", { className: "fraction" }, formula(law.above), formula(law.below)),
  ];
}

$("column-back").onclick = () => view.set({ column: view.values.column - 1 });
$("column-next").onclick = () => view.set({ column: view.values.column + 1 });
