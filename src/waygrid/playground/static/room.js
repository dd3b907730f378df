// Decides which stored maps may go. A map that was edited goes only when the user removes it.

import * as database from "./database.js";
import { MAX_SIDE, MAX_UNDO_STEPS } from "./world.js";

const MAX_UNEDITED_CELLS = 8 * MAX_SIDE ** 2;

/** Resolves to false if a tab has the map open. @param {string} id @returns {Promise<boolean>} */
export const removeUnlessOpen = (id) =>
  navigator.locks.request(id, { ifAvailable: true }, async (free) => {
    if (free) await database.remove(id);
    return free !== null;
  });

/** Remove the unedited maps that were used longest ago. By default it keeps as many as Undo could
 * go back through. */
export async function dropUnedited(kept = MAX_UNDO_STEPS + 1) {
  const unedited = (await database.list()).filter(({ edited }) => !edited);
  let cells = 0;
  for (const [place, { id, width, height }] of unedited.entries()) {
    cells += width * height;
    if (place >= kept || cells > MAX_UNEDITED_CELLS) await removeUnlessOpen(id);
  }
}
