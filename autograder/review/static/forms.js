// Reads and fills in forms.

import { $$ } from "./page.js";

const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const isHidden = (field) => field.type === "hidden";
const fieldsOf = (form) => $$("input, textarea", form);

/** What a person has typed and ticked. The hidden fields say what that is based on. */
export function typedIn(form) {
  const filled = fieldsOf(form).filter((f) => !isHidden(f) && (!isTick(f) || f.checked));
  return new URLSearchParams(filled.map((field) => [field.name, field.value.trim()]));
}

export function basisOf(form) {
  const hidden = fieldsOf(form).filter(isHidden);
  return Object.fromEntries(hidden.map((field) => [field.name, field.value]));
}

/** What the form held when the server sent it. */
export function storedIn(form) {
  const copy = form.cloneNode(true);
  copy.reset();
  return typedIn(copy);
}

export function fill(form, typed, basis = {}) {
  for (const field of fieldsOf(form)) {
    const values = typed.getAll(field.name);
    if (isHidden(field)) field.value = basis[field.name] ?? field.value;
    else if (isTick(field)) field.checked = values.includes(field.value);
    else if (field.value.trim() !== values[0]) field.value = values[0] ?? "";
  }
}
