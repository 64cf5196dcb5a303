// Paints standard encodings, for a page without the WebAssembly decoder. They are exact, but slow for video.

import ZrleDecoder from "../novnc/core/decoders/zrle.js";
import { ENCODING, maxUpdateBytes } from "./protocol.js";

/** @import { Display } from "../novnc/core/decoders/zrle.js" */
/** @import { Socket } from "./socket.js" */

export class PlainScreen {
  encodings = [ENCODING.zrle, ENCODING.copyRect, ENCODING.desktopSize];
  /** @type {(size: Size, busyMs: number) => void} */
  onPainted = () => {};

  #context;
  #zrle = new ZrleDecoder();
  #frameRequest = 0;
  /** @type {Display} */
  #display = {
    blitImage: (x, y, width, height, rgba) => {
      const pixels = new Uint8ClampedArray(rgba.subarray(0, 4 * width * height));
      this.#context.putImageData(new ImageData(pixels, width), x, y);
    },
    fillRect: (x, y, width, height, rgb) => {
      this.#context.fillStyle = `rgb(${rgb})`;
      this.#context.fillRect(x, y, width, height);
    },
  };

  /** @param {OffscreenCanvasRenderingContext2D} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {Size} size */
  begin({ width, height }) {
    Object.assign(this.#context.canvas, { width, height });
  }

  close() {
    cancelAnimationFrame(this.#frameRequest);
  }

  // The canvas keeps the picture's size, and the browser scales it.
  setRoom() {}

  /**
   * Returns the milliseconds spent decoding, which leave out the wait for the bytes.
   * @param {Socket} socket
   * @param {Point & Size} rect
   * @param {number} encoding
   */
  async readRect(socket, rect, encoding) {
    const { x, y, width, height } = rect;
    const { canvas } = this.#context;
    let startMs = performance.now();
    if (encoding === ENCODING.desktopSize) {
      this.begin(rect);
    } else if (encoding === ENCODING.copyRect) {
      const from = await socket.read(4);
      startMs = performance.now();
      this.#context.drawImage(canvas, from.u16(), from.u16(), width, height, x, y, width, height);
    } else if (encoding === ENCODING.zrle) {
      const sizeBytes = (await socket.read(4)).u32();
      if (sizeBytes > maxUpdateBytes(rect)) throw new Error("an update is too long");
      const bytes = (await socket.read(sizeBytes)).bytes();
      startMs = performance.now();
      const source = { rQwait: () => false, rQshift32: () => sizeBytes, rQshiftBytes: () => bytes };
      this.#zrle.decodeRect(x, y, width, height, source, this.#display);
    } else {
      throw new Error("it used an encoding that was not offered");
    }
    this.#frameRequest ||= requestAnimationFrame(() => {
      this.#frameRequest = 0;
      this.onPainted({ width: canvas.width, height: canvas.height }, 0);
    });
    return performance.now() - startMs;
  }
}
