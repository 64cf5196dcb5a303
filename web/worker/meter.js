import { RemoteClock } from "./remote_clock.js";

// Measures the frame rate, the delay and the bit rate for the page's readout. RemoteClock counts the link's
// least delay as none, so half the shortest round trip is added to each delay.
export class Meter {
  #startMs = performance.now();
  #startBytes = 0;
  #frames = 0;
  #clock = new RemoteClock();
  #roundTripMs = Infinity;
  /** @type {number | undefined} When the picture of the update that comes next was captured. */
  #nextCaptureMs;
  /** @type {number | undefined} When the picture that awaits painting was captured. */
  #decodedCaptureMs;
  /** @type {number[]} */
  #delaysMs = [];

  /** @param {number} durationMs */
  countRoundTrip(durationMs) {
    this.#roundTripMs = Math.min(this.#roundTripMs, durationMs);
  }

  /** @param {{capturedUs: number, ageUs: number}} message */
  countCapture(message) {
    this.#nextCaptureMs = this.#clock.toLocalMs(message, performance.now());
  }

  countDecoded() {
    this.#decodedCaptureMs = this.#nextCaptureMs ?? this.#decodedCaptureMs;
    this.#nextCaptureMs = undefined;
  }

  // A refinement has no capture time, and is no new frame.
  countPainted() {
    if (this.#decodedCaptureMs === undefined) return;
    this.#frames += 1;
    this.#delaysMs.push(performance.now() - this.#decodedCaptureMs);
    this.#decodedCaptureMs = undefined;
  }

  /**
   * Returns the figures for the time since the previous reading.
   * @param {number} receivedBytes
   */
  read(receivedBytes) {
    const nowMs = performance.now();
    const seconds = (nowMs - this.#startMs) / 1000;
    const medianMs = this.#delaysMs.toSorted((a, b) => a - b)[this.#delaysMs.length >> 1];
    const delayMs = medianMs + this.#roundTripMs / 2;
    const reading = {
      fps: this.#frames / seconds,
      delayMs: Number.isFinite(delayMs) ? delayMs : undefined,
      mbitPerS: ((receivedBytes - this.#startBytes) * 8) / 1e6 / seconds,
    };
    this.#startMs = nowMs;
    this.#startBytes = receivedBytes;
    this.#frames = 0;
    this.#delaysMs = [];
    return reading;
  }
}
