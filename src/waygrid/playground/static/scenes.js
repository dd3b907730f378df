// The scenes: one-click lessons. A lesson's text is shown only while its scene is as it was set up.

import { RIVALS, setPicker } from "./algorithms.js";
import { element, ignoreSecondClick, input, make, scrollToMap, select } from "./dom.js";
import { post, toMap } from "./engine.js";
import { record } from "./explain.js";
import { setUpJam } from "./flow.js";
import { onMode, setMode } from "./modes.js";
import { onQuestion, setQuestion } from "./question.js";
import { openMap } from "./recent.js";
import { reporting, say } from "./status.js";
import { world } from "./world.js";

/** @type {{title: string, lesson: string, algorithms: string[], chicks: number}[]} See scenes.py. */
let scenes = [];

/** The number of the scene whose lesson is shown. @type {number | null} */
export let lessonShown = null;

/** @param {number | null} number */
export function showLesson(number) {
  const scene = number === null ? undefined : scenes[number];
  lessonShown = scene ? number : null;
  if (scene?.chicks) setUpJam(scene.chicks);
  element("lesson").hidden = !scene;
  element("lesson-title").textContent = scene?.title ?? "Scene";
  element("lesson-text").textContent = scene?.lesson ?? "";
}

/** @param {number} number */
async function openScene(number) {
  const { edited } = world.map;
  ignoreSecondClick(); // the page is about to scroll
  await openMap(toMap(await post(`scenes/${number}`)));
  const { algorithms, chicks } = scenes[number];
  const alone = algorithms.length === 1;
  input("third").checked = false;
  setMode(chicks ? "flow" : alone ? "explain" : "compare");
  for (const [i, name] of algorithms.entries())
    setPicker(alone ? "algorithm" : RIVALS[i], name, true);
  setQuestion({ algorithm: algorithms[0] ?? "auto" });
  record("play");
  showLesson(number);
  if (edited) say("Your map is kept under “Recent maps”.");
  scrollToMap();
}

export async function listScenes() {
  ({ scenes } = await post("scenes"));
  const buttons = scenes.map(({ title }, number) =>
    make("button", { onclick: reporting(() => openScene(number)) }, title),
  );
  element("scenes").append(...buttons);
}

const hideLesson = () => showLesson(null);
world.onAnyChange(hideLesson);
for (const listeners of [onQuestion, onMode]) listeners.push(hideLesson);
for (const id of ["algorithm", ...RIVALS]) select(id).addEventListener("change", hideLesson);
