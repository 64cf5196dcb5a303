import {
  MAX_CUT_TEXT_BYTES,
  clipboardAbilities,
  clipboardMessage,
  readClipboard,
  readCopyAge,
} from "./clipboard.js";
import { Meter } from "./meter.js";
import { Pace } from "./pace.js";
import * as rfb from "./protocol.js";
import { Closed } from "./socket.js";
import { UpdateJoiner } from "./update_joiner.js";

/** @import { ByteReader } from "./bytes.js" */
/** @import { PlainScreen } from "./plain_screen.js" */
/** @import { Socket } from "./socket.js" */
/** @import { WasmScreen } from "./wasm_screen.js" */

// Two missed heartbeats and a half.
const SILENCE_MS = 2500;
const READOUT_INTERVAL_MS = 1000;
const MAX_NAME_BYTES = 4096;
/** @type {ShareState[]} */
const SHARE_STATES = ["live", "paused", "ended"];

/** @param {ByteReader} body */
function readSound(body) {
  body.bytes(12); // its time
  const count = body.u16();
  if (count > rfb.MAX_SOUND_SAMPLES) throw new Error("a block of sound is too long");
  const left = new Float32Array(count);
  const right = new Float32Array(count);
  const isAudible = body.u8() !== 0;
  const pcm = new Int16Array(isAudible ? body.bytes(4 * count).slice().buffer : new ArrayBuffer(4 * count));
  for (let i = 0; i < count; i += 1) {
    left[i] = pcm[2 * i] / 32768;
    right[i] = pcm[2 * i + 1] / 32768;
  }
  return { left, right };
}

// The conversation with the server after the log-in.
export class Client {
  #socket;
  #demand;
  #tell;
  #meter = new Meter();
  #pace = new Pace();
  /** @type {{state: ShareState, reason: string}} */
  #share = { state: "live", reason: "" };
  /** @type {Size | undefined} Until the first picture. */
  #size;
  #isGreeted = false;
  #hasControl = false;
  #fenceSentMs = 0;
  #joiner = new UpdateJoiner();
  /** @type {Size} As the server last told it, which may be ahead of what is painted. */
  #screenSize = { width: 0, height: 0 };

  /**
   * @param {Socket} socket
   * @param {WasmScreen | PlainScreen} screen
   * @param {Demand} demand
   * @param {(message: FromWorker) => void} tell
   */
  constructor(socket, screen, demand, tell) {
    this.#socket = socket;
    this.screen = screen;
    this.#demand = demand;
    this.#tell = tell;
    screen.onPainted = (size, busyMs) => this.#notePainted(size, busyMs);
  }

