import js from "@eslint/js";

// The type checker finds undefined names, and knows those of each kind of thread.
export default [
  js.configs.recommended,
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
