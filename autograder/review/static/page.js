// Brings the page up to date in place, so that focus, caret and scrolling stay.

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Backticks mark code. */
export function write(element, message) {
  const code = (text) => Object.assign(document.createElement("code"), { textContent: text });
  element.replaceChildren(...message.split("`").map((text, i) => (i % 2 ? code(text) : text)));
}

/** Makes `main` like `fresh`. The nodes in `kept` stay, even if `fresh` lacks them. */
export function update(fresh, kept) {
  keepingFocus(() => patch($("main"), fresh, (node) => kept.some((each) => node.contains(each))));
}

/** If `change` removes what has the focus, the focus goes to what was around it. */
export function keepingFocus(change) {
  const around = [];
  for (let node = document.activeElement; node; node = node.parentElement) around.push(node);
  change();
  const nearest = around.find((node) => node.isConnected);
  if (nearest === around[0]) return;
  if (!nearest.hasAttribute("tabindex")) nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}

function patch(old, fresh, isKept) {
  if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  if (!old.attributes) return;
  if (old.content) return old.replaceWith(fresh);
  if (old.open) fresh.open = true;
  if (old.matches(":focus[tabindex]")) fresh.tabIndex = old.tabIndex;
  for (const name of old.getAttributeNames()) fresh.hasAttribute(name) || old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }

  // Old nodes are never moved, since that would take the focus from them.
  const rest = [...old.childNodes];
  const drop = (count) => rest.splice(0, count).forEach((node) => isKept(node) || node.remove());
  for (const child of [...fresh.childNodes]) {
    const isTwin = (node) => node.nodeName === child.nodeName && node.id === child.id;
    const place = (child.id ? rest : rest.slice(0, 1)).findIndex(isTwin);
    if (place < 0) {
      old.insertBefore(child, rest[0] ?? null);
    } else {
      drop(place);
      patch(rest.shift(), child, isKept);
    }
  }
  drop(rest.length);
}

/** A student's code opens at the first function that is wrong. */
export function openAtFirstWrong() {
  const link = $("details[open] .jump[href^='#']");
  if (link && !location.hash) $("#right").scrollTop = $(link.hash)?.offsetTop - 40;
}
