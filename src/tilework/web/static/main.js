// Shows the view that the address names.

import * as board from "./board.js";
import { leaveView } from "./calls.js";
import * as chessboard from "./chessboard.js";
import { $ } from "./dom.js";
import * as strip from "./strip.js";

const views = { chessboard, board, strip };

function route() {
  const [asked, query] = location.hash.slice(1).split("?");
  const name = Object.hasOwn(views, asked) ? asked : "chessboard";
  leaveView();
  for (const link of document.querySelectorAll("nav a")) {
    $(link.dataset.view).hidden = link.dataset.view !== name;
    link.ariaCurrent = link.dataset.view === name ? "page" : null;
  }
  views[name].open(new URLSearchParams(query));
}

addEventListener("hashchange", route);
route();
