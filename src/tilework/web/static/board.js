// Paint a board, choose tiles, and see the count and the tilings.

import { call, Channel, remember } from "./calls.js";
import { $, ARROWS, clamp, element, grouped, sentence, showCount, whole } from "./dom.js";
import { Surface } from "./surface.js";
import { TilePicker } from "./tiles.js";

const MAX_SIDE = 64;
const SHOWS = ["tiling", "random", "heat", "cells"];

const grid = (rows, cols, has = () => true) =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: cols }, (_, col) => has(row, col)));
const diamond = (order) =>
  grid(2 * order, 2 * order, (row, col) => Math.abs(row - order + 0.5) + Math.abs(col - order + 0.5) <= order);

const PRESETS = {
  "8×8": { cells: grid(8, 8), tiles: "domino" },
  "Mutilated": { cells: grid(8, 8, (row, col) => (row + col) % 14 !== 0), tiles: "domino" },
  "Pentominoes": { cells: grid(6, 10), tiles: "pentominoes:1" },
  "Mosaic": { cells: grid(4, 16), tiles: "mosaic" },
  "Aztec diamond": { cells: diamond(12), tiles: "domino", show: "random" },
};

const state = {};
const [past, future] = [[], []];
const surface = new Surface($("board-canvas"), draw);
const picker = new TilePicker($("board-tiles"), (tiles) => edit({ tiles }));
const counts = new Channel("count", $("count"));
const pictures = new Channel("picture", $("board-canvas"));
const commands = new Channel("command");
let panels = [];
let total = null;
let cursor = [0, 0];
let stroke = null;
let timer;

function cellsOf(notation) {
  const [, rows, cols] = /^(\d+)x(\d+)$/.exec(notation) ?? [];
  if (rows) return grid(whole(rows, 1, MAX_SIDE), whole(cols, 1, MAX_SIDE));
  if (/^aztec:\d+$/.test(notation)) return diamond(whole(notation.slice(6), 1, MAX_SIDE / 2));
  if (!/^[X.][X./]*$/.test(notation)) return grid(8, 8);
  const lines = notation.split("/").slice(0, MAX_SIDE);
  const width = Math.min(Math.max(...lines.map((line) => line.length)), MAX_SIDE);
  return grid(lines.length, width, (row, col) => lines[row][col] === "X");
}

function notationOf(cells) {
  if (cells.flat().every(Boolean)) return `${cells.length}x${cells[0].length}`;
  const order = cells.length / 2;
  if (Number.isInteger(order) && JSON.stringify(cells) === JSON.stringify(diamond(order))) return `aztec:${order}`;
  return cells.map((row) => row.map((own) => (own ? "X" : ".")).join("")).join("/");
}

export function open(query) {
  update({
    cells: cellsOf(query.get("board") ?? ""),
    tiles: query.get("tiles") ?? (query.has("board") ? "" : "domino"),
    wrap: ["rows", "cols", "both"].find((own) => own === query.get("wrap")) ?? "",
    alike: query.has("alike"),
    show: SHOWS.find((own) => own === query.get("show")) ?? "tiling",
    index: whole(query.get("index"), 0, 1e6, 0),
    seed: whole(query.get("seed"), 0, 2 ** 50, 1),
    panel: whole(query.get("panel"), 0, 1e4, 0),
  });
}

/** A change to the problem itself, which can be undone. A whole stroke is one step. */
function edit(changes, continued = false) {
  if (!continued) past.push({ ...state });
  future.length = 0;
  [panels, total] = [[], null];
  pictures.stop();
  counts.stop();
  update({ index: 0, panel: 0, ...changes });
}

function travel(from, to) {
  if (!from.length) return;
  to.push({ ...state });
  update(from.pop());
}

const problem = () => ({ board: notationOf(state.cells), tiles: state.tiles, wrap: state.wrap, alike: state.alike });
const shown = () => ({ ...problem(), show: state.show, index: state.index, seed: state.seed });

function update(changes) {
  Object.assign(state, changes);
  const { show, index, seed, panel } = state;
  remember("board", {
    ...problem(), alike: state.alike ? 1 : "", show: show === "tiling" ? "" : show,
    index: index || "", seed: show === "random" ? seed : "", panel: panel || "",
  });
  picker.show(state.tiles);
  showControls();
  draw();
  clearTimeout(timer);
  $("count").classList.toggle("busy", total === null);
  timer = setTimeout(ask, stroke ? 120 : 0);
}

function ask() {
  if ($("board").hidden) return;
  if (!state.tiles) {
    $("count-note").textContent = $("reason").textContent = $("board-command").textContent = "";
    return showCount($("count"), { error: "add a tile to begin" });
  }
  counts.ask(problem(), (reply) => {
    total = reply.error ? undefined : BigInt(reply.count);
    showCount($("count"), reply);
    const noun = `${total === 1n ? "tiling" : "tilings"}${state.alike ? ", up to symmetry" : ""}`;
    $("count-note").textContent = reply.error ? "" : noun;
    $("count-note").title = reply.method ?? "";
    showControls();
  });
  if (state.show === "cells") {
    pictures.stop();
    showPicture({ panels: [] });
  } else {
    pictures.ask(shown(), showPicture);
  }
  commands.ask(shown(), (reply) => ($("board-command").textContent = reply.lines?.join("\n") ?? ""));
}

function showPicture(reply) {
  panels = reply.panels ?? [];
  const failure = reply.error && $("count").textContent !== sentence(reply.error) ? sentence(reply.error) : "";
  $("reason").textContent = reply.reason ? `No tiling: ${reply.reason}.` : failure;
  $("panel").replaceChildren(...panels.map((own, at) => new Option(own.caption, at)));
  showControls();
  draw();
}

