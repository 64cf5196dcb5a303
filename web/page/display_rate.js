const FRAMES = 12;
// Below this the browser was busy or saving power. Above the other, it does not wait for the display.
const LOWEST_FPS = 45;
const HIGHEST_FPS = 500;
// So that no frame of a source at just the display's rate is lost.
const SPARE = 1.05;

// The most frames a second that are worth sending, or 0 if that is unknown.
export async function measureDisplayFps() {
  /** @type {number[]} */
  const timesMs = [];
  while (timesMs.length <= FRAMES) timesMs.push(await new Promise(requestAnimationFrame));
  // A busy page misses frames, so the short intervals tell the truth.
  const intervalsMs = timesMs.slice(1).map((timeMs, index) => timeMs - timesMs[index]);
  const fps = 1000 / intervalsMs.toSorted((a, b) => a - b)[FRAMES / 4];
  return fps >= LOWEST_FPS && fps <= HIGHEST_FPS ? SPARE * fps : 0;
}
