// Times the analytics page for e2e/bench: node page-load.js ROUNDS EMAIL PASSWORD ADDRESS ADDRESS
/* global document, window, performance, MutationObserver */
import process from "node:process";
import { chromium } from "@playwright/test";
import which from "which";

const [rounds, email, password, ...sites] = process.argv.slice(2);

/** Runs in the page, and resolves window.drawn once the chart, the map and every card are there. */
function watchDrawing() {
  window.drawn = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      const parts = ["main canvas", "main [data-country]", "main time", "main li data"];
      if (!parts.every((part) => document.querySelector(part)) || document.querySelector("main div.animate-pulse"))
        return;
      observer.disconnect();
      resolve(performance.now());
    });
    observer.observe(document, { childList: true, subtree: true });
  });
}

async function open(context) {
  const page = await context.newPage();
  await page.goto("/analytics", { waitUntil: "commit" });
  const drawn = await page.evaluate(() => window.drawn);
  await page.waitForLoadState("networkidle");
  const seen = await page.evaluate(() => {
    // A request that is made again is a renewal, and no part of opening the page.
    const entries = performance.getEntriesByType("resource").filter(({ name }) => !name.endsWith("/favicon.svg"));
    const firsts = entries.filter((entry) => entries.find(({ name }) => name === entry.name) === entry);
    return {
      answered: Math.max(...firsts.map((entry) => entry.responseEnd)),
      total: Number(document.querySelector("main data").value),
    };
  });
  await page.close();
  return { ...seen, drawn };
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? which.sync("chromium"),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
});
try {
  const builds = sites.map(() => ({ first: [], again: [] }));
  const sessions = [];
  for (const baseURL of sites) {
    const context = await browser.newContext({ baseURL });
    await context.request.post("/api/v1/session", { data: { email, password }, failOnStatusCode: true });
    sessions.push(await context.storageState());
    await context.close();
  }
  for (let turn = 0; turn < 2 * Number(rounds); turn++) {
    // Each goes first in every other pair. A new context has an empty cache.
    const at = (turn + (turn >> 1)) % 2;
    const context = await browser.newContext({
      baseURL: sites[at],
      storageState: sessions[at],
      viewport: { width: 1360, height: 900 },
      locale: "en-US",
      timezoneId: "UTC",
    });
    await context.addInitScript(watchDrawing);
    builds[at].first.push(await open(context));
    builds[at].again.push(await open(context));
    await context.close();
  }
  process.stdout.write(JSON.stringify(builds));
} finally {
  await browser.close();
}