function showControls() {
  const { cells, show, index } = state;
  [$("rows").value, $("cols").value, $("wrap").value] = [cells.length, cells[0].length, state.wrap];
  $("alike").checked = state.alike;
  [$("undo").disabled, $("redo").disabled] = [!past.length, !future.length];
  for (const button of document.querySelectorAll("[data-show]")) button.ariaPressed = String(button.dataset.show === show);
  $("pager").hidden = show !== "tiling" || total === 0n;
  $("another").hidden = show !== "random" || total === 0n;
  $("panel").hidden = show !== "heat" || panels.length < 2;
  $("panel").value = state.panel;
  $("page").textContent = `No. ${grouped(index + 1)}`;
  $("previous").disabled = index === 0;
  $("next").disabled = typeof total === "bigint" && BigInt(index + 1) >= total;
}

function draw() {
  if (!state.cells) return;
  const { cells } = state;
  const [rows, cols] = [cells.length, cells[0].length];
  surface.begin(rows, cols);
  const [ground, faint] = [surface.theme("cell"), surface.theme("line")];
  cells.forEach((line, row) => line.forEach((own, col) =>
    own ? surface.square(row, col, ground, 1) : surface.dot(row, col, surface.cell / 40, faint)));
  const panel = panels[Math.min(state.panel, panels.length - 1)];
  if (panel?.labels.length === rows * cols) {
    surface.pieces(panel.labels, panel.colours);
    for (const [row, col, text] of panel.notes) surface.note(row, col, text, panel.colours[panel.labels[row * cols + col]]);
  }
  cursor = [clamp(cursor[0], 0, rows - 1), clamp(cursor[1], 0, cols - 1)];
  if (surface.canvas.matches(":focus-visible")) {
    surface.frame(...cursor, 1, 1, surface.theme("card"), 6);
    surface.frame(...cursor, 1, 1, surface.theme("text"), 3);
  }
  surface.canvas.dataset.pieces = panel?.colours.length ?? 0;
}

function paint([row, col], value, continued) {
  cursor = [row, col];
  if (state.cells[row][col] === value) return false;
  edit({ cells: state.cells.with(row, state.cells[row].with(col, value)) }, continued);
  return true;
}

async function download(kind) {
  const reply = await call("download", { ...shown(), kind });
  $("download-error").textContent = reply.error ? sentence(reply.error) : "";
  if (reply.error) return;
  const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(reply.content), (own) => own.charCodeAt(0))]));
  element("a", { href, download: `tiling.${kind}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

const { canvas } = surface;
canvas.onpointerdown = (event) => {
  const cell = surface.cellAt(event);
  if (!cell || event.button) return;
  canvas.setPointerCapture(event.pointerId);
  stroke = { value: !state.cells[cell[0]][cell[1]], last: event };
  paint(cell, stroke.value, false);
};
canvas.onpointermove = (event) => {
  if (!stroke) return;
  // A quick drag reports few points, so the cells between them are painted too.
  const [across, down] = [event.clientX - stroke.last.clientX, event.clientY - stroke.last.clientY];
  for (let steps = Math.ceil(Math.hypot(across, down) / 4), left = steps - 1; left >= 0; left--) {
    const cell = surface.cellAt({ clientX: event.clientX - (across * left) / steps, clientY: event.clientY - (down * left) / steps });
    if (cell) paint(cell, stroke.value, true);
  }
  stroke.last = event;
};
canvas.onpointerup = canvas.onpointercancel = () => (stroke = null);
canvas.onfocus = canvas.onblur = draw;
canvas.onkeydown = (event) => {
  if (ARROWS[event.key]) {
    cursor = cursor.map((x, axis) => x + ARROWS[event.key][axis]);
    draw();
  } else if (event.key === " " || event.key === "Enter") {
    paint(cursor, !state.cells[cursor[0]][cursor[1]], false);
  } else {
    return;
  }
  event.preventDefault();
};
addEventListener("keydown", (event) => {
  if ($("board").hidden || event.target.matches("input") || !(event.ctrlKey || event.metaKey)) return;
  if (event.key.toLowerCase() === "z") event.shiftKey ? travel(future, past) : travel(past, future);
});

$("presets").append(...Object.entries(PRESETS).map(([name, preset]) =>
  element("button", { onclick: () => edit({ wrap: "", show: "tiling", ...preset }) }, name)));
$("rows").onchange = $("cols").onchange = () => {
  const { cells } = state;
  const sides = [whole($("rows").value, 1, MAX_SIDE, cells.length), whole($("cols").value, 1, MAX_SIDE, cells[0].length)];
  edit({ cells: grid(...sides, (row, col) => cells[row]?.[col] ?? true) });
};
$("wrap").onchange = (event) => edit({ wrap: event.target.value });
$("alike").onchange = (event) => edit({ alike: event.target.checked });
$("fill").onclick = () => edit({ cells: state.cells.map((row) => row.map(() => true)) });
$("clear").onclick = () => edit({ cells: state.cells.map((row) => row.map(() => false)) });
$("undo").onclick = () => travel(past, future);
$("redo").onclick = () => travel(future, past);
$("previous").onclick = () => update({ index: state.index - 1 });
$("next").onclick = () => update({ index: state.index + 1 });
$("another").onclick = () => update({ seed: Math.floor(Math.random() * 1e6) });
$("panel").onchange = (event) => update({ panel: Number(event.target.value) });
for (const button of document.querySelectorAll("[data-show]")) button.onclick = () => update({ show: button.dataset.show });
for (const button of $("downloads").children) button.onclick = () => download(button.dataset.kind);
