import js from "@eslint/js";
import globals from "globals";

// warc2zim/zim/runtime.py joins the modules into `function boot(settings, inherited)`.
const joined = { boot: "readonly", settings: "readonly", inherited: "readonly" };

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: { ...globals.browser, ...joined } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
];
