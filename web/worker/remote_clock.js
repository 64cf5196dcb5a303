// In ms per ms. Two quartz clocks drift apart more slowly than this.
const MAX_DRIFT = 500e-6;
// This bounds how far into the past a false time can put a picture.
const MAX_DELAY_MS = 10_000;

// Puts a server's capture times on this thread's clock, as src/receiver/remote_clock.hpp does. The message that
// came fastest gives the offset between the clocks, so the link's least delay counts as none.
export class RemoteClock {
  #offsetMs = Infinity;
  #lastMessageMs = 0;

  /**
   * Returns when the picture was captured, given that the message has arrived at `nowMs`.
   * @param {{capturedUs: number, ageUs: number}} message
   * @param {number} nowMs
   */
  toLocalMs({ capturedUs, ageUs }, nowMs) {
    const offsetMs = nowMs - (capturedUs + ageUs) / 1000;
    // The offset may grow as fast as clocks drift, or an old minimum would hold for ever.
    this.#offsetMs = Math.min(offsetMs, this.#offsetMs + MAX_DRIFT * (nowMs - this.#lastMessageMs));
    this.#lastMessageMs = nowMs;
    return nowMs - ageUs / 1000 - Math.min(offsetMs - this.#offsetMs, MAX_DELAY_MS);
  }
}
