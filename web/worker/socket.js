import { ByteReader } from "./bytes.js";

/** @import { ByteWriter } from "./bytes.js" */

// Silence is counted in ticks, so that a thread which itself stood still does not blame the server.
const TICK_MS = 250;
// The first picture of a huge screen can take a server seconds to encode.
const FIRST_TIMEOUT_MS = 10_000;
// A browser queues without a limit whatever the server does not read. This limit holds many clipboard texts.
const MAX_UNSENT_BYTES = 2 ** 24;

// The connection has ended or was refused. Any other error means that the server broke the protocol.
export class Closed extends Error {
  /** @param {CloseCause} closeCause */
  constructor(closeCause, reason = "") {
    super(reason);
    this.closeCause = closeCause;
  }
}

// A WebSocket as a stream of bytes. A read throws Closed once the connection is gone or silent.
export class Socket {
  timeoutMs = FIRST_TIMEOUT_MS;
  receivedBytes = 0;

  #socket;
  /** @type {Uint8Array[]} */
  #chunks = [];
  /** @type {Closed | undefined} */
  #end;
  #wake = () => {};
  #silenceMs = 0;
  #ticker = setInterval(() => this.#tick(), TICK_MS);

  /** @param {URL} url */
  constructor(url) {
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => {
      if (this.#end) return;
      this.#chunks.push(new Uint8Array(data));
      this.receivedBytes += data.byteLength;
      this.#silenceMs = 0;
      this.#wake();
    };
    this.#socket.onclose = () => this.#finish(new Closed("lost"));
  }

  close() {
    clearInterval(this.#ticker);
    this.#socket.close();
  }

  /** @param {ByteWriter} message */
  send(message) {
    if (this.#socket.bufferedAmount > MAX_UNSENT_BYTES) {
      this.#finish(new Closed("lost"));
    } else if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(message.finish());
    }
  }

  /** @param {number} sizeBytes */
  async read(sizeBytes) {
    const bytes = new Uint8Array(sizeBytes);
    await this.readInto(sizeBytes, (fragment, offset) => bytes.set(fragment, offset));
    return new ByteReader(bytes);
  }

  /**
   * Passes the next `sizeBytes` bytes to `take`, in the fragments in which they have arrived.
   * @param {number} sizeBytes
   * @param {(fragment: Uint8Array, offset: number) => void} take
   */
  async readInto(sizeBytes, take) {
    for (let offset = 0; offset < sizeBytes;) {
      const chunk = this.#chunks.shift();
      if (!chunk) {
        await this.#waitForChunk();
        continue;
      }
      const count = Math.min(chunk.length, sizeBytes - offset);
      take(chunk.subarray(0, count), offset);
      if (count < chunk.length) this.#chunks.unshift(chunk.subarray(count));
      offset += count;
    }
  }

  /**
   * The next reads get `bytes` before anything that the server has sent.
   * @param {Uint8Array} bytes
   */
  putBack(bytes) {
    this.#chunks.unshift(bytes);
  }

  /** @returns {Promise<void>} */
  #waitForChunk() {
    if (this.#end) throw this.#end;
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  #tick() {
    this.#silenceMs += TICK_MS;
    if (this.#silenceMs >= this.timeoutMs) this.#finish(new Closed("silent"));
  }

  /** @param {Closed} end */
  #finish(end) {
    this.#end ??= end;
    this.#wake();
  }
}
