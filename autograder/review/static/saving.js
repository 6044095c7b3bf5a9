// The one model of saving.
//
// Every save, undo and move is a step. A step notes what it is about at the moment that it is
// asked for, and steps run one at a time, so a slow connection changes only when things happen.
// When none is left, the page is made to show what is stored, except in drafts: the forms that
// were typed in since, or refused.

import { basisOf, fill, storedIn, typedIn } from "./forms.js";
import { $, $$, keepingFocus, openAtFirstWrong, update, write } from "./page.js";

const NO_ANSWER = "`autograder review` doesn't answer. Is it, or your tunnel, still running?";
const home = $("#home").href;
const here = () => location.href.split("#")[0];

let queue = Promise.resolve();
let steps = 0;
let isStale = false;
let shown = here();
/** The only change that Undo can reach. It is this one from the moment that it is asked for. */
let last = {};
const edited = new WeakSet();
const ownChanges = new Set(["0"]);
/** What each form last sent, until the page shows it as stored. */
const sent = new Map();

const forms = () => $$("main form[method=post]");
const isDraft = (form) => edited.has(form) || Boolean($(".problem", form));
export const isBusy = () => steps > 0;
export const isSaving = () => Boolean(last.isPending);
export const isMoving = () => document.body.classList.contains("moving");
export const hasUnsavedText = () =>
  forms().some((form) => isDraft(form) && `${typedIn(form)}` !== `${storedIn(form)}`);

export function inTurn(step) {
  document.body.ariaBusy = ++steps > 0;
  queue = queue
    .then(step)
    .then(() => isStale && steps === 1 && refresh())
    .catch(reportError)
    .then(() => (document.body.ariaBusy = --steps > 0));
}

export function edit(form) {
  edited.add(form);
  if (!$(".conflict", form)) dismiss(form);
}

export function discard(form) {
  edited.delete(form);
  dismiss(form);
  if (last.form === form && !last.undo && !last.isPending) changeNothing();
  catchUp();
}

export const catchUp = () => inTurn(() => (isStale = true));
export const saveIfEdited = (form) => edited.has(form) && save(form);

export function save(form, address = form.action) {
  const typed = typedIn(form);
  const isRepeat = last.form === form && last.request === `${address} ${typed}`;
  if (isRepeat && sent.has(form) && !isDraft(form)) return;
  const before = sent.get(form) ?? storedIn(form);
  const change = { form, before, request: `${address} ${typed}`, page: here() };
  change.canUndo = change.isPending = true;
  edited.delete(form);
  sent.set(form, typed);
  announce((last = change), "Saving…");
  inTurn(async () => {
    const reply = await post(address, [...typed, ...Object.entries(basisOf(form))], form);
    change.undo = reply.undo;
    change.isPending = false;
    if (reply.ok) dismiss(form);
    else if (!change.isUndone) showProblem(form, address, reply);
    change.canUndo = reply.ok ? Boolean(reply.undo) : savesItself(form);
    announce(change, reply.ok ? reply.message : "Your last change isn't saved.");
  });
}

export function undo() {
  const change = last;
  if (!change.canUndo) return;
  const form = change.form?.isConnected ? change.form : null;
  change.isUndone = true;
  if (form && savesItself(form)) {
    // At once, since the next tick builds on what the form holds.
    fill(form, change.before);
    sent.set(form, change.before);
    dismiss(form);
  }
  const undoing = announce((last = {}), "Undoing…");
  inTurn(async () => {
    isStale = true;
    if (!change.undo) return announce(undoing, "Nothing was changed.");
    const reply = await post(change.undo, [], form);
    if (!reply.ok && !reply.overrule) Object.assign(undoing, change); // it can be tried again
    announce(undoing, reply.ok ? reply.message : `Not undone. ${reply.message}`);
  });
  if (change.page !== here()) move(change.page);
}

/** For a key that did nothing: to undo it must not undo the change before it. */
export const changeNothing = (message) => announce((last = {}), message);

