import { element, find } from "./dom.js";

/** @import { Keyboard } from "./keyboard.js" */

const MAX_KB = 256;
const KEYSYM_V = 0x76;
const PASTE_PATIENCE_MS = 500;

/** @param {KeyboardEvent} event */
function shortcutLetterOf({ ctrlKey, metaKey, altKey, key, code }) {
  if (!(ctrlKey || metaKey) || altKey) return "";
  // Layouts for other scripts keep the places of the Latin keys.
  return (/^[a-z]$/i.test(key) ? key : code.replace("Key", "")).toLowerCase();
}

// A page may read the clipboard only in a paste, and write it only over HTTPS. Its dialog works everywhere.
export class Clipboard {
  #keyboard;
  #send;
  #dialog = find("#clipboard-dialog", HTMLDialogElement);
  #field = find("#clipboard-text", HTMLTextAreaElement);
  #isShared = false;
  // Something was copied over there, perhaps no text. Ours must not replace it.
  #remoteIsNewer = false;
  /** @type {string | undefined} What the shared computer has, and the browser has not let into this one's. */
  #unwritten;
  /** @type {string | undefined} The code of a key that waits for its paste. */
  #pasteKey;
  #pasteTimer = 0;

  /**
   * @param {Keyboard} keyboard
   * @param {(input: Input) => void} send
   */
  constructor(keyboard, send) {
    this.#keyboard = keyboard;
    this.#send = send;
    // With an empty clipboard there may be no paste. If there is one, it comes before the next key event.
    for (const type of ["keydown", "keyup"])
      addEventListener(type, () => this.#sendPasteKey(), { capture: true });
    addEventListener("keydown", (event) => this.#watchShortcuts(event), { capture: true });
    addEventListener("paste", (event) => this.#paste(event));
    // Some browsers allow it only just after a key or a click.
    for (const type of ["keyup", "pointerup"]) addEventListener(type, () => this.#write(), { capture: true });
    // In another window the user may copy something newer.
    addEventListener("blur", () => {
      this.#unwritten = undefined;
      this.#remoteIsNewer = false;
    });
    element("clipboard").addEventListener("click", () => this.#open(""));
    element("clipboard-send").addEventListener("click", () => {
      if (!this.#share(this.#field.value)) return;
      this.#remoteIsNewer = true;
      this.#dialog.close();
    });
    this.#dialog.addEventListener("close", () => element("screen").focus());
  }

  /** @param {boolean} isShared */
  setShared(isShared) {
    this.#isShared = isShared;
    element("clipboard").hidden = !isShared;
  }

  /** @param {string} text */
  receive(text) {
    if (!this.#dialog.open) this.#field.value = text;
    this.#unwritten = document.hasFocus() ? text : undefined;
    this.#remoteIsNewer = document.hasFocus();
    this.#write();
  }

  async #write() {
    const text = this.#unwritten;
    if (text === undefined) return;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      return; // The dialog still has it.
    }
    if (this.#unwritten !== text) return;
    this.#unwritten = undefined;
    this.#remoteIsNewer = false;
  }

  /**
   * It holds V back, since the text must be there first. noVNC would also keep the browser from pasting.
   * @param {KeyboardEvent} event
   */
  #watchShortcuts(event) {
    if (!this.#isShared || event.target !== element("screen")) return;
    const letter = shortcutLetterOf(event);
    if (letter === "c" || letter === "x") this.#remoteIsNewer = true;
    if (letter !== "v") return;
    event.stopPropagation();
    this.#pasteKey = event.code;
    // Firefox pastes in a later task, and macOS reports no release of a key while Command is held.
    this.#pasteTimer = setTimeout(() => this.#sendPasteKey(), PASTE_PATIENCE_MS);
  }

  /** @param {ClipboardEvent} event */
  #paste(event) {
    if (this.#pasteKey === undefined) return;
    const text = event.clipboardData?.getData("text/plain");
    if (text && !this.#remoteIsNewer && !this.#share(text)) this.#pasteKey = undefined;
    this.#sendPasteKey();
  }

  #sendPasteKey() {
    clearTimeout(this.#pasteTimer);
    if (this.#pasteKey !== undefined) this.#keyboard.tapWithControl(KEYSYM_V, this.#pasteKey);
    this.#pasteKey = undefined;
  }

  /**
   * Returns whether it was sent.
   * @param {string} text
   */
  #share(text) {
    if (new Blob([text]).size > MAX_KB * 1024) {
      this.#open(`The text is not sent: it is over ${MAX_KB} kB.`);
      return false;
    }
    this.#field.value = text;
    this.#send({ type: "clipboard", text });
    return true;
  }

  /** @param {string} problem */
  #open(problem) {
    element("clipboard-problem").textContent = problem;
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#field.select();
  }
}
