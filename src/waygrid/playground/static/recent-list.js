// The list of recent maps: all that were edited, then the last few others.

import * as database from "./database.js";
import { element, ignoreSecondClick, make } from "./dom.js";
import { onTheme } from "./legend.js";
import { reopen } from "./recent.js";
import { dropUnedited, forgetUnsaved, removeUnlessOpen, unsaved } from "./saving.js";
import { reporting, say } from "./status.js";
import { drawThumbnail, thumbnailOf } from "./thumbnail.js";
import { titleOfMap } from "./words.js";
import { world } from "./world.js";

/** @typedef {database.Entry | GridMap} Listed */

const MAX_UNEDITED = 5;

/** The maps that are not on the screen, the last used first. @returns {Promise<Listed[]>} */
async function otherMaps() {
  const stored = await database.list().catch(() => []); // saving.js has warned of it
  const all = [...unsaved.values(), ...stored.filter(({ id }) => !unsaved.has(id))];
  return all.filter(({ id }) => id !== world.map.id);
}

/** Whether the list has a map that was edited. */
export const holdsWork = async () => (await otherMaps()).some(({ edited }) => edited);

async function refresh() {
  const maps = await otherMaps();
  const listed = [
    ...maps.filter(({ edited }) => edited),
    ...maps.filter(({ edited }) => !edited).slice(0, MAX_UNEDITED),
  ];
  element("recent-maps").replaceChildren(...listed.map(rowFor));
  element("recent").hidden = !listed.length;
}

/** @param {() => Promise<void>} action */
const once = (action) =>
  reporting(() => {
    ignoreSecondClick(); // by then, another map is in this place
    return action();
  });

/** @param {Listed} map */
function rowFor(map) {
  const { id, name, edited } = map;
  const time =
    "usedAt" in map
      ? new Date(map.usedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })
      : "not saved";
  const open = once(async () =>
    say((await reopen(id)) ? `Back to ${name}.` : `This browser no longer has ${name}.`),
  );
  const title = `${titleOfMap(map)}${edited ? ", edited" : ""} `;
  const words = make("span", {}, title, make("small", {}, time));
  const row = make("li", {}, make("button", { onclick: open }, pictureOf(map), words));
  const removal = { onclick: once(() => remove(map)), ariaLabel: `Remove ${name}` };
  if (edited) row.append(make("button", removal, "×"));
  return row;
}

/** Older entries get their thumbnails one at a time, as each has to be read whole. */
let drawing = Promise.resolve();

/** @param {Listed} map */
function pictureOf(map) {
  const canvas = make("canvas", { ariaHidden: "true" });
  const thumbnail = "costs" in map ? thumbnailOf(map) : map.thumbnail;
  const addLater = async () => {
    const added = canvas.isConnected && (await database.addThumbnail(map.id));
    if (added) drawThumbnail(canvas, added);
  };
  if (thumbnail) drawThumbnail(canvas, thumbnail);
  else drawing = drawing.then(addLater).catch(() => {}); // the row works without its picture
  return canvas;
}

/** @param {Listed} map */
async function remove(map) {
  if (!confirm(`Remove ${titleOfMap(map)}, from this browser? This cannot be undone.`)) return;
  const removed = await removeUnlessOpen(map.id);
  if (removed) forgetUnsaved(map.id);
  await refresh();
  say(removed ? `Removed ${map.name}.` : `Another tab has ${map.name} open, so it stays.`);
}

world.onReplace.push(() => {
  refresh();
  dropUnedited().catch(() => {}); // saving.js has warned of it
});
onTheme.push(refresh);
document.addEventListener("visibilitychange", () => document.hidden || refresh());
