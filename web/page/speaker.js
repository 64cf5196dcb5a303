import { element, setPressed } from "./dom.js";

const RATE_HZ = 48_000;
// The lead is how long before its playing a block is queued. Each gap in the sound lengthens it by one step.
const FIRST_LEAD_S = 0.04;
const LEAD_STEP_S = 0.01;
const LONGEST_LEAD_S = 0.2;
// While the mean lead is this close to the wanted one, blocks are played at their true length.
const LEAD_TOLERANCE_S = 0.01;
// Blocks this far beyond the wanted lead are dropped, or the burst after a stall would stay as delay.
const SKIP_BEYOND_S = 0.1;
// The weight of the newest block in the mean lead.
const SMOOTHING = 0.02;

// Plays blocks back to back. An AudioWorklet would need a secure context, which --insecure does not give.
//
// The rules differ from those of src/sound/playout_buffer.hpp, where the device pulls samples at the last
// moment. Here the main thread, which any layout can hold up, schedules each block whole when it arrives. So
// the lead is longer, and a gap is noticed only afterwards, too late to fade out.
export class Speaker {
  isOn = false;

  #onSwitch;
  /** @type {AudioContext | undefined} */
  #context;
  #nextSample = 0;
  #wantedLeadS = FIRST_LEAD_S;
  #meanLeadS = FIRST_LEAD_S;

  /** @param {() => void} onSwitch */
  constructor(onSwitch) {
    this.#onSwitch = onSwitch;
    element("sound").addEventListener("click", () => this.#switch(!this.isOn));
  }

  // Where the browser wants a click first, any click will do.
  switchOnByItself() {
    this.#switch(true);
    addEventListener("pointerup", () => this.#switch(this.isOn), { once: true });
  }

  /** @param {boolean} offered */
  setOffered(offered) {
    element("sound").hidden = !offered;
    this.#nextSample = 0;
  }

  /**
   * @param {Float32Array} left
   * @param {Float32Array} right
   */
  play(left, right) {
    if (!this.isOn || left.length < 2) return;
    this.#context ??= newContext();
    const context = this.#context;
    if (context.state !== "running") return;
    if (this.#nextSample <= context.currentTime * RATE_HZ) this.#restart(context.currentTime);
    const leadS = this.#nextSample / RATE_HZ - context.currentTime;
    if (leadS > this.#wantedLeadS + SKIP_BEYOND_S) return;

    const count = left.length + this.#samplesToAdd(leadS);
    const buffer = context.createBuffer(2, count, RATE_HZ);
    for (const [channel, samples] of [left, right].entries())
      resample(samples, buffer.getChannelData(channel));
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#nextSample / RATE_HZ);
    this.#nextSample += count;
  }

  /** @param {number} nowS */
  #restart(nowS) {
    const hasRunDry = this.#nextSample > 0;
    if (hasRunDry) this.#wantedLeadS = Math.min(this.#wantedLeadS + LEAD_STEP_S, LONGEST_LEAD_S);
    this.#meanLeadS = this.#wantedLeadS;
    this.#nextSample = Math.round((nowS + this.#wantedLeadS) * RATE_HZ);
  }

  /**
   * Returns -1, 0 or 1. One sample a block is enough to make up for the drift between two clocks.
   * @param {number} leadS
   */
  #samplesToAdd(leadS) {
    this.#meanLeadS += SMOOTHING * (leadS - this.#meanLeadS);
    const shortfallS = this.#wantedLeadS - this.#meanLeadS;
    return Math.abs(shortfallS) > LEAD_TOLERANCE_S ? Math.sign(shortfallS) : 0;
  }

  /** @param {boolean} on */
  #switch(on) {
    this.isOn = on;
    this.#nextSample = 0;
    setPressed("sound", on);
    if (!on) {
      this.#context?.suspend();
    } else if (navigator.userActivation?.isActive ?? true) {
      // Safari starts a context only within the click.
      this.#context ??= newContext();
      this.#context.resume();
    }
    this.#onSwitch();
  }
}

function newContext() {
  // Safari takes Web Audio for a page's effects, which an iPhone's silent switch mutes, unless told otherwise.
  const { audioSession } = /** @type {{ audioSession?: { type: string } }} */ (navigator);
  if (audioSession) audioSession.type = "playback";
  return new AudioContext({ sampleRate: RATE_HZ });
}

/**
 * Interpolates linearly, keeping the first and the last sample. At the same length the result is a copy.
 * @param {Float32Array} from
 * @param {Float32Array} to
 */
function resample(from, to) {
  const step = (from.length - 1) / Math.max(to.length - 1, 1);
  for (let i = 0; i < to.length; i += 1) {
    const before = Math.min(Math.floor(i * step), from.length - 2);
    to[i] = from[before] + (i * step - before) * (from[before + 1] - from[before]);
  }
}
