// Turns clicks and typing into the steps of saving.js.

import "./keys.js";
import { $, $$, keepingFocus, openAtFirstWrong } from "./page.js";
import * as saving from "./saving.js";

const DOUBLE_CLICK = 1000;

// The first click may have put another button under the pointer.
let earlier = {};
function isSecondClick({ detail, clientX: x, clientY: y, timeStamp: time }) {
  const isNear = Math.hypot(x - earlier.x, y - earlier.y) < 5 && time - earlier.time < DOUBLE_CLICK;
  earlier = { x, y, time };
  return detail > 1 || (detail === 1 && isNear);
}

addEventListener("keydown", () => (earlier = {}));
addEventListener("click", (event) => {
  const control = event.target.closest("a[href], button");
  if (!control) return;
  if (control.matches("a")) follow(control, event);
  else if (control.matches(".line > button")) openComment(control);
  else if (isSecondClick(event)) event.preventDefault();
  else if (control.matches("#last button")) saving.undo();
});

function follow(link, event) {
  const isElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (isElsewhere || link.matches("[target], [download], [href^='#']")) return;
  if (!link.dataset.keys && !saving.isBusy()) return;
  event.preventDefault();
  saving.move(link.href);
}

function openComment({ dataset: { line, replacing }, parentElement }) {
  if (!$(`#comment-${line}`)) {
    const form = $("#line-comment").content.firstElementChild.cloneNode(true);
    form.id = `comment-${line}`;
    form.classList.add("new");
    form.elements.line.value = line;
    form.elements.replacing.value = replacing;
    parentElement.after(form);
    saving.edit(form);
  }
  $(`#comment-${line} textarea`).focus();
}

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  saving.save(form, submitter?.hasAttribute("formaction") ? submitter.formAction : form.action);
  if (submitter?.dataset.then) saving.move(submitter.dataset.then);
});

addEventListener("reset", ({ target: form }) => {
  saving.discard(form);
  if (form.matches(".new")) keepingFocus(() => form.remove());
});

addEventListener("input", ({ target }) => target.form && saving.edit(target.form));

addEventListener("change", ({ target }) => {
  if (target.type !== "checkbox" || !saving.savesItself(target.form)) return;
  const rivals = $$(`[type=checkbox]:not([name=${target.name}])`, target.form);
  for (const rival of rivals) rival.checked &&= !target.checked;
  saving.save(target.form);
});

addEventListener("focusout", ({ target }) => {
  const isLeft = target !== document.activeElement; // and not only its window
  if (isLeft && saving.savesItself(target.form)) saving.saveIfEdited(target.form);
});

addEventListener("beforeunload", (event) => {
  if (saving.isSaving() || saving.hasUnsavedText()) event.preventDefault();
});

// Each tab has its own name. A new one starts with the last that was typed.
const author = $("#author");
author.value = sessionStorage.author ??= localStorage.author ?? "";
author.addEventListener("input", () => (sessionStorage.author = localStorage.author = author.value));
author.addEventListener("change", () => {
  for (const again of $$(".problem:not(.conflict) .again")) again.click();
});

setInterval(() => $("#comparing") && !saving.isBusy() && saving.catchUp(), 1000);
openAtFirstWrong();
