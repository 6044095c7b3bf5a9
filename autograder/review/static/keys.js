// The keys. Someone may start a sentence while no field has the focus, and its "u" or "2" must not
// change a mark. So a letter or digit is held for a moment, until it is plain which it is.

import { $, $$ } from "./page.js";
import { changeNothing, inTurn, isMoving, saveIfEdited, savesItself } from "./saving.js";

const PAUSE_AFTER_KEYS = 350;
const PAUSE_AFTER_PROSE = 2000;
const MAY_BE_KEYS = /^[\duU]*[nNrRC]?$/;
const KEYS_BEFORE_PROSE = /^([/c]|C(?![a-z])|[\duU]+[cC])?/;
const MODIFIERS = ["Shift", "CapsLock", "Control", "Meta", "Alt", "AltGraph"];
/** In heights of the pane. */
const SCROLLS = { ArrowUp: -0.1, ArrowDown: 0.1, PageUp: -0.9, PageDown: 0.9, " ": 0.9 };

let held = [];
let timer, endTurn;
/** Pressed while the next page was on its way, and meant for it. */
let ahead = [];

// The row of digits needs Shift on some keyboards.
const nameOf = ({ code, key }) => code.match(/^Digit(\d)$/)?.[1] ?? key;
const heldNames = () => held.map(nameOf).join("");
const isField = (element) => element.matches("textarea, select, input:not([type=checkbox])");
const spelled = (name) => (name.length === 1 ? name.toLowerCase() : name);
const controlOf = (name) =>
  $$("[data-keys]").find((each) => each.dataset.keys.split(" ").includes(spelled(name)));

/** Returns whether the key was used up. */
function press(event) {
  const { key, repeat } = event;
  const focused = document.activeElement;
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  if (event.isComposing || MODIFIERS.includes(key) || (isChord && key !== "Enter")) return false;
  if (isMoving()) return Boolean(ahead.push(event));
  if (isField(focused)) return pressInField(event, focused);
  if (key.length === 1 && (key !== " " || held.length)) {
    if (!repeat) hold(event);
    return true;
  }
  if (held.length) {
    const wasProse = !MAY_BE_KEYS.test(heldNames());
    release();
    return wasProse || press(event);
  }
  if (key === " " && focused.matches("input, button, summary")) return false;
  if (key in SCROLLS) return scroll(event.shiftKey ? -SCROLLS[key] : SCROLLS[key]);
  if (key === "Enter" && focused.matches("a, button, summary")) return repeat;
  if (!repeat) controlOf(key)?.click();
  return Boolean(controlOf(key));
}

function pressInField({ key, ctrlKey, metaKey, repeat }, field) {
  if (key === "Escape" || (key === "Enter" && !field.form)) {
    field.blur();
  } else if (key !== "Enter" || !(ctrlKey || metaKey)) {
    return false;
  } else if (savesItself(field.form)) {
    saveIfEdited(field.form);
    $("#next").click();
  } else if (!repeat) {
    $("button", field.form).click();
  }
  return true;
}

/** The pane that has the focus, but the answer rather than its rubric. */
function scroll(heights) {
  const panes = [document.activeElement.closest(".pane:not(:has(#mark))"), ...$$(".pane")];
  const pane = panes.find((each) => each?.scrollHeight > each?.clientHeight);
  pane?.scrollBy(0, heights * pane.clientHeight);
  return Boolean(pane);
}

function hold(event) {
  if (!held.length) {
    const released = new Promise((resolve) => (endTurn = resolve));
    inTurn(() => released);
  }
  held.push(event);
  flip(event);
  clearTimeout(timer);
  if (MAY_BE_KEYS.test(heldNames())) timer = setTimeout(release, PAUSE_AFTER_KEYS);
  else if ($("[data-prose]")) release();
  else timer = setTimeout(release, PAUSE_AFTER_PROSE);
}

/** A held digit shows its tick at once, though nothing is saved yet. */
function flip(event) {
  const control = controlOf(nameOf(event));
  if (control?.type === "checkbox") control.checked = !control.checked;
}

/** Does what the held keys ask for, and types what is prose into the page's comment. */
function release() {
  const [events, names, field] = [held, heldNames(), $("[data-prose]")];
  const keys = MAY_BE_KEYS.test(names) ? names : field ? names.match(KEYS_BEFORE_PROSE)[0] : "";
  held = [];
  clearTimeout(timer);
  events.forEach(flip);
  events.forEach((event, place) => {
    const name = nameOf(event);
    if (isMoving()) ahead.push(event);
    else if (place >= keys.length) field && type(event, field);
    else if (/[c/]/i.test(name)) field && enter(field);
    else if (controlOf(name)) controlOf(name).click();
    else if (/\d/.test(name)) changeNothing(`The key ${name} does nothing here.`);
  });
  endTurn?.();
}

function enter(field) {
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

function type({ key }, field) {
  if (field !== document.activeElement) enter(field);
  if (key === "Backspace") document.execCommand("delete");
  else if (key === "Enter") document.execCommand("insertLineBreak");
  else if (key.length === 1) document.execCommand("insertText", false, key);
}

addEventListener("keydown", (event) => press(event) && event.preventDefault());
addEventListener("pointerdown", release);
addEventListener("moved", ({ detail }) => {
  const events = detail.hasArrived ? ahead : [];
  ahead = [];
  for (const event of events) {
    if (!press(event) && isField(document.activeElement)) type(event, document.activeElement);
  }
});
