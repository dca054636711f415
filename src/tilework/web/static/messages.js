// Keeps messages in sight. One that cannot be read in its own place floats over the page, and moves nothing.

import { element } from "./dom.js";

const echo = element("p", { id: "echo", className: "notice", ariaHidden: "true" });
let control = null;

function isInSight(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return top > -1 && bottom <= Math.min(innerHeight, node.closest(".slot")?.getBoundingClientRect().bottom + 1 || Infinity);
}

export function echoMessages() {
  const view = document.querySelector("main:not([hidden])");
  const messages = [...view.querySelectorAll(".notice:not(#echo), .failed")].filter((own) => own.offsetParent && own.textContent);
  const unseen = view.contains(control) && isInSight(control) ? messages.filter((own) => !isInSight(own)) : [];
  const text = [...new Set(unseen.map((own) => own.textContent))].join(" ");
  if (text !== echo.textContent) echo.textContent = text;
  if (!text) return echo.remove();
  echo.classList.toggle("low", control.getBoundingClientRect().top < innerHeight / 3); // away from that control
  if (echo.parentNode !== view) view.append(echo);
}

for (const kind of ["input", "click"]) addEventListener(kind, ({ target }) => (control = target), true);
addEventListener("scroll", echoMessages);
