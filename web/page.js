// Connects noVNC to the server that sent this page, and keeps it connected.

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 1000;
const RELOAD_MS = 3000;
const KNOCK_PATIENCE_MS = 2000;
const ENDED = "Sharing has ended";
const WRONG_PASSWORD = 1;  // RFB's other failures may pass by themselves.

const element = (id) => document.getElementById(id);
const screen = element("screen");
const field = element("password");

let Connection;
let password;  // It is stored nowhere else, and ends with the page.
let retryMs = FIRST_RETRY_MS;
let desktopName = "";
let pauseReason = "";

const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const showsPicture = () => ["live", "paused"].includes(document.body.dataset.state);

function show(state, status, notice = status) {
  document.body.dataset.state = state;
  element("status").textContent = status;
  element("notice").textContent = notice;
  for (const button of document.querySelectorAll("footer button")) button.disabled = !showsPicture();
}

function showPicture() {
  const canvas = screen.querySelector("canvas");
  if (!canvas || !showsPicture()) return;
  screen.style.setProperty("--actual-width", `${canvas.width / devicePixelRatio}px`);
  screen.style.setProperty("--actual-height", `${canvas.height / devicePixelRatio}px`);
  if (pauseReason) return show("paused", `Paused: ${pauseReason}`);
  const warning = location.protocol === "https:" ? "" : "not encrypted";
  show("live", [`${canvas.width} × ${canvas.height}`, warning, desktopName].filter(Boolean).join(" · "));
}

function askForPassword(problem) {
  password = undefined;
  show("password", "Not logged in", "Enter the password that the server printed.");
  element("problem").textContent = problem;
  field.focus();
  field.select();
}

function showEnd() {
  show("ended", ENDED, `${ENDED}. If it begins again, it appears here.`);
}

// Firefox waits ever longer before each WebSocket after one that failed, so a plain request goes first.
async function serverAnswers() {
  try {
    const signal = AbortSignal.timeout?.(KNOCK_PATIENCE_MS);
    return (await fetch("icon.svg", { method: "HEAD", cache: "no-store", signal })).ok;
  } catch {
    return false;
  }
}

function retry(reason) {
  if (reason) {
    show("connecting", "Reconnecting…", sentence(reason));
  } else if (showsPicture()) {
    show("connecting", "Reconnecting…");
  } else if (retryMs === LAST_RETRY_MS && document.body.dataset.state !== "ended") {
    show("connecting", "Reconnecting…", "The server does not answer. If it has a new certificate, reload.");
  }
  setTimeout(async () => (await serverAnswers() ? connect() : retry()), retryMs);
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

function connect() {
  const url = new URL("websockify", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const connection = new Connection(screen, url.href, { credentials: { username: "browser", password } });
  connection.viewOnly = true;
  connection.background = "none";
  connection.qualityLevel = 8;

  let afterwards = () => retry();
  // The server would not wait for a person to type, so ask first and connect anew.
  connection.addEventListener("credentialsrequired", () => {
    afterwards = () => askForPassword("");
    connection.disconnect();
  });
  connection.addEventListener("securityfailure", ({ detail: { status, reason = "refused" } }) => {
    // noVNC gives a full server's refusal the status of a wrong password.
    const wrong = status === WRONG_PASSWORD && reason.includes("password");
    afterwards = wrong ? () => askForPassword(sentence(reason)) : () => retry(reason);
  });
  connection.addEventListener("desktopname", ({ detail }) => {
    desktopName = detail.name;
    showPicture();
  });
  connection.addEventListener("connect", () => {
    retryMs = FIRST_RETRY_MS;
    field.value = "";
    pauseReason = "";
    show("live", "");
    showPicture();
  });
  connection.addEventListener("sharestatus", ({ detail: { state, reason } }) => {
    if (state === "ended") return showEnd();
    pauseReason = state === "paused" ? reason : "";
    show("live", "");
    showPicture();
  });
  // Closing a silent socket takes seconds, which the next try does not wait for.
  connection.addEventListener("silent", () => {
    afterwards = () => {};
    connection.disconnect();
    retry("the server is silent");
  });
  connection.addEventListener("disconnect", () => afterwards());
}

function press(id, pressed) {
  element(id).setAttribute("aria-pressed", pressed);
}

function showActualSize(actual) {
  screen.classList.toggle("actual", actual);
  press("fit", !actual);
  press("actual", actual);
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) element("stage").requestFullscreen();
}

element("login").addEventListener("submit", (event) => {
  event.preventDefault();
  password = field.value.trim();
  show("connecting", "Logging in…");
  connect();
});
element("reveal").addEventListener("click", () => {
  field.type = field.type === "password" ? "text" : "password";
  press("reveal", field.type === "text");
});
element("fit").addEventListener("click", () => showActualSize(false));
element("actual").addEventListener("click", () => showActualSize(true));
element("fullscreen").addEventListener("click", toggleFullScreen);
element("fullscreen").hidden = !document.fullscreenEnabled;  // iPhones have none.
screen.addEventListener("dblclick", toggleFullScreen);

// noVNC has no event for a new screen size. The browser's zoom changes devicePixelRatio and fires resize.
new MutationObserver(showPicture).observe(screen, { subtree: true, attributeFilter: ["width", "height"] });
addEventListener("resize", showPicture);

show("connecting", "Connecting…");
try {
  ({ default: Connection } = await import("./connection.js"));
} catch {
  // Browsers remember a module that failed, so only a new page fetches it again.
  show("connecting", "Reloading…", "Part of this page did not arrive. Reloading…");
  setTimeout(() => location.reload(), RELOAD_MS);
}
if (Connection) connect();
