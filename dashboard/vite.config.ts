import { appendFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

// Vite lists the licence of each package whose scripts are bundled. These are owed as well.
const moreLicenses: Plugin = {
  name: "more-licenses",
  writeBundle({ dir }) {
    for (const file of [
      "tailwindcss/LICENSE",
      "echarts/NOTICE",
      "echarts/licenses/LICENSE-d3",
      "country-flag-emoji-polyfill/LICENSE.md",
    ]) {
      const text = readFileSync(new URL(`node_modules/${file}`, import.meta.url), "utf8");
      appendFileSync(`${dir}/licenses.md`, `\n## ${file}\n\n${text.trim()}\n`);
    }
  },
};

export default defineConfig({
  plugins: [react(), tailwindcss(), moreLicenses],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  // dashboard.go replaces this word in each page that it serves.
  html: { cspNonce: "CSP_NONCE" },
  build: {
    // The Content-Security-Policy allows no data: fonts or scripts.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      output: {
        // Every page uses most of these. Left alone they become dozens of tiny files, which load six at a time.
        codeSplitting: { groups: [{ name: "ui", test: /src\/(ui|i18n)\/|node_modules\/lucide-react\// }] },
      },
    },
  },
  server: { proxy: { "^/api/(?!docs)": process.env.HOPTRAIL_ADMIN_URL ?? "http://127.0.0.1:8081" } },
});
