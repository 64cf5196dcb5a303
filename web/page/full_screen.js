import { element } from "./dom.js";

const CONTROLS_LINGER_MS = 3000;

// Full screen, in which the controls hide until they are asked for.
export class FullScreen {
  #hasControl = false;
  #hideTimer = 0;

  constructor() {
    element("fullscreen").hidden = !document.fullscreenEnabled; // iPhones have no full screen.
    element("fullscreen").addEventListener("click", () => this.#toggle());
    element("stage").addEventListener("dblclick", ({ target }) => {
      const isOnForm = target instanceof Node && element("login").contains(target);
      if (!this.#hasControl && !isOnForm) this.#toggle();
    });
    document.addEventListener("fullscreenchange", () => this.#showControls());
    for (const type of ["pointerenter", "click"])
      element("show-controls").addEventListener(type, () => this.#showControls());
    for (const type of ["pointermove", "pointerdown"]) {
      document.querySelector("footer")?.addEventListener(type, () => this.#showControls());
    }
  }

  /** @param {boolean} hasControl */
  setControl(hasControl) {
    this.#hasControl = hasControl;
  }

  #toggle() {
    if (document.fullscreenElement) {
      document.exitFullscreen();
    } else if (document.fullscreenEnabled) {
      document.documentElement.requestFullscreen();
    }
  }

  #showControls() {
    document.body.classList.remove("controls-hidden");
    clearTimeout(this.#hideTimer);
    this.#hideTimer = setTimeout(() => document.body.classList.add("controls-hidden"), CONTROLS_LINGER_MS);
  }
}
