import js from "@eslint/js";

export default [
  js.configs.recommended,
  // The page's scripts are joined into one, and share their top level. tsc checks the names across them.
  {
    files: ["src/program/report/page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
  { files: ["tests/browser/*.mjs"], languageOptions: { globals: { document: "readonly", window: "readonly" } } },
];
