import { element, find, setPressed } from "./dom.js";

export class LoginForm {
  #field = find("#password", HTMLInputElement);

  /** @param {(password: string) => void} onSubmit */
  constructor(onSubmit) {
    element("login").addEventListener("submit", (event) => {
      event.preventDefault();
      onSubmit(this.#field.value.trim());
    });
    element("reveal").addEventListener("click", () => this.#reveal(this.#field.type === "password"));
  }

  /** @param {string} problem */
  ask(problem) {
    element("problem").textContent = problem;
    this.#field.focus();
    this.#field.select();
  }

  clear() {
    this.#field.value = "";
    this.#reveal(false);
  }

  /** @param {boolean} shown */
  #reveal(shown) {
    this.#field.type = shown ? "text" : "password";
    setPressed("reveal", shown);
  }
}
