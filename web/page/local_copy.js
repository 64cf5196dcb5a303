// A browser tells of a change soon after the page has regained the focus, whenever the change was.
const CHANGE_AFTER_FOCUS_MS = 500;

// Only Chromium reports changes of the clipboard, over HTTPS, and once the user has clicked or typed.
const reportsChanges = () =>
  "onclipboardchange" in (navigator.clipboard ?? {}) && navigator.userActivation.hasBeenActive;

// Works out when the text on this computer's clipboard was copied, which no browser says. In doubt it gives the
// earlier time, so that the shared computer's own copy stays. Times are those of performance.now().
export class LocalCopy {
  // A text from before the page loaded counts as copied at the time of loading.
  #copiedAtMs = 0;
  /** @type {{text: string, atMs: number} | undefined} What the clipboard was last seen to hold. */
  #seen;
  /** @type {string | undefined} The text that the page has written, until it is known to be replaced. */
  #written;
  // Focus can come and go several times over one absence, which only the user's input ends.
  #isAway = false;
  #leftAtMs = 0;
  #leftUnwatchedAtMs = 0;
  #focusedAtMs = -Infinity;

  constructor() {
    addEventListener("blur", () => this.#leave());
    addEventListener("focus", () => (this.#focusedAtMs = performance.now()));
    for (const type of ["keydown", "pointerdown"])
      addEventListener(type, () => (this.#isAway = false), { capture: true });
    navigator.clipboard?.addEventListener("clipboardchange", () => {
      const nowMs = performance.now();
      this.#copiedAtMs = nowMs - this.#focusedAtMs < CHANGE_AFTER_FOCUS_MS ? this.#leftAtMs : nowMs;
    });
  }

  #leave() {
    if (this.#isAway) return;
    this.#isAway = true;
    this.#leftAtMs = performance.now();
    if (!reportsChanges()) this.#leftUnwatchedAtMs = this.#leftAtMs;
  }

  /** @param {string} text */
  noteWritten(text) {
    this.#written = text;
    this.#seen = { text, atMs: performance.now() };
  }

  /**
   * Returns when the text was copied, or -Infinity if it came from the shared computer.
   * @param {string} text What the user is pasting.
   */
  timeOf(text) {
    if (text !== this.#seen?.text) {
      this.#written = undefined;
      // If the browser reports no changes, a new text counts as copied when the user last left the page.
      this.#copiedAtMs = Math.max(this.#copiedAtMs, this.#seen?.atMs ?? 0, this.#leftUnwatchedAtMs);
    }
    this.#seen = { text, atMs: performance.now() };
    return text === this.#written ? -Infinity : this.#copiedAtMs;
  }
}
