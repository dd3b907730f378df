// Typed access to the page's elements.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`The page has no ${id}.`);
  return found;
}

export const element = (/** @type {string} */ id) => find(id, HTMLElement);
export const button = (/** @type {string} */ id) => find(id, HTMLButtonElement);
export const input = (/** @type {string} */ id) => find(id, HTMLInputElement);
export const select = (/** @type {string} */ id) => find(id, HTMLSelectElement);
export const textarea = (/** @type {string} */ id) => find(id, HTMLTextAreaElement);

/** A new element. @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag
 * @param {object} properties @param {(Node | string)[]} children */
export function make(tag, properties, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return Object.assign(made, properties);
}

/** The number in a box, or an error that says what the box takes. @param {string} id */
export function numberIn(id) {
  const field = input(id);
  if (field.checkValidity()) return field.valueAsNumber;
  const kind = field.step === "any" ? "number" : "whole number";
  const range = `from ${field.min} ${field.max ? `to ${field.max}` : "up"}`;
  throw new Error(`The ${id.replace("-", " ")} is not right: it must be a ${kind} ${range}.`);
}

/** Buttons of which one is pressed. Returns a way to press one by its value.
 * @param {string} id @param {(value: string) => void} changed */
export function choice(id, changed) {
  const buttons = element(id).querySelectorAll("button");
  const choose = (/** @type {string} */ value) => {
    for (const each of buttons) each.ariaPressed = String(each.value === value);
    changed(value);
  };
  for (const each of buttons) each.onclick = () => choose(each.value);
  return choose;
}

/** Show the map and the top of the side panel. On a phone, the header makes way for them. */
export function scrollToMap() {
  element("side").scrollTo(0, 0);
  document.querySelector("main")?.scrollIntoView();
}

/** For a button that changes what is under the pointer: a double click then counts as one. */
export function ignoreSecondClick() {
  const ignore = (/** @type {MouseEvent} */ event) => {
    if (event.detail < 2) return removeEventListener("click", ignore, true);
    event.stopPropagation();
    event.preventDefault();
  };
  addEventListener("click", ignore, true);
}

/** @param {HTMLCanvasElement} canvas */
export function pen(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
export const mode = () => document.body.dataset.mode ?? "";
export const isDark = () => document.documentElement.dataset.theme === "dark";
