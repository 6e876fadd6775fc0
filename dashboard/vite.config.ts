import { fileURLToPath } from "node:url";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  // dashboard.go replaces this word in each page that it serves.
  html: { cspNonce: "CSP_NONCE" },
  build: {
    // The Content-Security-Policy allows no data: fonts or scripts.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
  },
  server: { proxy: { "^/api/(?!docs)": process.env.HOPTRAIL_ADMIN_URL ?? "http://127.0.0.1:8081" } },
});
