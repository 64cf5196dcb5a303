// Reads tests/protocol/vectors.json, which explains its own form.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const FILE = new URL("../../tests/protocol/vectors.json", import.meta.url);

// The file's keys are spelled as in C++, and are given here as JavaScript spells them.
function inCamelCase(_key, value) {
  if (value?.constructor !== Object) return value;
  const respell = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [respell(key), item]));
}

export function vectorsOf(section) {
  const list = JSON.parse(readFileSync(FILE, "utf8"), inCamelCase)[section];
  assert(list.length > 0);
  return list;
}

// The digits of a string or a list of strings, without spaces and comments.
export const digitsOf = (hex) =>
  [hex]
    .flat()
    .map((line) => line.replace(/#.*| /g, ""))
    .join("");

export function fromHex(hex) {
  assert.match(digitsOf(hex), /^([0-9a-f]{2})*$/);
  return Uint8Array.from(Buffer.from(digitsOf(hex), "hex"));
}

export const toHex = (bytes) => Buffer.from(bytes).toString("hex");
