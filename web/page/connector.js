import { sentence } from "./dom.js";
import { LoginForm } from "./login_form.js";

/** @import { Status } from "./status.js" */

// The wait before each try doubles, from the first of these times to the last.
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 1000;
const PROBE_TIMEOUT_MS = 2000;

// Firefox waits ever longer before each WebSocket after one that failed, so a plain request goes first.
async function serverAnswers() {
  try {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    return (await fetch("icon.svg", { method: "HEAD", cache: "no-store", signal })).ok;
  } catch {
    return false;
  }
}

// Decides what follows the end of a connection: another try, or a question for the user.
export class Connector {
  #status;
  #send;
  #form = new LoginForm((password) => this.#submit(password));
  /** @type {string | undefined} The password is stored nowhere else, and ends with the page. */
  #password;
  #passwordHasWorked = false;
  #retryMs = FIRST_RETRY_MS;
  // Whether the page shows a better reason than that the server does not answer.
  #isExplained = false;

  /**
   * @param {Status} status
   * @param {(message: ToWorker) => void} send
   */
  constructor(status, send) {
    this.#status = status;
    this.#send = send;
  }

  connect() {
    this.#send({ type: "connect", password: this.#password });
  }

  noteLogIn() {
    this.#passwordHasWorked = true;
    this.#retryMs = FIRST_RETRY_MS;
    this.#isExplained = false;
    this.#form.clear();
  }

  /**
   * @param {CloseCause} cause
   * @param {string} reason
   */
  noteClose(cause, reason) {
    if (cause === "needs-password") return this.#ask("");
    if (cause === "wrong-password") {
      return this.#ask(this.#passwordHasWorked ? "The server has a new password." : sentence(reason));
    }
    // Sending a wrong password again would only lengthen the wait.
    if (cause === "try-later" && !this.#passwordHasWorked) return this.#ask(sentence(reason));

    this.#isExplained = cause !== "lost" || this.#status.state === "ended";
    if (cause === "ended" || (cause === "lost" && this.#status.state === "ended")) {
      this.#status.showShare("ended");
    } else if (cause === "full") {
      this.#status.show(
        "connecting",
        "Waiting for a free place…",
        "The server has all the viewers that it allows."
      );
    } else {
      const notices = {
        silent: "the server is silent",
        lost: "the connection is lost",
        broken: `the picture cannot be read: ${reason}`,
        "try-later": reason,
      };
      this.#status.show("connecting", "Reconnecting…", sentence(notices[cause]));
    }
    this.#retry();
  }

  #retry() {
    if (this.#retryMs === LAST_RETRY_MS && !this.#isExplained) {
      this.#status.show(
        "connecting",
        "Reconnecting…",
        "The server does not answer. If it has a new certificate, reload."
      );
    }
    setTimeout(async () => ((await serverAnswers()) ? this.connect() : this.#retry()), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  /** @param {string} problem */
  #ask(problem) {
    this.#password = undefined;
    this.#passwordHasWorked = false;
    this.#status.show("password", "Not logged in", "Enter the password that the server printed.");
    this.#form.ask(problem);
  }

  /** @param {string} password */
  #submit(password) {
    if (this.#status.state !== "password") return;
    this.#password = password;
    this.#status.show("connecting", "Logging in…");
    this.connect();
  }
}
