// The rest of a frame's time is for the browser's own work on it.
const BUSY_SHARE = 0.6;
const SMOOTHING = 0.2;
// Each new limit restarts the server's cadence, so small changes are not passed on.
const WORTH_TELLING = 0.15;
const LOWEST_FPS = 5;
export const HIGHEST_FPS = 1000;

// How many frames a second this thread can take. The server would take a slow viewer for a slow link, and lower
// the quality, which does not make a frame cheaper to show.
export class Pace {
  fps = HIGHEST_FPS;
  #busyMs = 0;

  /**
   * Returns whether `fps` has changed.
   * @param {number} busyMs For decoding and painting one frame.
   */
  count(busyMs) {
    this.#busyMs += SMOOTHING * (busyMs - this.#busyMs);
    const fps = Math.max(LOWEST_FPS, Math.min((1000 * BUSY_SHARE) / this.#busyMs, HIGHEST_FPS));
    if (Math.abs(fps / this.fps - 1) < WORTH_TELLING) return false;
    this.fps = fps;
    return true;
  }
}
