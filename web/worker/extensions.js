// framewire's own messages, as in src/rfb/extension_messages.hpp. Each has one entry here, in the table of the
// side that sends it, and tests/protocol/vectors.json pins its bytes.

import { ByteWriter } from "./bytes.js";
import { TO_SERVER } from "./protocol.js";

/** @import { ByteReader } from "./bytes.js" */

export const MAX_EXTENSION_BYTES = 2 ** 20;
// The age in a CopyAge while the desktop has seen no copy.
export const NO_COPY = 2 ** 32 - 1;
export const MAX_SOUND_SAMPLES = 4800;
const SAMPLE_BYTES = 4;
const MAX_RELAYS = 256;
/** @type {ShareState[]} */
const SHARE_STATES = ["live", "paused", "ended"];
// Control characters, and those that would reorder the page's own words around a server's text.
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;
const MAX_CURSOR_SIDE_PX = 256;
/** @type {KeyLayout[]} */
export const KEY_LAYOUTS = ["none", "desktop", "own"];
/** @type {FileTransfer["state"][]} */
export const FILE_OUTCOMES = ["done", "cancelled", "failed"];

/** @param {string} text */
export const printable = (text) => text.replace(UNPRINTABLE, "?");

/** @type {(body: ByteWriter, bytes: Uint8Array) => ByteWriter} */
const withLength = (body, bytes) => body.u16(bytes.length).bytes(bytes);
/** @param {string} text */
const utf8Of = (text) => new TextEncoder().encode(text);

/** @satisfies {Record<string, {kind: number, read: (body: ByteReader) => object}>} */
export const SERVER_EXTENSIONS = {
  Hello: { kind: 1, read: () => ({}) },
  Heartbeat: { kind: 2, read: () => ({}) },
  CaptureTime: { kind: 3, read: (body) => ({ capturedUs: body.u64(), ageUs: body.u32() }) },
  Rate: { kind: 4, read: (body) => ({ millihertz: body.u32() }) },
  ShareStatus: {
    kind: 5,
    read: (body) => ({
      // A state that only a later version knows counts as a pause, since the picture may not be live.
      state: SHARE_STATES[body.u8()] ?? "paused",
      code: body.u16(),
      reason: printable(body.text(body.u16())),
    }),
  },
  Goodbye: { kind: 6, read: () => ({}) },
  SoundOffer: { kind: 7, read: (body) => ({ offered: body.flag(), lacksDevice: body.flag() }) },
  Sound: {
    kind: 9,
    read(body) {
      const header = { sentUs: body.u64(), ageUs: body.i32(), sampleCount: body.u16() };
      if (header.sampleCount > MAX_SOUND_SAMPLES) throw new Error("a block of sound is too long");
      const isAudible = body.flag();
      return { ...header, pcm: body.bytes(isAudible ? SAMPLE_BYTES * header.sampleCount : 0) };
    },
  },
  UpdatePart: { kind: 10, read: (body) => ({ isLast: body.flag(), bytes: body.bytes() }) },
  ControlOffer: { kind: 12, read: (body) => ({ offered: body.flag(), clipboard: body.flag() }) },
  CopyAge: { kind: 13, read: (body) => ({ ageMs: body.u32(), isPasted: body.flag() }) },
  RelayChain: {
    kind: 15,
    read: (body) => ({
      relayIds: Array.from({ length: Math.min(body.u16(), MAX_RELAYS) }, () => body.u64()),
    }),
  },
  LinkStatus: {
    kind: 17,
    read: (body) => ({ holdsQualityDown: body.flag(), bytesPerSecond: body.u32(), roundTripUs: body.u32() }),
  },
  DecoderQuery: { kind: 18, read: () => ({}) },
  OpusSound: {
    kind: 20,
    read: (body) => ({
      sentUs: body.u64(),
      ageUs: body.i32(),
      skippedSamples: body.u16(),
      packet: body.bytes(body.u16()),
    }),
  },
  AccessStatus: {
    kind: 21,
    read: (body) => ({
      isPaired: body.flag(),
      mayAskForControl: body.flag(),
      isAsking: body.flag(),
      wasDeclined: body.flag(),
    }),
  },
  DesktopOffer: {
    kind: 25,
    read: (body) => ({
      takesRelativePointer: body.flag(),
      shownMonitor: body.u8(),
      monitors: Array.from({ length: body.u8() }, () => printable(body.text(body.u8()))),
      isBlocked: body.flag(),
    }),
  },
  ViewerCursor: {
    kind: 27,
    read(body) {
      const shape = { width: body.u16(), height: body.u16(), hotspotX: body.u16(), hotspotY: body.u16() };
      if (Math.max(shape.width, shape.height) > MAX_CURSOR_SIDE_PX)
        throw new Error("its cursor is too large");
      return { ...shape, pixels: body.bytes(4 * shape.width * shape.height) };
    },
  },
  MarkSupport: { kind: 33, read: () => ({}) },
  InputMarkReached: { kind: 35, read: (body) => ({ id: body.u32(), hasRefusal: body.flag() }) },
  LookDone: { kind: 37, read: (body) => ({ id: body.u32(), isExact: body.flag() }) },
  FileSupport: { kind: 28, read: (body) => ({ on: body.flag() }) },
  FileOffer: {
    kind: 29,
    read: (body) => ({ id: body.u32(), sizeBytes: body.u64(), fileName: printable(body.text(body.u16())) }),
  },
  FileData: { kind: 30, read: (body) => ({ id: body.u32(), bytes: body.bytes(body.u16()) }) },
  FileProgress: { kind: 31, read: (body) => ({ id: body.u32(), receivedBytes: body.u64() }) },
  FileEnd: {
    kind: 32,
    read: (body) => ({
      id: body.u32(),
      isFromSender: body.flag(),
      outcome: Math.min(body.u8(), FILE_OUTCOMES.length - 1),
      text: printable(body.text(body.u16())),
    }),
  },
};

