import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({ ignores: ["test-results", "playwright-report"] }, js.configs.recommended, {
  files: ["**/*.ts"],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  // Playwright reads a fixture's needs from its first parameter, which must be a pattern even when it is empty.
  rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
});
