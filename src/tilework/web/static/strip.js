// A strip: the DP column by column, its matrix and equations, and the law that they lead to.

import { Channel, remember } from "./calls.js";
import { $, element, grouped, sentence, shape, showCount, svgElement, whole } from "./dom.js";
import { TilePicker } from "./tiles.js";

const MAX_HEIGHT = 24;
const MAX_COLUMN = 500;
const MAX_TABLE = 32;

const state = {};
const picker = new TilePicker($("strip-tiles"), (tiles) => update({ tiles }));
const systems = new Channel("system", $("equations"));
const columns = new Channel("column", $("profiles"));
const laws = new Channel("recurrence", $("law"));
const terms = new Channel("term", $("term"));
let system = null;

export function open(query) {
  update({
    height: whole(query.get("height"), 1, MAX_HEIGHT, 3),
    tiles: query.get("tiles") ?? (query.has("height") ? "" : "domino"),
    column: whole(query.get("column"), 0, MAX_COLUMN, 2),
    length: query.get("length") ?? "30",
    mod: query.get("mod") ?? "",
  });
}

const strip = () => ({ height: state.height, tiles: state.tiles });
const quoted = (word) => (/^[\w.,:/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function update(changes) {
  Object.assign(state, changes);
  const { height, tiles, column, length, mod } = state;
  remember("strip", state);
  picker.show(tiles);
  for (const name of ["height", "length", "mod"]) if ($(name).value !== `${state[name]}`) $(name).value = state[name];
  [$("column-back").disabled, $("column-next").disabled] = [column === 0, column === MAX_COLUMN];
  $("strip-command").textContent = [
    `tilework recurrence ${height}xN -t ${quoted(tiles)} --coupled`,
    `tilework count ${quoted(`${height}x${length}`)} -t ${quoted(tiles)}${mod && ` --mod ${quoted(mod)}`}`,
  ].join("\n");
  if (system?.key === JSON.stringify(strip())) askColumn();
  else columns.stop();
  systems.ask(strip(), showSystem);
  laws.ask(strip(), showLaw);
  terms.ask({ ...strip(), length, mod }, (reply) => showCount($("term"), reply));
}

function askColumn() {
  if (!system.error) columns.ask({ ...strip(), column: state.column }, showColumn);
}

const drawn = (profile, size) => shape(profile.picture, Math.min(size, 90 / state.height), ".", "X");

function showSystem(reply) {
  system = { ...reply, key: JSON.stringify(strip()) };
  const empty = reply.error || !reply.profiles.length;
  const why = state.tiles ? reply.error ?? "no profile ever leads to a tiling" : "add a tile to begin";
  $("system-error").textContent = empty ? sentence(why) : "";
  for (const card of document.querySelectorAll("[data-needs-system]")) card.hidden = Boolean(empty);
  if (empty) {
    columns.stop();
    $("column-text").textContent = "";
    return $("profiles").replaceChildren();
  }
  $("equations-note").textContent = `The strip's count is ${reply.answer}. Each function counts the tilings of length m ` +
    "whose coloured cells are already covered. Mirror images are merged, and forced steps left out.";
  $("equations").replaceChildren(...reply.equations.map((own) =>
    element("li", {}, drawn(own, 13), element("span", { className: "formula" }, typeset(own.text)),
      element("span", { className: "hint" }, `${own.name}(0) = ${own.at_zero}${own.used && `, with ${own.used} used`}`))));
  $("matrix").replaceChildren(reply.profiles.length > MAX_TABLE ? dotPlot(reply) : table(reply));
  askColumn();
}

function table({ profiles, entries }) {
  const values = new Map(entries.map(([from, to, ways]) => [`${from} ${to}`, ways]));
  const heading = (profile, scope) => element("th", { scope, title: profile.used }, drawn(profile, 8));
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

function showColumn({ counts, error }) {
  $("system-error").textContent = error ? sentence(error) : "";
  if (error) return;
  const [now, before] = [counts.at(-1), counts.at(-2)];
  const sources = now.map(() => []);
  for (const [from, to, ways] of before ? system.entries : []) {
    if (before[from] !== "0") sources[to].push(ways === "1" ? before[from] : `${ways}×${before[from]}`);
  }
  $("profiles").replaceChildren(...system.profiles.map((profile, at) => {
    const sum = sources[at].length > 1 && sources[at].join(" + ");
    const notes = [sum && sum.length < 40 && `= ${sum}`, profile.used && `${profile.used} used`].filter(Boolean);
    const className = `${profile.flush ? "flush" : ""} ${now[at] === "0" ? "zero" : ""}`;
    return element("li", { className }, drawn(profile, 16),
      element("div", {}, element("strong", {}, grouped(now[at])), element("span", { className: "hint" }, notes.join("; "))));
  }));
  const total = system.profiles.reduce((sum, own, at) => sum + (own.flush ? BigInt(now[at]) : 0n), 0n);
  $("column-text").textContent = `${state.height} × ${state.column} has ${grouped(total)} ${total === 1n ? "tiling" : "tilings"}: ` +
    "the ways with nothing sticking out.";
}

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const typeset = (text) =>
  text.replace(/([-+]|\d) (?=\w)/g, "$1\u00a0").replaceAll("-", "−").replace(/\^(\d+)/g, (_, digits) => [...digits].map((own) => SUPERSCRIPTS[own]).join(""));

function showLaw(law) {
  const hint = (text) => element("p", { className: "hint" }, text);
  const formula = (text) => element("div", { className: "formula" }, typeset(text));
  if (law.error || !law.step) return $("law").replaceChildren(hint(law.error ? state.tiles && sentence(law.error) : law.meaning));
  $("law").replaceChildren(
    hint(`${law.meaning}. For k ≥ ${law.start}:`),
    formula(law.rule),
    hint(`Order ${law.order}, proved. From k = 0: ${law.terms.join(", ")}, … Each column multiplies the count by about ${law.growth.toFixed(5)}.`),
    element("div", { className: "fraction" }, formula(law.above), formula(law.below)));
}

$("height").onchange = (event) => update({ height: whole(event.target.value, 1, MAX_HEIGHT, state.height) });
$("length").oninput = (event) => update({ length: event.target.value });
$("mod").oninput = (event) => update({ mod: event.target.value });
$("column-back").onclick = () => update({ column: state.column - 1 });
$("column-next").onclick = () => update({ column: state.column + 1 });
