import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const extensions = [".ts", ".tsx"];

export default defineConfig({ ignores: ["dist", ".draft", "src/api/*.d.ts"] }, js.configs.recommended, {
  files: ["**/*.{ts,tsx}"],
  extends: [typescript.configs.recommendedTypeChecked],
  plugins: { "react-hooks": hooks, "import-x": importX },
  settings: {
    "import-x/extensions": extensions,
    "import-x/resolver-next": [createNodeResolver({ extensions, alias: { "@": [`${import.meta.dirname}/src`] } })],
  },
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "react-hooks/rules-of-hooks": "error",
    "react-hooks/exhaustive-deps": "error",
    "import-x/no-cycle": ["error", { ignoreExternal: true }],
    eqeqeq: ["error", "smart"],
    "no-restricted-syntax": [
      "error",
      {
        selector: "JSXAttribute[name.name='dangerouslySetInnerHTML'], MemberExpression[property.name='innerHTML']",
        message: "Users' text must stay text.",
      },
      {
        // A key made with useId belongs to one component, and nothing else can share or invalidate it.
        selector:
          ":matches(Property[key.name='queryKey'], VariableDeclarator[id.name='queryKey']) > ArrayExpression:not(:has(CallExpression[callee.name='useId']))",
        message: "Name the key in src/api/query-keys.ts.",
      },
    ],
    // The router redirects by throwing.
    "@typescript-eslint/only-throw-error": [
      "error",
      { allow: [{ from: "package", package: "@tanstack/router-core", name: "Redirect" }] },
    ],
  },
});