/** Without loading the script anew, so that no key is lost on the way. */
export function move(address) {
  document.body.classList.add("moving");
  inTurn(async () => {
    const problem = $(".problem");
    const fresh = !problem && !hasUnsavedText() && (await load(address));
    if (fresh) {
      history.pushState(null, "", (shown = fresh.address));
      document.title = fresh.page.title;
      for (const part of ["#tabs", "main"]) $(part).replaceWith($(part, fresh.page));
      isStale = false;
      scrollTo(0, 0);
      openAtFirstWrong();
    } else if (problem) {
      problem.scrollIntoView({ block: "nearest" });
    } else {
      location.assign(address); // the browser asks about the text, or says what is wrong
    }
    document.body.classList.remove("moving");
    dispatchEvent(new CustomEvent("moved", { detail: { hasArrived: Boolean(fresh) } }));
  });
}

export const savesItself = (form) => Boolean(form?.matches(".saves-itself"));

async function refresh() {
  const fresh = await load(here());
  if (!fresh || steps > 1) return;
  const drafts = forms().filter(isDraft);
  const held = new Map(drafts.map((form) => [form, [typedIn(form), basisOf(form)]]));
  update($("main", fresh.page), [...drafts, ...$$(".problem")]);
  for (const form of forms()) {
    const [typed, basis] = held.get(form) ?? [storedIn(form), {}];
    // A draft stays based on what its author saw, so that it can't overwrite another's change.
    if (ownChanges.has(basisOf(form).replacing)) delete basis.replacing;
    fill(form, typed, basis);
  }
  sent.clear();
  isStale = false;
}

async function load(address) {
  const reply = await request(address);
  const page = new DOMParser().parseFromString(reply.text, "text/html");
  return $("main", page) && { page, address: reply.address };
}

async function post(address, fields, form) {
  const body = new URLSearchParams([...fields, ["author", $("#author").value]]);
  const { ok, isJson, text } = await request(address, { method: "POST", body });
  const reply = isJson ? JSON.parse(text) : { message: text };
  if (ok) {
    ownChanges.add(`${reply.current}`);
    if (form?.elements.replacing) form.elements.replacing.value = reply.current;
  }
  isStale = true;
  return { ok, ...reply };
}

async function request(address, options) {
  try {
    const reply = await fetch(address, options);
    const isJson = reply.headers.get("Content-Type") === "application/json";
    return { ok: reply.ok, isJson, text: await reply.text(), address: reply.url };
  } catch {
    return { ok: false, text: NO_ANSWER };
  } finally {
    await clickOver;
  }
}

// A click is lost if the page shifts between its press and its release.
let clickOver;
addEventListener("pointerdown", () => {
  clickOver = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 1000);
  });
});

function showProblem(form, address, { message, overrule }) {
  if (!$(".problem", form)) form.append($("#problem").content.cloneNode(true));
  const [problem, again] = [$(".problem", form), $(".again", form)];
  problem.classList.toggle("conflict", Boolean(overrule));
  write($("span", problem), message);
  again.textContent = overrule ? "Save mine anyway" : "Try again";
  // Only a decision can overrule another. Removing or undoing one can't.
  again.hidden = Boolean(overrule) && !(form.elements.replacing && address === form.action);
  again.onclick = () => {
    fill(form, typedIn(form), overrule);
    dismiss(form);
    sent.delete(form);
    save(form, address);
  };
  problem.scrollIntoView({ block: "nearest" });
}

const dismiss = (form) => keepingFocus(() => $(".problem", form)?.remove());

/** The bar at the foot names the last change, also on the next page that this tab opens. */
function announce(change, message) {
  if (change !== last) return change;
  const { undo, page, canUndo } = change;
  sessionStorage[home] = JSON.stringify(undo ? { undo, page, canUndo, message } : {});
  $("#last").hidden = !message;
  $("#last button").hidden = !canUndo;
  write($("#last span"), message ?? "");
  return change;
}

addEventListener("popstate", () => here() !== shown && location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
last = JSON.parse(sessionStorage[home] ?? "{}");
announce(last, last.message);
