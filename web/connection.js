// noVNC, taught framewire's extension messages (docs/protocol.md). It adds the events "sharestatus" and "silent".
// noVNC has no public way to add a message, so this relies on the pinned version's inner names.
import RFB from "./novnc/core/rfb.js";

const PSEUDO_ENCODING = 0x46574d53;
const MESSAGE_TYPE = 70;
const HEADER_BYTES = 7;
const KIND = { hello: 1, shareStatus: 5, goodbye: 6 };
const SHARE_STATES = ["live", "paused", "ended"];

// Silence is counted in ticks, so that a page which itself stood still does not blame the server.
const TICK_MS = 250;
const SILENT_TICKS_BEFORE_HELLO = 40;
const SILENT_TICKS = 10;

const listEncodings = RFB.messages.clientEncodings;
RFB.messages.clientEncodings = (socket, encodings) => listEncodings(socket, [...encodings, PSEUDO_ENCODING]);

export default class Connection extends RFB {
  #quietTicks = 0;
  #silentTicks = SILENT_TICKS_BEFORE_HELLO;

  constructor(target, url, options) {
    const socket = new WebSocket(url);
    super(target, socket, options);
    socket.addEventListener("message", () => { this.#quietTicks = 0; });
    const ticker = setInterval(() => this.#tick(), TICK_MS);
    this.addEventListener("disconnect", () => clearInterval(ticker));
  }

  #tick() {
    this.#quietTicks += 1;
    if (this.#quietTicks === this.#silentTicks) this.dispatchEvent(new CustomEvent("silent"));
  }

  // Returns false while the message is incomplete.
  _normalMsg() {
    const input = this._sock;
    if (this._FBU.rects > 0 || input.rQpeek8() !== MESSAGE_TYPE) return super._normalMsg();
    if (input.rQwait("extension header", HEADER_BYTES)) return false;
    const header = new DataView(input.rQpeekBytes(HEADER_BYTES).buffer);
    const bodyBytes = header.getUint32(3);
    if (input.rQwait("extension body", HEADER_BYTES + bodyBytes)) return false;
    input.rQskipBytes(HEADER_BYTES);
    this.#handle(header.getUint16(1), input.rQshiftBytes(bodyBytes));
    return true;
  }

  #handle(kind, body) {
    if (kind === KIND.hello) {
      this.#silentTicks = SILENT_TICKS;
    } else if (kind === KIND.goodbye) {
      this.#report("ended", "");
    } else if (kind === KIND.shareStatus) {
      const reasonBytes = new DataView(body.buffer).getUint16(3);
      this.#report(SHARE_STATES[body[0]] ?? "paused", new TextDecoder().decode(body.subarray(5, 5 + reasonBytes)));
    }
  }

  #report(state, reason) {
    this.dispatchEvent(new CustomEvent("sharestatus", { detail: { state, reason } }));
  }
}
