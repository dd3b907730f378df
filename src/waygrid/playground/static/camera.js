// The camera says which part of the map a board shows, and how large. All boards share it.

import { lattice } from "./lattice.js";
import { world } from "./world.js";

const MAX_CELL = 120;
const FOLLOW_MARGIN = 0.25; // the share of the board, at each edge, that the walker is kept out of

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

class Camera {
  size = 32; // of a cell, in CSS pixels
  left = 0; // where the map's corner is on the board
  top = 0;
  width = 1; // of the board
  height = 1;
  fitted = true; // the whole map is in view
  following = true; // until the user takes the view elsewhere
  followedAt = 0; // when following last moved the view
  /** @type {(() => void)[]} */ onMove = [];

  /** @param {number} width @param {number} height */
  resize(width, height) {
    if (width === this.width && height === this.height) return;
    Object.assign(this, { width, height });
    if (this.fitted) this.fit();
    else this.pan(0, 0);
  }

  get #whole() {
    const [width, height] = lattice.extent;
    const size = clamp(Math.min((this.width - 20) / width, (this.height - 20) / height), 0.01, 96);
    return size > 12 ? Math.floor(size) : size;
  }

  fit() {
    this.size = this.#whole;
    this.pan(0, 0);
  }

  /** A map smaller than the board stays in the middle. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const held = (/** @type {number} */ at, /** @type {number} */ spare) =>
      spare >= 0 ? spare / 2 : clamp(at, spare - 24, 24);
    this.left = held(this.left + dx, this.width - this.size * lattice.extent[0]);
    this.top = held(this.top + dy, this.height - this.size * lattice.extent[1]);
    this.fitted = this.size === this.#whole;
    for (const listener of this.onMove) listener();
  }

  /** @param {number} factor */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const size = Math.max(Math.min(this.size * factor, MAX_CELL), this.#whole);
    const shift = 1 - size / this.size;
    this.size = size;
    this.pan((x - this.left) * shift, (y - this.top) * shift);
  }

  get pansVertically() {
    return this.size * lattice.extent[1] > this.height;
  }

  /** Keep a moving point near the middle of the board. @param {number[]} point on the board */
  follow(point) {
    if (this.fitted || !this.following) return;
    const [dx, dy] = this.#shiftInto(
      point,
      this.width * FOLLOW_MARGIN,
      this.height * FOLLOW_MARGIN,
    );
    if (!dx && !dy) return;
    this.pan(dx, dy);
    this.followedAt = performance.now();
  }

  /** Pan just enough to show a cell. @param {number} cell */
  reveal(cell) {
    const [dx, dy] = this.#shiftInto(this.middleOf(cell), this.size, this.size);
    if (!this.fitted) this.pan(dx, dy);
  }

  /** The pan that brings a point inside these margins. @param {number[]} point @param {number} across @param {number} down */
  #shiftInto([x, y], across, down) {
    return [clamp(x, across, this.width - across) - x, clamp(y, down, this.height - down) - y];
  }

  /** On the board, moved by so many pixels. @param {number} cell */
  middleOf(cell, dx = 0, dy = 0) {
    const [u, v] = lattice.centreOf(cell);
    return [this.left + u * this.size + dx, this.top + v * this.size + dy];
  }

  /** @param {number} x @param {number} y */
  cellAt(x, y) {
    const [column, row] = lattice.locate((x - this.left) / this.size, (y - this.top) / this.size);
    return world.at(column, row);
  }

  /** Whether any of a cell may be in view. @param {number} cell */
  shows(cell) {
    const [x, y] = this.middleOf(cell);
    const { size, width, height } = this;
    return x > -size && y > -size && x < width + size && y < height + size;
  }

  /** The columns x0 to x1 and the rows y0 to y1 that are in view, less their ends. */
  get visible() {
    const [across, down] = lattice.pitch.map((pitch) => pitch * this.size);
    const spare = lattice.isSquare ? 0 : 1; // such cells overlap their lines
    return {
      x0: Math.max(Math.floor(-this.left / across) - spare, 0),
      y0: Math.max(Math.floor(-this.top / down) - spare, 0),
      x1: Math.min(Math.ceil((this.width - this.left) / across), world.map.width),
      y1: Math.min(Math.ceil((this.height - this.top) / down), world.map.height),
    };
  }
}

export const camera = new Camera();
world.onReplace.push(() => camera.fit());
world.onMoves.push(() => (camera.fitted ? camera.fit() : camera.zoom(1)));
