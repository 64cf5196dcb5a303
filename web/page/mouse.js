import { element, find } from "./dom.js";

/** @import { ClientPoint, Viewport } from "./viewport.js" */

// The bits of RFB's PointerEvent.
export const BUTTON = { left: 1, middle: 2, right: 4, back: 128, forward: 256 };
const WHEEL = { up: 8, down: 16, left: 32, right: 64 };
// The buttons in the order of the bits of MouseEvent.buttons.
const DOM_BUTTONS = [BUTTON.left, BUTTON.right, BUTTON.middle, BUTTON.back, BUTTON.forward];
// A wheel's notch is 50 to 120 px, by the system. A touchpad sends far smaller steps.
const LEAST_NOTCH_PX = 50;
const NOTCH_PX = 120;

// Sends the mouse's moves, buttons and wheel while the viewer has control.
export class MouseInput {
  #viewport;
  #send;
  #hasControl = false;
  /** @type {Point} */
  #at = { x: 0, y: 0 };
  #buttons = 0;
  #unsentPx = { x: 0, y: 0 };

  /**
   * @param {Viewport} viewport
   * @param {(input: Input) => void} send
   */
  constructor(viewport, send) {
    this.#viewport = viewport;
    this.#send = send;
    const canvas = find("canvas", HTMLCanvasElement);
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      canvas.addEventListener(type, (event) => this.#follow(event, canvas));
    }
    canvas.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    // The browser would open its menu, scroll by the middle button, or go back.
    for (const type of ["contextmenu", "mousedown", "mouseup", "auxclick"]) {
      canvas.addEventListener(type, (event) => {
        if (this.#hasControl) event.preventDefault();
      });
    }
    addEventListener("blur", () => this.#release());
  }

  /** @param {boolean} hasControl */
  setControl(hasControl) {
    this.#hasControl = hasControl;
    this.#buttons = 0;
  }

  /**
   * @param {ClientPoint} point
   * @param {number} buttons
   */
  set(point, buttons) {
    this.#at = this.#viewport.toPicture(point);
    this.#buttons = buttons;
    this.#sendWith(0);
  }

  /**
   * @param {number} rightPx
   * @param {number} downPx
   */
  scroll(rightPx, downPx) {
    this.#unsentPx.x = this.#turn(this.#unsentPx.x + rightPx, WHEEL.left, WHEEL.right);
    this.#unsentPx.y = this.#turn(this.#unsentPx.y + downPx, WHEEL.up, WHEEL.down);
  }

  /**
   * Sends whole notches, and returns the distance that is still too short for one.
   * @type {(distancePx: number, backBit: number, forwardBit: number) => number}
   */
  #turn = (distancePx, backBit, forwardBit) => {
    if (Math.abs(distancePx) < LEAST_NOTCH_PX) return distancePx;
    for (let left = Math.max(1, Math.round(Math.abs(distancePx) / NOTCH_PX)); left > 0; left -= 1) {
      this.#sendWith(distancePx < 0 ? backBit : forwardBit);
      this.#sendWith(0);
    }
    return 0;
  };

  /** @param {number} wheelBit */
  #sendWith(wheelBit) {
    this.#send({ type: "pointer", at: this.#at, bits: this.#buttons | wheelBit });
  }

  #release() {
    if (this.#buttons === 0) return;
    this.#buttons = 0;
    this.#sendWith(0);
  }

  /**
   * @param {PointerEvent} event
   * @param {HTMLCanvasElement} canvas
   */
  #follow(event, canvas) {
    if (!this.#hasControl || event.pointerType === "touch") return;
    if (event.type === "pointercancel") return this.#release();
    if (event.type === "pointerdown") {
      canvas.setPointerCapture(event.pointerId);
      element("screen").focus();
    }
    this.set(
      event,
      DOM_BUTTONS.reduce((bits, bit, index) => (event.buttons & (1 << index) ? bits | bit : bits), 0)
    );
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    if (!this.#hasControl) return;
    event.preventDefault();
    // Firefox gives a notch as some number of lines.
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const [rightPx, downPx] = [event.deltaX, event.deltaY].map((delta) =>
      isInPixels ? delta : Math.sign(delta) * NOTCH_PX
    );
    this.#at = this.#viewport.toPicture(event);
    this.scroll(rightPx, downPx);
  }
}
