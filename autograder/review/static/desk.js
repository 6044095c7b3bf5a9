// Saves forms without leaving the page, so that nothing typed is lost when a save is refused.

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const author = $("#author");
const home = $("#home").href;

// Saves and moves happen in the order in which they were asked for.
let queue = Promise.resolve();
let pending = 0;
function inTurn(step) {
  document.body.ariaBusy = ++pending > 0;
  queue = queue
    .then(step)
    .catch(console.error)
    .then(() => (document.body.ariaBusy = --pending > 0));
}

// What each form held when it was last loaded or saved.
const kept = new WeakMap();
function typedIn(form) {
  const fields = $$("input:not([type=hidden]), textarea", form);
  return JSON.stringify(fields.map((f) => (f.type === "checkbox" ? f.checked : f.value)));
}
const remember = (root) => $$("form", root).forEach((form) => kept.set(form, typedIn(form)));
const unsaved = () => $$("form[method=post]").filter((form) => kept.get(form) !== typedIn(form));

async function post(address, body) {
  body.set("author", author.value);
  try {
    const reply = await fetch(address, { method: "POST", body });
    const isJson = reply.headers.get("Content-Type") === "application/json";
    return isJson ? await reply.json() : { message: await reply.text() };
  } catch {
    return { message: "`autograder review` doesn't answer. Is it, or your tunnel, still running?" };
  }
}

async function save(form, address) {
  const typed = typedIn(form);
  const { entry, message, overrule } = await post(address, new URLSearchParams(new FormData(form)));
  $(".problem", form)?.remove();
  if (entry) {
    kept.set(form, typed);
    if (form.elements.replacing) form.elements.replacing.value = entry;
    sessionStorage.last = JSON.stringify({ entry, message, home, page: location.href });
    showLastChange();
    await refresh();
    return true;
  }
  if (overrule) await refresh(form);
  showProblem(form, address, message, overrule);
  author.reportValidity();
}

function showProblem(form, address, message, overrule) {
  const problem = $("#problem").content.firstElementChild.cloneNode(true);
  writeMessage($("span", problem), message);
  const again = $(".again", problem);
  if (overrule) again.textContent = "Save mine anyway";
  // Only a decision can overrule another. Removing or undoing one can't.
  again.hidden = Boolean(overrule) && !(form.elements.replacing && address === form.action);
  again.onclick = () => {
    for (const name in overrule) form.elements[name].value = overrule[name];
    inTurn(() => form.isConnected && save(form, address));
  };
  $(".discard", problem).onclick = () => {
    problem.remove();
    kept.set(form, typedIn(form));
    inTurn(() => refresh());
  };
  form.append(problem);
  problem.scrollIntoView({ block: "nearest" });
}

function writeMessage(element, message) {
  const code = (text) => Object.assign(document.createElement("code"), { textContent: text });
  element.replaceChildren(...message.split("`").map((text, i) => (i % 2 ? code(text) : text)));
}

// A click is lost if the page is replaced between its press and its release.
let clickOver;
addEventListener("pointerdown", () => {
  clickOver = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 1000);
  });
});

// Shows the page as it is now. Forms with unsaved text stay, and so does what they were based on.
async function refresh(refused) {
  const reply = await fetch(location.href);
  const fresh = $("main", new DOMParser().parseFromString(await reply.text(), "text/html"));
  await clickOver;
  const twin = (element) => element.id && $(`#${CSS.escape(element.id)}`, fresh);
  const focused = document.activeElement;
  const { selectionStart, selectionEnd } = focused;
  const scrolled = [document.documentElement, ...$$(".pane")].map((e) => [e, e.scrollTop]);
  remember(fresh);
  for (const details of $$("main details[open]")) twin(details)?.toggleAttribute("open", true);
  for (const form of new Set([...unsaved(), refused])) {
    if (!form || !$("main").contains(form)) continue;
    const [place, line] = [twin(form), $(`#line-${form.elements.line?.value}`, fresh)];
    if (place) place.replaceWith(form);
    else if (line) line.after(form);
    else ($(".pane", fresh) ?? fresh).prepend(form);
  }
  $("main").replaceWith(fresh);
  const present = (element) => (element.isConnected ? element : twin(element) || null);
  present(focused)?.focus({ preventScroll: true });
  if (focused.matches("textarea")) present(focused)?.setSelectionRange(selectionStart, selectionEnd);
  for (const [element, top] of scrolled) present(element)?.scrollTo({ top });
}

