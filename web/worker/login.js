// RFB's handshake, up to and including ClientInit. The browser's HTTPS is the encryption.

import { ByteWriter } from "./bytes.js";
import { Closed } from "./socket.js";

/** @import { Socket } from "./socket.js" */

const GREETING = new TextEncoder().encode("RFB 003.008\n");
const SECURITY = { none: 1, vencrypt: 19 };
const VENCRYPT_VERSION = 0x0002;
const VENCRYPT_PLAIN = 256;
const RESULT = { ok: 0, failed: 1 };
const MAX_REASON_BYTES = 1024;

/** @param {Socket} socket */
async function readReason(socket) {
  const sizeBytes = Math.min((await socket.read(4)).u32(), MAX_REASON_BYTES);
  return (await socket.read(sizeBytes)).text(sizeBytes);
}

/** @param {Socket} socket */
async function readList(socket, itemBytes = 1) {
  const count = (await socket.read(1)).u8();
  return (await socket.read(count * itemBytes)).bytes();
}

/**
 * @param {Socket} socket
 * @param {string} password
 */
async function givePassword(socket, password) {
  socket.send(new ByteWriter().u8(SECURITY.vencrypt));
  await socket.read(2); // the server's version of VeNCrypt
  socket.send(new ByteWriter().u16(VENCRYPT_VERSION));
  await socket.read(1); // the server's acceptance of that version
  await readList(socket, 4); // the subtypes, among which our server always lists Plain
  const bytes = new TextEncoder().encode(password);
  const userNameBytes = 0;
  socket.send(new ByteWriter().u32(VENCRYPT_PLAIN).u32(userNameBytes).u32(bytes.length).bytes(bytes));
}

/**
 * Throws Closed for a refusal.
 * @param {Socket} socket
 * @param {string | undefined} password
 */
export async function logIn(socket, password) {
  await socket.read(GREETING.length);
  socket.send(new ByteWriter().bytes(GREETING));
  const types = await readList(socket);
  if (types.length === 0) throw new Closed("full", await readReason(socket));

  if (types.includes(SECURITY.none)) {
    socket.send(new ByteWriter().u8(SECURITY.none));
  } else if (password === undefined) {
    // The server would not wait for a person to type, so the page asks and then connects again.
    throw new Closed("needs-password");
  } else {
    await givePassword(socket, password);
  }
  const result = (await socket.read(4)).u32();
  if (result !== RESULT.ok) {
    throw new Closed(result === RESULT.failed ? "wrong-password" : "try-later", await readReason(socket));
  }
  const sharesScreen = 1;
  socket.send(new ByteWriter().u8(sharesScreen));
}
