import { createServer } from "node:http";
import { test as base, expect, type Page } from "@playwright/test";
import { Hoptrail, listen } from "./hoptrail";
import { expectAccessible, Watch } from "./watch";

export { agents } from "./agents";
export { expect, expectAccessible };

export const owner = { name: "Owner", email: "owner@example.com", password: "correct horse battery" };

interface Options {
  /** False leaves the install without an owner. */
  signedIn: boolean;
  /** More flags for serve. */
  serveFlags: Record<string, string>;
  /** How many sample clicks `hoptrail demo` adds before the start. */
  demoClicks: number;
}

interface Fixtures {
  hoptrail: Hoptrail;
  watch: Watch;
  /** The address of a loopback site whose every page has its own path and query as its heading. */
  destination: string;
  /** A page in a second browser profile, with no session. */
  stranger: Page;
}

/** Each test gets a server of its own, and a page that is signed in as its owner. Options are set with test.use. */
export const test = base.extend<Options & Fixtures>({
  signedIn: [true, { option: true }],
  serveFlags: [{}, { option: true }],
  demoClicks: [0, { option: true }],

  hoptrail: async ({ serveFlags, demoClicks }, use, info) => {
    const hoptrail = new Hoptrail();
    try {
      if (demoClicks > 0) await hoptrail.run("demo", `--clicks=${demoClicks}`);
      await hoptrail.start(Object.entries(serveFlags).map(([name, value]) => `--${name}=${value}`));
      await use(hoptrail);
      if (info.status !== info.expectedStatus) await info.attach("server log", { body: hoptrail.output });
    } finally {
      await hoptrail.stop();
    }
  },

  baseURL: ({ hoptrail }, use) => use(hoptrail.adminUrl),

  watch: async ({}, use) => {
    const watch = new Watch();
    await use(watch);
    expect(watch.faults).toEqual([]);
  },

  page: async ({ page, hoptrail, watch, signedIn }, use, info) => {
    watch.follow(page.context());
    if (signedIn) {
      const token = new URL(hoptrail.setupUrl).searchParams.get("token");
      await expect(await page.request.post("/api/v1/setup", { data: { ...owner, token } })).toBeOK();
    }
    await use(page);
    if (info.status === "passed" && page.url().startsWith(hoptrail.adminUrl)) await expectAccessible(page);
  },

  stranger: async ({ browser, baseURL, watch }, use) => {
    const context = await browser.newContext({ baseURL });
    watch.follow(context);
    await use(await context.newPage());
    await context.close();
  },

  destination: async ({}, use) => {
    const server = createServer((request, response) => {
      const heading = (request.url ?? "").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      response.setHeader("Content-Type", "text/html; charset=utf-8");
      response.end(`<!doctype html><html lang="en"><title>Destination</title><h1>${heading}</h1>`);
    });
    await use(`http://${await listen(server)}`);
    server.close().closeAllConnections();
  },
});
