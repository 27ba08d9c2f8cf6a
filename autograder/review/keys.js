// Shortcuts only. Every page works without them.
"use strict";

const cards = () => [...document.querySelectorAll("[data-card]")];

function move(step) {
  const all = cards();
  const at = all.indexOf(document.activeElement.closest("[data-card]"));
  all[Math.min(Math.max(at + step, 0), all.length - 1)]?.focus();
}

// A key presses the control that names it: in the card that has the focus, or else on the page.
function press(key) {
  const named = `[data-key="${CSS.escape(key)}"]`;
  const card = document.activeElement.closest("[data-card]");
  const control = card?.querySelector(named)
    ?? [...document.querySelectorAll(named)].find(each => !each.closest("[data-card]"));
  if (!control) return false;
  for (let fold = control.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  if (control.matches("input:not([type=checkbox]), textarea")) control.select(), control.focus();
  else control.click();
  return true;
}

document.addEventListener("keydown", event => {
  const focused = document.activeElement;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (focused.matches("input:not([type=checkbox]), textarea, select")) {
    if (event.key === "Escape") (focused.closest("[data-card]") ?? document.querySelector("main")).focus();
    return;
  }
  if (event.key === "Enter" && focused.matches("a, button, summary")) return;
  if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
  // A key that is held down must not decide about work that nobody has seen.
  else if (event.repeat || !press(event.key)) return;
  event.preventDefault();
});

// A second press, while the first is on its way, would decide twice.
document.addEventListener("submit", event => {
  if (event.target.method !== "post") return;
  if (document.body.dataset.isSending) event.preventDefault();
  document.body.dataset.isSending = "yes";
});
addEventListener("pageshow", () => delete document.body.dataset.isSending);

// Beside the feedback, the code follows whichever function has the focus.
function showLine(within) {
  const link = within?.querySelector("a[href^='#line-']");
  const line = link && document.getElementById(link.hash.slice(1));
  line?.parentElement.scrollTo(0, line.offsetTop - line.parentElement.clientHeight / 3);
}
document.addEventListener("focusin", event => showLine(event.target.closest("[data-card]")));
showLine(document);

const start = document.getElementById(decodeURIComponent(location.hash.slice(1)));
(start?.closest("[data-card]") ?? cards()[0])?.focus({ preventScroll: !start });
