import { agents, expect, expectAccessible, owner, test } from "./support/test";

test.describe("on a new install", () => {
  test.use({ signedIn: false });

  test("the owner signs up, pastes a URL, clicks the link and sees the click arrive", async ({
    page,
    hoptrail,
    destination,
  }) => {
    await page.goto("/");
    await expect(page.getByText("Open the set-up link that Hoptrail printed")).toBeVisible();

    await page.goto(hoptrail.setupUrl);
    await page.getByLabel("Your name").fill(owner.name);
    await page.getByLabel("E-mail").fill(owner.email);
    await page.getByLabel("Password").fill(owner.password);
    await page.getByLabel("Workspace").fill("Spring shop");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Create account" }).click();

    const guide = page.getByRole("region", { name: "Your first click, in three steps" });
    await expect(guide).toContainText("--base-url");
    await expect(page.getByRole("button", { name: "Workspace: Spring shop" })).toBeVisible();

    await page.evaluate((url) => navigator.clipboard.writeText(url), `${destination}/welcome?a=1`);
    await page.keyboard.press("ControlOrMeta+V");
    await expect(page.getByText("Link created and copied")).toBeVisible();
    const shortUrl = await page.evaluate(() => navigator.clipboard.readText());
    expect(shortUrl).toMatch(new RegExp(`^${hoptrail.linksUrl}/\\w{7}$`));

    await hoptrail.click(shortUrl, { agent: agents.curl });
    await expect(guide).toContainText("Bot: curl");
    await expect(guide).toContainText("Waiting for a click");

    const opened = page.context().waitForEvent("page");
    await guide.getByRole("link", { name: "Open the link" }).click();
    await expect((await opened).getByRole("heading")).toHaveText("/welcome?a=1");
    await expect(guide).toContainText("Chrome · Windows");
    await expect(guide.getByText("Local", { exact: true })).toBeVisible();
    await expect(page.getByRole("link", { name: "1 click", exact: true })).toBeVisible();
  });
});

test.describe("behind a proxy that is not trusted", () => {
  test.use({ serveFlags: { "trusted-proxies": "10.0.0.0/8" }, extraHTTPHeaders: { "X-Forwarded-For": "203.0.113.7" } });

  test("the page names the flag to set", async ({ page }) => {
    await page.goto("/links");
    await expect(page.getByText("--trusted-proxies")).toBeVisible();
  });
});

test("the first screen loads under 250 KB of compressed JavaScript", async ({ page, hoptrail }) => {
  await hoptrail.createLink({ url: "https://example.com/" });
  await page.goto("/links");
  await expect(page.getByRole("listitem").locator("polyline").first()).toBeAttached();
  const sizes = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith(".js"))
      .map(({ encodedBodySize }) => encodedBodySize),
  );
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`The first screen loads ${total} bytes of JavaScript in ${sizes.length} files.`);
  expect(Math.min(...sizes)).toBeGreaterThan(0);
  expect(total).toBeLessThan(250_000);
});

test("the API reference lists every route and needs no sign-in", async ({ stranger, hoptrail }) => {
  const spec = (await (await fetch(`${hoptrail.adminUrl}/api/openapi.json`)).json()) as {
    paths: Record<string, object>;
  };
  await stranger.goto("/api/docs");
  await expect(stranger.locator("details[id]")).toHaveCount(Object.values(spec.paths).flatMap(Object.keys).length);

  await stranger.getByLabel("Search routes").fill("create a link");
  await stranger.getByText("Create a link", { exact: true }).click();
  await expect(stranger.getByText(`curl -X POST '${hoptrail.adminUrl}/api/v1/links'`)).toContainText('{"url":');
  await expect(stranger.getByText("forward_query", { exact: true }).first()).toBeVisible();
  await expectAccessible(stranger);
});
