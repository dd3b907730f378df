// Opens a map with its companion files, and asks for what the files do not say.

import { button, element, input, make, scrollToMap, select } from "./dom.js";
import { message, post, toMap } from "./engine.js";
import { openMap } from "./recent.js";
import { keepSaying, messageOf, reporting, say } from "./status.js";
import { world } from "./world.js";

/** @typedef {{map?: string, options?: Record<string, string>}} Settings */
/** @typedef {{name: string, maps: string[], options: Record<string, string>}} Choices each option has its label */

const MAX_UPLOAD = 64 * 2 ** 20;
const RASTER = /\.(tiff?|asc|vrt)$/i;

/** What to type for each option of `wg.load`. @type {Record<string, string>} */
const EXAMPLES = {
  costs: "1=wall, 2=5 or a file",
  walls: "ids or names",
  walkable: "ids or names",
  bridges: "layers, classes or ids",
  project: "an uploaded file",
  layer: "a name; another",
  level: "a name or number",
  start: "an object's name",
  goal: "an object's name",
  unknown: "its cost",
  nodata: "a wall's value",
  band: "from 1",
  crs: "EPSG code or none",
  bounds: "left,bottom,right,top",
  barriers: "an uploaded file",
  slope: "for heights: tobler",
  friction: "a raster or a number",
  max_grade: "0.1 or 10%",
  height_unit: "metres or feet",
  threshold: "0 to 1",
  brightness: "black,white: 9,1",
  header: "rows to skip",
};

/** @type {File[]} */
let files = [];
/** The id of the map that these files last gave. @type {string | null} */
let openedAs = null;
let hasChoices = false;

/** A browser refuses to read a file that has changed since it was picked. @param {File} file */
const contentOf = (file) =>
  file.arrayBuffer().catch(() => {
    throw new Error(
      `${file.name} has changed since it was picked. Pick it again with “Add files…”.`,
    );
  });

/** @param {File[]} sent @param {Settings} settings */
async function upload(sent, settings) {
  const what = sent.length === 1 ? sent[0].name : `${sent.length} files`;
  if (sent.reduce((sum, { size }) => sum + size, 0) > MAX_UPLOAD)
    throw new Error(`Too large to open ${what}: the limit is 64 MB.`);
  keepSaying(`Opening ${what}…`);
  const contents = await Promise.all(sent.map(contentOf));
  const listed = sent.map(({ name }, i) => [name, contents[i].byteLength]);
  return post("open", message({ files: listed, ...settings }, ...contents));
}

/** @param {Settings} settings */
async function open(settings) {
  const sent = files;
  element("open-problem").textContent = "";
  const { problem, choices, ...reply } = await upload(sent, settings).catch((error) => {
    if (!element("options").hidden) element("open-problem").textContent = messageOf(error);
    throw error;
  });
  if (sent !== files) return;
  offer(choices, settings.options ?? {});
  if (problem) {
    element("open-problem").textContent = problem;
    say(`${choices.name} did not open yet: see Options.`);
    showOptions(true);
    return;
  }
  const map = toMap(reply);
  openedAs = map.id;
  await openMap(map);
  const advice = " Its values are taken as costs: for heights, press “Walk its slopes”.";
  say(`Opened ${reply.name}.${mayBeHeights() ? advice : ""}`);
  if (mayBeHeights()) scrollToMap(); // the button is first in the side panel
}

/** Whether the map is a raster whose values were taken as costs, with no word on what they are. */
function mayBeHeights() {
  const { costs, walls, walkable, threshold, brightness } =
    openedAs === world.map.id ? typedOptions() : {};
  const isPriced = costs ?? walls ?? walkable ?? threshold ?? brightness;
  return RASTER.test(world.map.name) && !world.map.heights && !isPriced;
}

/** Offer only what belongs to the map on the screen. */
function followMap() {
  const isFromFiles = openedAs === world.map.id;
  showOptions(false);
  element("open-problem").textContent = "";
  button("reopen").hidden = !isFromFiles || !hasChoices;
  element("heights-note").hidden = !mayBeHeights();
  button("as-heights").hidden = !isFromFiles;
}

/** @param {Choices} choices @param {Record<string, string>} given */
function offer({ name, maps, options }, given) {
  select("which").replaceChildren(...maps.map((map) => new Option(map, map, false, map === name)));
  element("which-label").hidden = maps.length < 2;
  const fields = Object.entries(options).map(([option, title]) => {
    const field = { name: option, value: given[option] ?? "", placeholder: EXAMPLES[option] ?? "" };
    return make("label", {}, title, make("input", field));
  });
  element("option-fields").replaceChildren(...fields);
  hasChoices = maps.length > 1 || fields.length > 0;
  button("reopen").hidden = !hasChoices;
}

/** @param {boolean} shown */
function showOptions(shown) {
  const hadFocus = element("options").contains(document.activeElement);
  element("options").hidden = !shown;
  if (shown) element("options").focus();
  else if (hadFocus) element("board-0").focus();
}

/** @returns {Record<string, string>} */
function typedOptions() {
  const typed = [...element("option-fields").querySelectorAll("input")];
  return Object.fromEntries(
    typed.map(({ name, value }) => [name, value.trim()]).filter(([, value]) => value),
  );
}

/** Open the files as the panel says. @param {Record<string, string>} more options */
const openAsTyped = (more = {}) =>
  open({ map: select("which").value, options: { ...typedOptions(), ...more } });

/** @param {string} id the button's @param {string} field the file input's @param {(picked: File[]) => unknown} use */
function pickFilesWith(id, field, use) {
  button(id).onclick = () => input(field).click();
  input(field).onchange = reporting(() => {
    const picked = [...(input(field).files ?? [])];
    input(field).value = "";
    return picked.length && use(picked);
  });
}

pickFilesWith("open", "file", (picked) => {
  [files, openedAs] = [picked, null];
  followMap();
  return open({});
});
pickFilesWith("add-files", "more-files", (picked) => {
  files = [...files.filter((old) => !picked.some(({ name }) => name === old.name)), ...picked];
  return openAsTyped();
});
button("as-heights").onclick = reporting(() => openAsTyped({ slope: "tobler" }));
element("option-form").onsubmit = reporting((event) => {
  event.preventDefault();
  return openAsTyped();
});
select("which").onchange = reporting(() => open({ map: select("which").value }));
button("reopen").onclick = () => showOptions(true);
button("close-options").onclick = () => showOptions(false);
world.onReplace.push(followMap);
