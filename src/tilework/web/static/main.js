// Shows the view that the address names.

import { forgetAnswers } from "./answers.js";
import { view as board } from "./board.js";
import { view as chessboard } from "./chessboard.js";
import { $ } from "./dom.js";
import { view as strip } from "./strip.js";

const views = [chessboard, board, strip];

function route() {
  const [, name, query = ""] = /^#?([^?]*)(?:\?(.*))?$/s.exec(location.hash);
  const view = name ? views.find((own) => own.name === name.toLowerCase()) : chessboard;
  $("lost").textContent = view ? "" : `There is no view “${name}”, so this is the first one.`;
  forgetAnswers();
  for (const link of document.querySelectorAll("nav a")) {
    $(link.dataset.view).hidden = link.dataset.view !== (view ?? chessboard).name;
    link.ariaCurrent = $(link.dataset.view).hidden ? null : "page";
  }
  (view ?? chessboard).open(view ? query : "");
}

addEventListener("hashchange", route);
route();
