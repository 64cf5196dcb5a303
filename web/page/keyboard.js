import NoVncKeyboard from "../novnc/core/input/keyboard.js";
import keysyms from "../novnc/core/input/keysymdef.js";
import scanCodes from "../novnc/core/input/xtscancodes.js";
import { element, find } from "./dom.js";

const KEYSYM = { backspace: 0xff08, enter: 0xff0d, control: 0xffe3 };
// A phone's keyboard tells of Backspace only if there is something to delete.
const FILLER = "_".repeat(100);

/**
 * Returns the scan code as QEMU's key event has it, in which the highest bit stands for the prefix 0xe0.
 * @param {string} code As in a KeyboardEvent.
 */
function scanCodeOf(code) {
  const scanCode = scanCodes[code] ?? 0;
  const hasPrefix = scanCode > 0xff;
  return hasPrefix ? 0x80 | (scanCode & 0x7f) : scanCode;
}

// Sends the keys that are pressed while the picture has the focus, and what a phone's keyboard types.
export class KeyboardInput {
  #hasControl = false;
  #send;
  #screen = element("screen");
  #keys = new NoVncKeyboard(this.#screen);
  #field = find("#typing", HTMLTextAreaElement);
  #typed = FILLER;
  /** @type {Set<string>} */
  #down = new Set();

  /** @param {(input: Input) => void} send */
  constructor(send) {
    this.#send = send;
    this.#keys.onkeyevent = (keysym, code, down) => {
      // A phone's keys have no place on a real keyboard, whatever code they claim.
      const isOnPhone = document.activeElement === this.#field;
      this.#setKey(keysym ?? 0, isOnPhone ? "" : code, down);
    };
    this.#screen.addEventListener("focusout", () => this.#releaseAll());
    this.#screen.addEventListener("keydown", (event) => this.#leaveOnShortcut(event), { capture: true });
    this.#field.addEventListener("input", () => this.#sendEdit());
    element("keys").addEventListener("click", () => {
      this.#resetField();
      this.#field.focus();
    });
  }

  /** @param {boolean} hasControl */
  setControl(hasControl) {
    this.#hasControl = hasControl;
    element("keys").hidden = !hasControl;
    this.#releaseAll();
    if (hasControl && !document.activeElement?.closest("footer, dialog, #screen")) this.#screen.focus();
  }

  #releaseAll() {
    this.#keys.ungrab();
    if (this.#hasControl) this.#keys.grab();
  }

  /**
   * Sends the key with Ctrl, whichever modifier the user holds. On Windows noVNC sends Ctrl late, and a Mac's
   * Cmd would mean something else on the shared computer.
   * @param {number} keysym
   * @param {string} code
   */
  tapWithControl(keysym, code) {
    const hasControlKey = this.#down.has("ControlLeft") || this.#down.has("ControlRight");
    for (const meta of ["MetaLeft", "MetaRight"]) if (this.#down.has(meta)) this.#setKey(0, meta, false);
    if (!hasControlKey) this.#setKey(KEYSYM.control, "ControlLeft", true);
    this.tap(keysym, code);
    if (!hasControlKey) this.#setKey(KEYSYM.control, "ControlLeft", false);
  }

  /** @param {number} keysym */
  tap(keysym, code = "") {
    for (const down of [true, false]) this.#setKey(keysym, code, down);
  }

  /**
   * @param {number} keysym
   * @param {string} code
   * @param {boolean} down
   */
  #setKey(keysym, code, down) {
    if (down) this.#down.add(code);
    else this.#down.delete(code);
    this.#send({ type: "key", keysym, scanCode: scanCodeOf(code), down });
  }

  /**
   * Tab goes to the shared screen, so there must be another way to the controls.
   * @param {KeyboardEvent} event
   */
  #leaveOnShortcut(event) {
    if (!(event.ctrlKey && event.altKey && event.shiftKey && event.code === "KeyK")) return;
    event.stopImmediatePropagation();
    event.preventDefault();
    element("fit").focus();
  }

  #resetField() {
    this.#field.value = FILLER;
    this.#typed = FILLER;
  }

  // Predictive keyboards replace whole words, so the difference is typed.
  #sendEdit() {
    const before = [...this.#typed];
    const after = [...this.#field.value];
    let kept = 0;
    while (kept < before.length && before[kept] === after[kept]) kept += 1;
    for (let left = before.length - kept; left > 0; left -= 1) this.tap(KEYSYM.backspace);
    for (const letter of after.slice(kept)) {
      this.tap(letter === "\n" ? KEYSYM.enter : keysyms.lookup(letter.codePointAt(0) ?? 0));
    }
    this.#typed = this.#field.value;
    if (after.length === 0) this.#resetField();
  }
}
