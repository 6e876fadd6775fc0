import { agents, expect, expectAccessible, test } from "./support/test";

// No program claims this scheme, so the browser is a phone without the app.
const app = "hoptrail-test-app://item/42";

test("an app link falls back to its store or its page, and each visit is one click", async ({
  browser,
  watch,
  hoptrail,
  destination,
}) => {
  const url = `${destination}/web`;
  const withStore = { url: app, store_url: `${destination}/store` };
  const stored = await hoptrail.createLink({ url, open_app: { ios: withStore, android: withStore } });
  const bare = await hoptrail.createLink({ url, open_app: { ios: { url: app } } });
  const phone = async (agent: string, link: string) => {
    const context = await browser.newContext({ userAgent: agent, viewport: { width: 390, height: 760 } });
    watch.follow(context);
    await context.clock.install();
    const page = await context.newPage();
    await page.goto(link, { waitUntil: "commit" });
    return page;
  };

  await test.step("Safari tries the app by itself", async () => {
    await expect((await phone(agents.iphone, stored.short_url)).getByRole("heading")).toHaveText("/store");
    await expect((await phone(agents.iphone, `${bare.short_url}?a=1`)).getByRole("heading")).toHaveText("/web?a=1");
  });

  await test.step("Android's browser is told the fallback", async () => {
    const { location = "" } = await hoptrail.click(stored.short_url, { agent: agents.android });
    const fallback = /^intent:\/\/item\/42#Intent;.*S\.browser_fallback_url=([^;]+);end$/.exec(location)?.[1] ?? "";
    expect(decodeURIComponent(fallback)).toBe(withStore.store_url);
  });

  await test.step("an in-app browser waits for a tap, and stays put if the app opens", async () => {
    const page = await phone(`${agents.iphone} Instagram 300.0`, stored.short_url);
    const open = page.getByRole("link", { name: "Open the app" });
    await expect(open).toHaveAttribute("href", app);
    await page.waitForLoadState();
    await expectAccessible(page);
    await page.clock.runFor(10_000);
    await open.evaluate((link: HTMLElement) => {
      link.click();
      Object.defineProperty(document, "hidden", { value: true, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    });
    await page.clock.runFor(10_000);
    await expect(page.getByRole("heading")).toHaveText("Open in the app");

    const without = await phone(`${agents.android} Instagram 300.0`, stored.short_url);
    await without.waitForLoadState();
    await without.getByRole("link", { name: "Open the app" }).click({ noWaitAfter: true });
    await expect(without.getByRole("heading")).toHaveText("/store");
  });

  await test.step("WeChat is shown the way to a browser", async () => {
    const page = await phone(`${agents.iphone} MicroMessenger/8.0.50`, stored.short_url);
    await expect(page.getByRole("heading")).toHaveText("Open this link in your browser");
    await page.getByRole("button", { name: "Continue" }).click();
    await expect(page.getByRole("heading")).toHaveText("/web");
  });
  await hoptrail.counted({ clicks: 6, bots: 0 });
  for (const context of browser.contexts()) await context.close();
  // Chromium may log a try that no tap began, since it opens no app then.
  const isTry = (fault: string) => fault.startsWith(`console: Not allowed to launch '${app}`);
  expect(watch.faults.splice(0).filter((fault) => !isTry(fault))).toEqual([]);
});

test("an editor renames a link without breaking it, and sets up its app and domain", async ({
  page,
  hoptrail,
  watch,
}) => {
  const fold = (name: string) => page.locator("summary", { hasText: name }).click();
  const save = page.getByRole("button", { name: "Save changes" });
  await page.goto("/links/new");
  await page.getByLabel("Destination URL").fill("https://example.com/docs?utm_source=poster");
  await page.getByLabel("Slug").fill("poster");
  await page.getByRole("button", { name: "Create link" }).click();
  await page.waitForURL(/\/links\/\d+/);
  const id = /\/links\/(\d+)/.exec(page.url())![1]!;

  await page.getByLabel("Slug").fill("guide");
  await expect(page.getByText("/poster is kept as an alias")).toBeVisible();
  await fold("Aliases and paths");
  await page.getByRole("switch", { name: "Forward the path" }).check();
  await fold("Open an app");
  await page.getByLabel("iOS app address").fill("shop");
  watch.allowStatus(422);
  await save.click();
  await expect(page.getByRole("alert")).toContainText("is not an app's URL");
  await page.getByLabel("iOS app address").fill(app);
  await save.click();
  await expect(save).toBeHidden();
  await expect(page.locator("summary", { hasText: "Aliases and paths" })).toContainText("/poster");
  expect(await hoptrail.api("GET", `/links/${id}`)).toMatchObject({
    aliases: ["poster"],
    inherit_utm: true,
    open_app: { ios: { url: app } },
  });
  const visit = await hoptrail.click(`${hoptrail.linksUrl}/poster/intro`);
  expect(visit.location).toBe("https://example.com/docs/intro?utm_source=poster");
  await expectAccessible(page);

  await page.goto("/settings/domains");
  await page.getByRole("button", { name: /127\.0\.0\.1/ }).click();
  await page.getByRole("menuitem", { name: "Verification files" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Android").fill("[{");
  const file = { name: "MP_verify_a1B2 (1).txt", mimeType: "text/plain", buffer: Buffer.from("a1B2") };
  await dialog.getByLabel("WeChat").setInputFiles(file);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog.getByRole("alert")).toContainText("is not JSON");
  await expectAccessible(page);
  await dialog.getByLabel("Android").fill("[{}]");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Serves assetlinks.json, MP_verify_a1B2.txt")).toBeVisible();
  await expect
    .poll(async () => (await page.request.get(`${hoptrail.linksUrl}/MP_verify_a1B2.txt`)).text())
    .toBe("a1B2");
});