export const VIEWER_EXTENSIONS = {
  Listen: {
    kind: 8,
    /** @param {{on: boolean}} fields */
    write: ({ on }) => new ByteWriter().u8(Number(on)),
  },
  RateLimit: {
    kind: 11,
    /** @param {{millihertz: number}} fields */
    write: ({ millihertz }) => new ByteWriter().u32(millihertz),
  },
  Paste: {
    kind: 14,
    /** @param {{ageMs: number, isSecret: boolean}} fields */
    write: ({ ageMs, isSecret }) => new ByteWriter().u32(ageMs).u8(Number(isSecret)),
  },
  DecodeTime: {
    kind: 16,
    /** @param {{durationUs: number}} fields */
    write: ({ durationUs }) => new ByteWriter().u32(durationUs),
  },
  DecoderOffer: {
    kind: 19,
    /** @param {{h264: boolean, opus: boolean}} fields */
    write: ({ h264, opus }) => new ByteWriter().u8(Number(h264), Number(opus)),
  },
  ControlRequest: { kind: 22, write: () => new ByteWriter() },
  LayoutChoice: {
    kind: 23,
    /** @param {{layout: number}} fields */
    write: ({ layout }) => new ByteWriter().u8(layout),
  },
  RelativePointer: {
    kind: 24,
    /** @param {{x: number, y: number, bits: number}} fields */
    write: ({ x, y, bits }) => new ByteWriter().u16(x).u16(y).u16(bits),
  },
  MonitorChoice: {
    kind: 26,
    /** @param {{index: number}} fields */
    write: ({ index }) => new ByteWriter().u8(index),
  },
  InputMark: {
    kind: 34,
    /** @param {{id: number}} fields */
    write: ({ id }) => new ByteWriter().u32(id),
  },
  LookRequest: {
    kind: 36,
    /** @param {{id: number, isExact: boolean, x: number, y: number, width: number, height: number}} fields */
    write: ({ id, isExact, x, y, width, height }) =>
      new ByteWriter().u32(id).u8(Number(isExact)).u16(x).u16(y).u16(width).u16(height),
  },
  FileSupport: {
    kind: 28,
    /** @param {{on: boolean}} fields */
    write: ({ on }) => new ByteWriter().u8(Number(on)),
  },
  FileOffer: {
    kind: 29,
    /** @param {{id: number, sizeBytes: number, fileName: string}} fields */
    write: ({ id, sizeBytes, fileName }) =>
      withLength(new ByteWriter().u32(id).u64(sizeBytes), utf8Of(fileName)),
  },
  FileData: {
    kind: 30,
    /** @param {{id: number, bytes: Uint8Array}} fields */
    write: ({ id, bytes }) => withLength(new ByteWriter().u32(id), bytes),
  },
  FileProgress: {
    kind: 31,
    /** @param {{id: number, receivedBytes: number}} fields */
    write: ({ id, receivedBytes }) => new ByteWriter().u32(id).u64(receivedBytes),
  },
  FileEnd: {
    kind: 32,
    /** @param {{id: number, isFromSender: boolean, outcome: number, text: string}} fields */
    write: ({ id, isFromSender, outcome, text }) =>
      withLength(new ByteWriter().u32(id).u8(Number(isFromSender), outcome), utf8Of(text)),
  },
};

/**
 * A message's name, beside the fields that its read() gives.
 * @typedef {typeof SERVER_EXTENSIONS} Table
 * @typedef {{[Name in keyof Table]: {name: Name} & ReturnType<Table[Name]["read"]>}} Messages
 * @typedef {Messages[keyof Table]} ServerExtension
 */

const READERS = new Map(
  Object.entries(SERVER_EXTENSIONS).map(([name, { kind, read }]) => [kind, { name, read }])
);

/**
 * Returns nothing for a kind that a server is not known to send, and throws for a bad body.
 * @param {number} kind
 * @param {ByteReader} body
 */
export function readExtension(kind, body) {
  const reader = READERS.get(kind);
  return reader && /** @type {ServerExtension} */ ({ name: reader.name, ...reader.read(body) });
}

/**
 * @template Fields
 * @param {{kind: number, write: (fields: Fields) => ByteWriter}} entry One of VIEWER_EXTENSIONS.
 * @param {Fields} fields
 */
export function writeExtension({ kind, write }, fields) {
  const body = write(fields).finish();
  return new ByteWriter().u8(TO_SERVER.extension).u16(kind).u32(body.length).bytes(body);
}
