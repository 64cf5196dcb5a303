// Decoding and painting may take this share of a frame's time. The rest is for the browser's own work.
const BUSY_SHARE = 0.6;
// The weight of the newest frame in the mean time.
const SMOOTHING = 0.2;
// Each new limit restarts the server's cadence, so a change by less than this share is not passed on.
const LEAST_CHANGE = 0.15;
const LOWEST_FPS = 5;
export const HIGHEST_FPS = 1000;

// Works out how many frames a second this thread can take. Without that limit the server would take a slow
// viewer for a slow link, and lower the quality, which does not make a frame cheaper to show.
export class Pace {
  fps = HIGHEST_FPS;
  #busyMs = 0;

  /**
   * Returns whether `fps` has changed.
   * @param {number} busyMs The time that decoding and painting one frame took.
   */
  count(busyMs) {
    this.#busyMs += SMOOTHING * (busyMs - this.#busyMs);
    const fps = Math.max(LOWEST_FPS, Math.min((1000 * BUSY_SHARE) / this.#busyMs, HIGHEST_FPS));
    if (Math.abs(fps / this.fps - 1) < LEAST_CHANGE) return false;
    this.fps = fps;
    return true;
  }
}
