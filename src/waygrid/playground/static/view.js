// All that is on the screen but the map itself: the question, the mode, its settings and the
// moment of a search. A link and a reload both carry it, as fields of a query string.
// Anyone can edit a link, so each field is checked.

import { RIVALS, setPicker } from "./algorithms.js";
import { input, mode, select } from "./dom.js";
import { currentMoment, record } from "./explain.js";
import { showFogSettings } from "./fog.js";
import { MODES, setMode } from "./modes.js";
import { question, setQuestion } from "./question.js";
import { lessonShown, showLesson } from "./scenes.js";
import { walker } from "./walker.js";
import { world } from "./world.js";

export const damaged = () => new Error("This link is damaged, so its map cannot be opened.");

/** @param {string | null} text @param {number} least @param {number} most */
export function whole(text, least, most) {
  if (!/^\d+$/.test(text ?? "") || Number(text) < least || Number(text) > most) throw damaged();
  return Number(text);
}

/** A number from 0 up. @param {string | null} text */
export function amount(text) {
  const value = Number(text || "none");
  if (!(value >= 0)) throw damaged();
  return value;
}

/** One of a picker's values. @param {string | null} text @param {string} id the picker's */
export function option(text, id) {
  const found = [...select(id).options].find(({ value }) => value === text);
  if (!found) throw damaged();
  return found.value;
}

/** A field is left out if it has its usual value, or means nothing in this mode. */
export function writeView() {
  const { start, goal, algorithm } = question();
  const [picked, moment] = [select("algorithm").value, currentMoment()];
  const rivals = RIVALS.slice(0, input("third").checked ? 3 : 2).map((id) => select(id).value);
  const fields = {
    start,
    goal,
    algorithm: picked,
    asked: goal === null || algorithm === picked ? null : algorithm,
    sight: input("fog").checked ? input("sight").value : null,
    mode: mode() === "walk" ? null : mode(),
    rivals: mode() === "compare" ? rivals.join("_") : null,
    trip: moment?.time,
    event: moment?.event,
    scene: lessonShown,
    at: mode() === "range" ? walker.cell : null,
    budget: mode() === "range" && input("budget").checkValidity() ? input("budget").value : null,
  };
  const present = Object.entries(fields).filter(([, value]) => (value ?? null) !== null);
  return new URLSearchParams(present.map(([name, value]) => [name, String(value)]));
}

/** Checks every field, and changes nothing.
 * @param {URLSearchParams} fields @param {number} cells how many the map has */
export function readView(fields, cells) {
  const optional = (/** @type {string} */ name, least = 0, most = Number.MAX_SAFE_INTEGER) =>
    fields.has(name) ? whole(fields.get(name), least, most) : null;
  const algorithm = option(fields.get("algorithm"), "algorithm");
  const rivals = fields.get("rivals")?.split("_") ?? [];
  const [modeName, time] = [fields.get("mode") ?? "walk", optional("trip")];
  if (!Object.hasOwn(MODES, modeName) || rivals.length > RIVALS.length) throw damaged();
  return {
    start: optional("start", 0, cells - 1),
    goal: optional("goal", 0, cells - 1),
    algorithm,
    asked: option(fields.get("asked") ?? algorithm, "algorithm"),
    sight: optional("sight", 1, Number(input("sight").max)),
    mode: modeName,
    rivals: rivals.map((name) => option(name, "algorithm")),
    moment: time === null ? null : { time, event: optional("event") },
    scene: optional("scene"),
    at: optional("at", 0, cells - 1),
    budget: fields.has("budget") ? amount(fields.get("budget")) : null,
  };
}

/** Call it once the view's map is on the screen. @param {ReturnType<typeof readView>} view */
export function applyView(view) {
  setMode(view.mode); // first, as a change of mode takes back the pickers
  const forScene = view.scene !== null;
  setPicker("algorithm", view.algorithm, forScene);
  for (const [i, name] of view.rivals.entries()) setPicker(RIVALS[i], name, forScene);
  input("third").checked = view.rivals.length === RIVALS.length;
  if (view.budget !== null) input("budget").value = String(view.budget);
  input("fog").checked = view.sight !== null;
  if (view.sight !== null) input("sight").valueAsNumber = view.sight;
  showFogSettings();

  const start = world.openNear(view.start ?? question().start);
  setQuestion({ start, goal: view.goal, algorithm: view.asked });
  walker.reset(view.at ?? start);
  setMode(view.mode);
  if (view.moment) record(view.moment);
  showLesson(view.scene);
}
