// Keeps messages in sight. One whose own place is off the screen is repeated by the control last used.

import { element } from "./dom.js";

const echo = element("p", { id: "echo", className: "notice", ariaHidden: "true" });
let control = null;

function isInSight(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}

export function echoMessages() {
  const view = document.querySelector("main:not([hidden])");
  const messages = [...view.querySelectorAll(".notice:not(#echo), .failed")].filter((own) => own.offsetParent && own.textContent);
  const unseen = view.contains(control) ? messages.filter((own) => !isInSight(own)) : [];
  const text = [...new Set(unseen.map((own) => own.textContent))].join(" ");
  if (text !== echo.textContent) echo.textContent = text;
  if (!text) return echo.remove();
  if (control.nextElementSibling !== echo) control.after(echo);
  if (isInSight(control)) echo.scrollIntoView({ block: "nearest" });
}

for (const kind of ["input", "click"]) {
  addEventListener(kind, ({ target }) => {
    // The list of tiles is built anew when it changes, so it stands for its own controls.
    const home = target.closest?.("[data-list]") ?? target.closest?.(".triple, .row, label, canvas");
    if (target !== echo) control = home;
  }, true);
}
