import { defineConfig } from "@playwright/test";
import which from "which";
import { agents } from "./support/agents";

const chromium =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"].map((name) => which.sync(name, { nothrow: true })).find(Boolean);
if (!chromium) throw new Error("No chromium is on the PATH. Install it, or set CHROMIUM to a Chrome binary.");

export default defineConfig({
  globalSetup: "./support/build.ts",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    viewport: { width: 1360, height: 900 },
    locale: "en-US",
    timezoneId: "UTC",
    // A headless browser's own agent would be counted as a bot.
    userAgent: agents.windows,
    permissions: ["clipboard-read", "clipboard-write"],
    // Axe would otherwise measure the contrast of something that is still fading in.
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
    },
  },
});