  // It ends only by throwing.
  async run() {
    const readout = setInterval(() => this.#report(), READOUT_INTERVAL_MS);
    try {
      await this.#greet();
      for (;;) await this.#readMessage();
    } finally {
      clearInterval(readout);
      this.screen.close();
    }
  }

  close() {
    this.#socket.close();
  }

  /** @param {Demand} demand */
  setDemand(demand) {
    this.#demand = demand;
    if (!this.#isGreeted) return;
    this.#limitRate();
    this.#socket.send(rfb.continuousUpdates(!demand.resting));
    this.#socket.send(rfb.listen(demand.listening));
  }

  /** @param {Input} input */
  sendInput(input) {
    if (!this.#hasControl) return;
    if (input.type === "key") this.#socket.send(rfb.keyEvent(input));
    if (input.type === "pointer") this.#socket.send(rfb.pointerEvent(input));
    if (input.type === "clipboard") this.#socket.send(clipboardMessage(input));
  }

  async #greet() {
    const init = await this.#socket.read(24);
    this.#screenSize = rfb.checkedSize({ width: init.u16(), height: init.u16() });
    this.screen.begin(this.#screenSize);
    init.bytes(16); // its pixel format
    await this.#readLimited(init.u32(), MAX_NAME_BYTES);

    const { fence, continuousUpdates, extensionMessages, updateParts, extendedClipboard } = rfb.ENCODING;
    this.#socket.send(rfb.rgbxFormat());
    this.#socket.send(
      rfb.encodings([
        ...this.screen.encodings,
        fence,
        continuousUpdates,
        extensionMessages,
        updateParts,
        extendedClipboard,
      ])
    );
    this.#measureRoundTrip();
    this.#socket.send(rfb.wholePictureRequest());
    // The server has sent this page, so it knows all of these.
    this.#isGreeted = true;
    this.setDemand(this.#demand);
  }

  /**
   * @param {number} sizeBytes
   * @param {number} maxBytes
   */
  #readLimited(sizeBytes, maxBytes) {
    if (sizeBytes > maxBytes) throw new Error("one of its messages is too long");
    return this.#socket.read(sizeBytes);
  }

  async #readMessage() {
    const type = (await this.#socket.read(1)).u8();
    switch (type) {
      case rfb.FROM_SERVER.update:
        return this.#readUpdate();
      case rfb.FROM_SERVER.fence:
        return this.#readFence();
      case rfb.FROM_SERVER.cutText:
        return this.#readCutText();
      case rfb.FROM_SERVER.extension: {
        const header = await this.#socket.read(6);
        return this.#handle(header.u16(), await this.#readLimited(header.u32(), rfb.MAX_EXTENSION_BYTES));
      }
      case rfb.FROM_SERVER.bell:
      case rfb.FROM_SERVER.endOfContinuousUpdates:
        return;
      default:
        throw new Error(`it sent the unknown message type ${type}`);
    }
  }

  async #readUpdate() {
    const header = await this.#socket.read(3);
    header.u8(); // padding
    for (let left = header.u16(); left > 0; left -= 1) {
      const fields = await this.#socket.read(12);
      const rect = { x: fields.u16(), y: fields.u16(), width: fields.u16(), height: fields.u16() };
      const encoding = fields.i32();
      if (encoding === rfb.ENCODING.framewire || encoding === rfb.ENCODING.desktopSize) {
        this.#screenSize = rfb.checkedSize(rect);
      } else if (
        rect.x + rect.width > this.#screenSize.width ||
        rect.y + rect.height > this.#screenSize.height
      ) {
        throw new Error("a rectangle lies outside the picture");
      }
      await this.screen.readRect(this.#socket, rect, encoding);
    }
    this.#meter.countDecoded();
    this.#socket.timeoutMs = SILENCE_MS;
  }

  async #readFence() {
    const header = await this.#socket.read(8);
    header.bytes(3); // padding
    const flags = header.u32();
    const payload = (await this.#socket.read(header.u8())).bytes();
    if (flags >= rfb.FENCE_REQUEST) {
      this.#socket.send(rfb.fence(flags - rfb.FENCE_REQUEST, payload));
    } else {
      this.#meter.countRoundTrip(performance.now() - this.#fenceSentMs);
      this.#fenceSentMs = 0;
    }
  }

  async #readCutText() {
    const header = await this.#socket.read(7);
    header.bytes(3); // padding
    const length = header.i32();
    const body = await this.#readLimited(Math.abs(length), MAX_CUT_TEXT_BYTES);
    const isExtended = length < 0;
    if (!isExtended) return;
    const { asksForAbilities, text } = readClipboard(body);
    if (asksForAbilities) this.#socket.send(clipboardAbilities());
    if (text) this.#tell({ type: "clipboard", text });
  }

  /**
   * @param {number} kind
   * @param {ByteReader} body
   */
  #handle(kind, body) {
    switch (kind) {
      case rfb.KIND.captureTime:
        return this.#meter.countCapture(body.u64() / 1000, body.u32() / 1000);
      case rfb.KIND.shareStatus: {
        const state = SHARE_STATES[body.u8()] ?? "paused";
        body.u16(); // its cause as a number
        this.#share = { state, reason: body.text(body.u16()) };
        this.#socket.timeoutMs = SILENCE_MS;
        return this.#tellShare();
      }
      case rfb.KIND.goodbye:
        throw new Closed("ended");
      case rfb.KIND.soundOffer:
        return this.#tell({ type: "sound-offer", offered: body.u8() !== 0 });
      case rfb.KIND.sound:
        return this.#tell({ type: "sound", ...readSound(body) });
      case rfb.KIND.updatePart: {
        const isLast = body.u8() !== 0;
        this.#joiner.add(body.bytes(), this.#screenSize);
        if (isLast) this.#socket.putBack(this.#joiner.take());
        return;
      }
      case rfb.KIND.copyAge:
        return this.#tell({ type: "desktop-copy", ...readCopyAge(body) });
      case rfb.KIND.controlOffer:
        this.#hasControl = body.u8() !== 0;
        return this.#tell({ type: "control-offer", offered: this.#hasControl, clipboard: body.u8() !== 0 });
    }
  }

  #limitRate() {
    this.#socket.send(rfb.rateLimit(Math.min(this.#pace.fps, this.#demand.maxFps || Infinity)));
  }

  /**
   * @param {Size} size
   * @param {number} busyMs
   */
  #notePainted(size, busyMs) {
    // The first picture is whole and exact, and says nothing about the others.
    if (this.#size && this.#pace.count(busyMs)) this.#limitRate();
    this.#meter.countPainted();
    const before = this.#size;
    this.#size = size;
    if (size.width !== before?.width || size.height !== before.height) this.#tell({ type: "size", size });
    if (!before) this.#tellShare();
  }

  // The canvas holds an earlier connection's picture until the first is painted.
  #tellShare() {
    if (this.#size || this.#share.state !== "live") this.#tell({ type: "share", ...this.#share });
  }

  #measureRoundTrip() {
    if (this.#fenceSentMs !== 0) return;
    this.#fenceSentMs = performance.now();
    this.#socket.send(rfb.fence(rfb.FENCE_REQUEST));
  }

  #report() {
    if (!this.#isGreeted || this.#demand.resting) return;
    const reading = this.#meter.read(this.#socket.receivedBytes);
    this.#tell({ type: "readout", ...reading });
    if (reading.fps > 0) this.#measureRoundTrip();
  }
}
