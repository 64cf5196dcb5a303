// Rate and delay. The two clocks differ, so the fastest message is taken to have needed half a round trip.

// More than two quartz clocks drift apart between two readings.
const DRIFT_PER_READING_MS = 0.5;

export class Meter {
  #startMs = performance.now();
  #startBytes = 0;
  #frames = 0;
  #clockOffsetMs = Infinity;
  #roundTripMs = Infinity;
  /** @type {number | undefined} On the server's clock. */
  #nextCaptureMs;
  /** @type {number | undefined} */
  #decodedCaptureMs;
  /** @type {number[]} */
  #delaysMs = [];

  /** @param {number} durationMs */
  countRoundTrip(durationMs) {
    this.#roundTripMs = Math.min(this.#roundTripMs, durationMs);
  }

  /**
   * @param {number} capturedMs
   * @param {number} ageMs
   */
  countCapture(capturedMs, ageMs) {
    this.#clockOffsetMs = Math.min(this.#clockOffsetMs, performance.now() - (capturedMs + ageMs));
    this.#nextCaptureMs = capturedMs;
  }

  countDecoded() {
    this.#decodedCaptureMs = this.#nextCaptureMs ?? this.#decodedCaptureMs;
    this.#nextCaptureMs = undefined;
  }

  // A refinement has no capture time, and is no new frame.
  countPainted() {
    if (this.#decodedCaptureMs === undefined) return;
    this.#frames += 1;
    this.#delaysMs.push(performance.now() - this.#clockOffsetMs - this.#decodedCaptureMs);
    this.#decodedCaptureMs = undefined;
  }

  /**
   * Since the previous reading.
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
    this.#clockOffsetMs += DRIFT_PER_READING_MS;
    return reading;
  }
}