function lastChange() {
  const last = JSON.parse(sessionStorage.last ?? "null");
  return last?.home === home ? last : null;
}

function showLastChange() {
  const last = lastChange();
  $("#last").hidden = !last;
  if (!last) return;
  writeMessage($("#last span"), last.message);
  $("#last").action = `${home}changes/${last.entry}/undo`;
  if (last.page !== location.href) $("#last button").dataset.then = last.page;
  else delete $("#last button").dataset.then;
}

let leaving = false;
function go(link) {
  leaving = true;
  document.activeElement.blur();
  inTurn(() => {
    if ($(".problem")) leaving = false;
    else location.assign(link.href);
  });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  const address = event.submitter?.getAttribute("formaction") ?? form.action;
  const then = event.submitter?.dataset.then;
  inTurn(async () => {
    // A form that is gone was saved in the meantime.
    if (form.isConnected && (await save(form, address)) && then) location.assign(then);
  });
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("#mark [type=checkbox]")) return;
  const rivals = target.name === "nothing" ? "[name=item]" : "[name=nothing]";
  for (const rival of $$(rivals, target.form)) rival.checked &&= !target.checked;
  target.form.requestSubmit();
});

document.addEventListener("focusout", ({ target }) => {
  if (target.matches("#mark textarea") && unsaved().includes(target.form)) {
    target.form.requestSubmit();
  }
});

// A line's number opens a form for a comment under it.
document.addEventListener("click", ({ target }) => {
  if (!target.matches(".line > button")) return;
  const { line, replacing } = target.dataset;
  if (!$(`#comment-${line}`)) {
    const form = $("#line-comment").content.firstElementChild.cloneNode(true);
    form.id = `comment-${line}`;
    form.elements.line.value = line;
    form.elements.replacing.value = replacing;
    kept.set(form, typedIn(form));
    target.parentElement.after(form);
  }
  $(`#comment-${line} textarea`).focus();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("textarea, select, input:not([type=checkbox])");
  if (event.isComposing) return;
  if (isTyping && key === "Escape") return target.blur();
  if (target === author && key === "Enter") return target.blur();
  if (isTyping && key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    return target.matches("#mark *") ? go($("#next")) : $("button", target.form).click();
  }
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (key === "Enter" && target.matches("a, button, summary")) return;
  // The row of digits needs Shift on some keyboards.
  const name = event.code.match(/^Digit(\d)$/)?.[1] ?? key;
  const control = $$("[data-keys]").find((each) => each.dataset.keys.split(" ").includes(name));
  if (!control || control.closest("[hidden]")) return;
  event.preventDefault();
  // A key that is meant for the next answer must not mark this one.
  if (leaving) return;
  if (control.matches("a:not([target])")) go(control);
  else if (control.matches("textarea, [type=search]")) control.focus();
  else control.click();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || !pending || link.matches("[target], [download], .jump")) return;
  event.preventDefault();
  go(link);
});

addEventListener("beforeunload", (event) => {
  if (!unsaved().length) return;
  leaving = false;
  event.preventDefault();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

author.value = localStorage.author ?? "";
author.addEventListener("input", () => (localStorage.author = author.value));
remember(document);
// A student's code opens at the first function that is wrong.
const firstWrong = $("details[open] .jump[href^='#']");
if (firstWrong && !location.hash) $("#right").scrollTop = $(firstWrong.hash)?.offsetTop - 40;
showLastChange();
