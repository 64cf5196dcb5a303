import GestureHandler from "../novnc/core/input/gesturehandler.js";
import { element } from "./dom.js";
import { BUTTON } from "./mouse.js";

/** @import { Gesture } from "../novnc/core/input/gesturehandler.js" */
/** @import { MouseInput } from "./mouse.js" */
/** @import { Viewport } from "./viewport.js" */

/** @type {Partial<Record<Gesture["type"], number>>} */
const BUTTON_OF = {
  onetap: BUTTON.left,
  twotap: BUTTON.right,
  threetap: BUTTON.middle,
  drag: BUTTON.left,
  longpress: BUTTON.right,
};
// A finger does not hit the same pixel twice, as a double click must. So a tap this soon after another,
// and this near, lands on the same pixel.
const DOUBLE_TAP = { withinMs: 500, withinPx: 25 };

/** @param {Gesture} gesture */
const spreadOf = (gesture) => Math.hypot(gesture.magnitudeX, gesture.magnitudeY);

// Pinching zooms and dragging pans. With control, one finger is the mouse, and two pan or turn the wheel.
export class TouchInput {
  #viewport;
  #mouse;
  #hasControl = false;
  /** @type {Gesture | undefined} */
  #previous;
  /** @type {{gesture: Gesture, timeMs: number} | undefined} */
  #lastTap;

  /**
   * @param {Viewport} viewport
   * @param {MouseInput} mouse
   */
  constructor(viewport, mouse) {
    this.#viewport = viewport;
    this.#mouse = mouse;
    const screen = element("screen");
    new GestureHandler().attach(screen);
    for (const type of ["gesturestart", "gesturemove", "gestureend"]) {
      screen.addEventListener(type, (event) => {
        // Safari has events of its own by these names.
        if (event instanceof CustomEvent) this.#handle(type, event.detail);
      });
    }
  }

  /** @param {boolean} hasControl */
  setControl(hasControl) {
    this.#hasControl = hasControl;
  }

  /**
   * @param {string} phase
   * @param {Gesture} gesture
   */
  #handle(phase, gesture) {
    const before = phase === "gesturestart" ? gesture : (this.#previous ?? gesture);
    this.#previous = gesture;
    const button = BUTTON_OF[gesture.type];
    if (gesture.type === "pinch") {
      this.#viewport.zoomTo((this.#viewport.zoom * spreadOf(gesture)) / spreadOf(before), gesture);
    } else if (gesture.type === "twodrag") {
      this.#dragWithTwo(
        gesture,
        gesture.magnitudeX - before.magnitudeX,
        gesture.magnitudeY - before.magnitudeY
      );
    } else if (!this.#hasControl) {
      this.#viewport.panBy(gesture.clientX - before.clientX, gesture.clientY - before.clientY);
    } else if (button) {
      const place = gesture.type === "onetap" ? this.#placeOfTap(gesture) : gesture;
      this.#mouse.set(place, phase === "gestureend" ? 0 : button);
    }
  }

  /**
   * @param {Gesture} gesture
   * @param {number} rightPx
   * @param {number} downPx
   */
  #dragWithTwo(gesture, rightPx, downPx) {
    if (!this.#hasControl || !this.#viewport.isFitted) return this.#viewport.panBy(rightPx, downPx);
    this.#mouse.set(gesture, 0);
    this.#mouse.scroll(-rightPx, -downPx);
  }

  /** @param {Gesture} gesture */
  #placeOfTap(gesture) {
    const timeMs = performance.now();
    const last = this.#lastTap;
    const isRepeat =
      last &&
      timeMs - last.timeMs < DOUBLE_TAP.withinMs &&
      Math.hypot(gesture.clientX - last.gesture.clientX, gesture.clientY - last.gesture.clientY) <
        DOUBLE_TAP.withinPx;
    this.#lastTap = { gesture: isRepeat ? last.gesture : gesture, timeMs };
    return this.#lastTap.gesture;
  }
}
