// RFB's extended clipboard, with a server that takes every text unasked.

import Deflator from "../novnc/core/deflator.js";
import Inflator from "../novnc/core/inflator.js";
import { ByteReader, ByteWriter } from "./bytes.js";
import { NO_COPY, VIEWER_EXTENSIONS, writeExtension } from "./extensions.js";
import { extendedCutText } from "./protocol.js";

const FLAG = { text: 1, abilities: 1 << 24, provide: 1 << 28 };
// CRLF can double the longest text, and compression can add a little to it. A longer text is dropped.
export const MAX_CUT_TEXT_BYTES = 2 * 256 * 1024 + 4096;

export const clipboardAbilities = () =>
  extendedCutText(
    FLAG.abilities | FLAG.provide | FLAG.text,
    new ByteWriter().u32(MAX_CUT_TEXT_BYTES).finish()
  );

/**
 * Reads the body of an extended ServerCutText.
 * @param {ByteReader} body
 */
export function readClipboard(body) {
  const flags = body.u32();
  if (flags & FLAG.abilities) return { asksForAbilities: true };
  if (!(flags & FLAG.provide && flags & FLAG.text)) return {};
  const inflator = new Inflator();
  inflator.setInput(body.bytes());
  const sizeBytes = new ByteReader(inflator.inflate(4)).u32();
  if (sizeBytes > MAX_CUT_TEXT_BYTES) return {};
  const text = new TextDecoder().decode(inflator.inflate(sizeBytes));
  return { text: text.split("\0")[0].replaceAll("\r\n", "\n") };
}

/**
 * The page gets a time and not an age, since a busy page would take a late message for a late copy.
 * @param {{ageMs: number, isPasted: boolean}} message
 * @returns {DesktopCopy}
 */
export function desktopCopyOf({ ageMs, isPasted }) {
  const timeMs = performance.timeOrigin + performance.now() - ageMs;
  return { timeMs: ageMs === NO_COPY ? undefined : timeMs, isPasted };
}

/** @param {{text: string, ageMs: number | undefined}} input */
export function clipboardMessage({ text, ageMs }) {
  const bytes = new TextEncoder().encode(`${text.replace(/\r?\n/g, "\r\n")}\0`);
  const plain = new ByteWriter().u32(bytes.length).bytes(bytes).finish();
  // With its own smaller buffer, noVNC's Deflator can lose the end of its output.
  const room = { chunkSize: MAX_CUT_TEXT_BYTES, outputBuffer: new Uint8Array(MAX_CUT_TEXT_BYTES) };
  const message = extendedCutText(
    FLAG.provide | FLAG.text,
    Object.assign(new Deflator(), room).deflate(plain)
  );
  if (ageMs === undefined) return message;
  // A page cannot tell whether the text is a secret.
  const paste = { ageMs: Math.min(Math.floor(ageMs), NO_COPY - 1), isSecret: false };
  return writeExtension(VIEWER_EXTENSIONS.Paste, paste).bytes(message.finish());
}
