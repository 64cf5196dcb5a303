// Loads the page's modules, or says why not. This file's syntax is old, so that every browser can run it.
(function () {
  var RELOAD_MS = 3000;

  /**
   * @param {string} state
   * @param {string} status
   * @param {string} notice
   */
  function say(state, status, notice) {
    document.body.setAttribute("data-state", state);
    /** @type {Element} */ (document.getElementById("status")).textContent = status;
    /** @type {Element} */ (document.getElementById("notice")).textContent = notice;
  }

  // Browsers remember a module that failed, so only a new page fetches it again.
  function reload() {
    say("connecting", "Reloading…", "Part of this page did not arrive. Reloading…");
    setTimeout(function () {
      location.reload();
    }, RELOAD_MS);
  }

  // toSorted came to Firefox just after modules in workers, for which there is no direct test.
  if (!("OffscreenCanvasRenderingContext2D" in window && "toSorted" in Array.prototype)) {
    say(
      "unsupported",
      "Not supported",
      "This browser cannot run this page. It needs Chrome 110, Firefox 115 or Safari 16.4, or a later one."
    );
    return;
  }
  var script = document.createElement("script");
  script.type = "module";
  script.src = "page/main.js";
  script.onerror = reload;
  window.addEventListener("incomplete", reload);
  document.head.appendChild(script);
})();
