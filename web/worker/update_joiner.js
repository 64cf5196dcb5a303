import { ByteReader } from "./bytes.js";
import { ENCODING, FROM_SERVER, isValidSize, maxUpdateBytes } from "./protocol.js";

// The update's header, its first rectangle's, and the private encoding's version and length.
const PRIVATE_HEADERS_BYTES = 21;

/**
 * An update in the private encoding brings its own size, which may be a new one.
 * @param {Uint8Array} start
 * @param {Size} screen
 */
function maxBytesOfUpdate(start, screen) {
  let size = screen;
  if (start.length >= PRIVATE_HEADERS_BYTES) {
    const headers = new ByteReader(start);
    headers.bytes(8); // the update's header, and the rectangle's corner
    const ownSize = { width: headers.u16(), height: headers.u16() };
    if (headers.i32() === ENCODING.framewire && isValidSize(ownSize)) size = ownSize;
  }
  return PRIVATE_HEADERS_BYTES + maxUpdateBytes(size);
}

// Joins the parts of an update, and refuses more bytes than any update of the screen can have. It copies the
// parts, since a list of tiny parts would take far more memory than their bytes.
export class UpdateJoiner {
  #room = new Uint8Array();
  #sizeBytes = 0;

  /**
   * @param {Uint8Array} part
   * @param {Size} screen
   */
  add(part, screen) {
    const neededBytes = this.#sizeBytes + part.length;
    if (neededBytes > this.#room.length) {
      const larger = new Uint8Array(Math.max(neededBytes, 2 * this.#room.length));
      larger.set(this.#joined());
      this.#room = larger;
    }
    this.#room.set(part, this.#sizeBytes);
    this.#sizeBytes = neededBytes;
    if (neededBytes > maxBytesOfUpdate(this.#joined(), screen)) throw new Error("an update is too long");
  }

  // Returns the whole update. Call it after adding the last part.
  take() {
    const update = this.#joined();
    if (update[0] !== FROM_SERVER.update) throw new Error("it sent something else than an update in parts");
    this.#room = new Uint8Array();
    this.#sizeBytes = 0;
    return update;
  }

  #joined() {
    return this.#room.subarray(0, this.#sizeBytes);
  }
}
