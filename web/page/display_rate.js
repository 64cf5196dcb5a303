const MEASURED_FRAMES = 12;
// A lower rate means that the browser was busy or saving power.
const LOWEST_FPS = 45;
// A higher rate means that the browser does not wait for the display.
const HIGHEST_FPS = 500;
// The limit has a margin, so that a source at just the display's rate loses no frame.
const MARGIN = 1.05;

// Returns the most frames a second that are worth sending, or 0 if that is unknown.
export async function measureDisplayFps() {
  /** @type {number[]} */
  const timesMs = [];
  while (timesMs.length <= MEASURED_FRAMES) timesMs.push(await new Promise(requestAnimationFrame));
  // A busy page misses frames, so the short intervals tell the truth.
  const intervalsMs = timesMs.slice(1).map((timeMs, index) => timeMs - timesMs[index]);
  const fps = 1000 / intervalsMs.toSorted((a, b) => a - b)[MEASURED_FRAMES / 4];
  return fps >= LOWEST_FPS && fps <= HIGHEST_FPS ? MARGIN * fps : 0;
}
