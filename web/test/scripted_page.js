// Runs the worker's real Client, Socket and screens in Node, with stand-ins for what a browser provides. No time
// passes unless a test says so.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { toHex } from "./vectors.js";

// The files that the server serves, noVNC and the decoder among them, as web/embed.cmake leaves them.
assert(process.env.FRAMEWIRE_SITE, "set FRAMEWIRE_SITE to build/src/server/site");
const SITE = pathToFileURL(`${process.env.FRAMEWIRE_SITE}/`);
export const importWorker = (name) => import(new URL(`worker/${name}.js`, SITE));

const { Client } = await importWorker("client");
const { PlainScreen } = await importWorker("plain_screen");
const { Socket } = await importWorker("socket");
const { WasmScreen } = await importWorker("wasm_screen");

const DECODER_FILE = new URL("decoder.wasm", SITE);
export const decoder = existsSync(DECODER_FILE)
  ? new WebAssembly.Module(readFileSync(DECODER_FILE))
  : undefined;
const BACK_BUTTON = 128;

// Lets every promise run that can.
const settle = () => new Promise(setImmediate);

class FakeContext {
  canvas = { width: 0, height: 0 };
  #colours = new Map();

  clearRect() {
    this.#colours.clear();
  }

  putImageData({ data, width: stridePx }, toX, toY, left = 0, top = 0, width = stridePx, height = Infinity) {
    for (let y = top; y < Math.min(top + height, data.length / 4 / stridePx); y += 1) {
      for (let x = left; x < left + width; x += 1) {
        const at = 4 * (y * stridePx + x);
        this.#colours.set(`${toX + x},${toY + y}`, toHex(data.slice(at, at + 3)));
      }
    }
  }

  rows() {
    const { width, height } = this.canvas;
    const row = (y) => Array.from({ length: width }, (_, x) => this.#colours.get(`${x},${y}`)).join(" ");
    return Array.from({ length: height }, (_, y) => row(y));
  }
}

// Stands for the page around the worker: it does what the vectors' user does, and collects what it is told.
export class ScriptedPage {
  // Why the worker has hung up, if it has.
  end;

  #known = {
    share: "starting",
    soundOffered: false,
    control: false,
    clipboard: false,
    holdsQualityDown: false,
    text: null,
    sound: [],
  };
  #demand;
  #client;
  #context = new FakeContext();
  #webSocket;
  #heard = "";
  #frameCallbacks = [];
  #intervals = [];
  #nowMs = 0;

  // `viewer` is "page" or "plain_page". The stand-ins are globals, so only the newest page works.
  async open(viewer, maxFps = 0) {
    this.#installBrowser();
    const screen =
      viewer === "page" ? await WasmScreen.open(decoder, this.#context) : new PlainScreen(this.#context);
    this.#demand = { resting: false, listening: false, maxFps };
    this.#client = new Client(new Socket(), screen, this.#demand, (message) => this.#note(message));
    this.#client
      .run()
      .catch(
        (error) => (this.end = error.closeCause === "ended" ? "goodbye" : (error.closeCause ?? error.message))
      );
    return this;
  }

  async receive(bytes, chunkBytes = Infinity) {
    for (let at = 0; at < bytes.length; at += chunkBytes) {
      this.#webSocket.onmessage({ data: bytes.slice(at, at + chunkBytes).buffer });
      await settle();
    }
    for (const paint of this.#frameCallbacks.splice(0)) paint();
  }

  act(action, value) {
    const setDemand = (change) => this.#client.setDemand((this.#demand = { ...this.#demand, ...change }));
    const point = (bits) =>
      this.#client.sendInput({ type: "pointer", at: { x: value[0], y: value[1] }, bits });
    const actions = {
      rests: () => setDemand({ resting: value }),
      listens: () => setDemand({ listening: value }),
      presses: () => this.#client.sendInput({ type: "key", down: true, ...value }),
      pointsAt: () => point(0),
      pressesBackAt: () => point(BACK_BUTTON),
      pastes: () => this.#client.sendInput({ type: "clipboard", ...value }),
    };
    actions[action]();
  }

  async pass(durationMs) {
    for (let leftMs = durationMs; leftMs > 0; leftMs -= 1) {
      this.#nowMs += 1;
      for (const { callback, intervalMs } of this.#intervals) if (this.#nowMs % intervalMs === 0) callback();
    }
    await settle();
  }

  // Returns, in hex, what the worker has sent since the previous call.
  takeSent() {
    const heard = this.#heard;
    this.#heard = "";
    return heard;
  }

  knowledge() {
    return { ...this.#known, picture: this.#context.rows() };
  }

  #note(message) {
    const known = this.#known;
    switch (message.type) {
      case "share":
        return Object.assign(known, { share: message.state, reason: message.reason });
      case "sound-offer":
        return (known.soundOffered = message.offered);
      case "sound":
        return message.left.forEach((left, i) => known.sound.push([left * 32768, message.right[i] * 32768]));
      case "control-offer":
        return Object.assign(known, { control: message.offered, clipboard: message.clipboard });
      case "desktop-copy":
        return (known.copy =
          message.timeMs === undefined ? "none" : message.isPasted ? "pasted" : "the desktop's");
      case "link":
        return (known.holdsQualityDown = message.holdsQualityDown);
      case "clipboard":
        return (known.text = message.text);
    }
  }

  #installBrowser() {
    const page = this;
    performance.now = () => this.#nowMs;
    Object.assign(globalThis, {
      setInterval: (callback, intervalMs) => this.#intervals.push({ callback, intervalMs }),
      clearInterval: () => {},
      requestAnimationFrame: (callback) => this.#frameCallbacks.push(callback),
      cancelAnimationFrame: () => (this.#frameCallbacks = []),
      ImageData: class {
        constructor(data, width) {
          Object.assign(this, { data, width });
        }
      },
      WebSocket: class {
        static OPEN = 1;
        readyState = 1;
        bufferedAmount = 0;

        constructor() {
          page.#webSocket = this;
        }

        send(bytes) {
          page.#heard += toHex(bytes);
        }
      },
    });
  }
}
