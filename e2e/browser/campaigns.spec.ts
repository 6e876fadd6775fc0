import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { agents, expect, expectAccessible, owner, test } from "./support/test";

/** Picks from a combobox by typing, and waits until its list has closed. */
async function choose(box: Locator, typed: string) {
  const page = box.page();
  await box.click();
  await page.getByPlaceholder("Search").fill(typed);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("listbox")).toBeHidden();
}

async function save(page: Page) {
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByText("Unsaved changes")).toBeHidden();
}

function decodeQr(image: Buffer) {
  const { data, width, height } = PNG.sync.read(image);
  return jsQR(new Uint8ClampedArray(data), width, height)?.data;
}

test("one landing page becomes a link per channel, with like UTM values, on the brand's domain", async ({
  page,
  hoptrail,
}) => {
  await hoptrail.api("POST", "/domains", { host: "go.brand.example" });
  await hoptrail.createLink({ url: "https://example.com/old", domain: "go.brand.example", slug: "spring" });
  await page.goto("/links");
  await page.getByRole("link", { name: "Campaign links" }).click();
  await page.getByLabel("Landing page").fill("https://example.com/sale?ref=a%20b#offer");
  await page.getByLabel("Campaign name").fill("Spring Sale");
  await page.getByLabel("Domain").selectOption("go.brand.example");
  for (const name of ["E-mail", "WeChat", "LinkedIn", "Poster"])
    await page.getByRole("button", { name, exact: true }).click();
  const poster = page.getByRole("group", { name: "Poster" });
  await poster.getByLabel("Slug").fill("spring");
  await page.getByRole("button", { name: "Create 4 links" }).click();

  await expect(page.getByText("3 links ready")).toBeVisible();
  await expect(poster.getByRole("alert")).toContainText("is taken");
  await poster.getByLabel("Slug").fill("spring-sale");
  await page.getByRole("button", { name: "Create 1 link" }).click();
  await expect(page.getByText("4 links ready")).toBeVisible();
  await page.getByRole("button", { name: "Copy all" }).click();

  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const targets: Record<string, string | undefined> = {};
  for (const [channel = "", shortUrl = ""] of copied.split("\n").map((line) => line.split("\t"))) {
    expect(new URL(shortUrl).hostname).toBe("go.brand.example");
    targets[channel] = (await hoptrail.click(shortUrl)).location;
  }
  const tagged = (source: string, medium: string) =>
    `https://example.com/sale?ref=a%20b&utm_source=${source}&utm_medium=${medium}&utm_campaign=spring-sale#offer`;
  expect(targets).toEqual({
    "E-mail": tagged("newsletter", "email"),
    WeChat: tagged("wechat", "social"),
    LinkedIn: tagged("linkedin", "social"),
    Poster: tagged("poster", "print"),
  });
});

test("a downloaded QR code leads to the destination, and its scans are counted apart", async ({
  page,
  stranger,
  hoptrail,
  destination,
}) => {
  const link = await hoptrail.createLink({ url: `${destination}/menu`, slug: "menu" });
  await page.goto("/links");
  await page.getByRole("button", { name: /^Actions for/ }).click();
  await page.getByRole("menuitem", { name: "QR code" }).click();
  const download = async (format: string) => {
    const started = page.waitForEvent("download");
    await page.getByRole("link", { name: `Download ${format}` }).click();
    const file = await started;
    expect(file.suggestedFilename()).toBe(`menu.${format.toLowerCase()}`);
    return readFileSync(await file.path());
  };
  const [svg, png] = [await download("SVG"), await download("PNG")];
  await expectAccessible(page);

  await stranger.setContent(`<img width="400" src="data:image/svg+xml;base64,${svg.toString("base64")}">`);
  const scanned = decodeQr(await stranger.locator("img").screenshot()) ?? "";
  expect([scanned, decodeQr(png)]).toEqual(Array(2).fill(`${link.short_url}?hop_qr=1`));
  await stranger.goto(scanned);
  await expect(stranger.getByRole("heading")).toHaveText("/menu");

  await hoptrail.click(link.short_url);
  await hoptrail.click(link.short_url);
  await hoptrail.counted({ clicks: 3 });
  await page.getByRole("link", { name: "See scans" }).click();
  await expect(page.getByRole("main")).toContainText(/Clicks\s*1(?!\d)/);
});

test("rules and a schedule in Berlin time are tried without a click, and then hold", async ({ page, hoptrail }) => {
  const link = await hoptrail.createLink({ url: "https://example.com/app" });
  await page.goto(`/links/${link.id}`);
  await page.getByText("Targeting rules").click();
  const rules = [
    ["System", "iPhone", "https://apps.example/ios"],
    ["Language", "German", "https://example.com/de"],
    ["System", "Android", "https://play.example/android"],
  ] as const;
  for (const [place, [condition, value, url]] of rules.entries()) {
    await page.getByRole("button", { name: "Add a rule" }).click();
    await page.getByRole("menuitem", { name: condition }).click();
    const rule = page.getByRole("group", { name: `Rule ${place + 1}` });
    await choose(rule.getByRole("combobox", { name: condition }), value);
    await rule.getByLabel("Go to").fill(url);
  }
  await page.getByRole("group", { name: "Rule 3" }).getByRole("button", { name: "Move up" }).click();

  await page.getByText("Schedule and limit").click();
  await page.getByLabel("Starts").fill("2020-06-01T09:00");
  await choose(page.getByLabel("Time zone"), "Berlin");
  await page.getByLabel("Ends").fill("2090-01-01T23:59");
  await page.getByLabel("Fallback URL").fill("https://example.com/over");
  await save(page);
  expect(await hoptrail.api("GET", `/links/${link.id}`)).toMatchObject({
    starts_at: "2020-06-01T07:00:00Z",
    expires_at: "2090-01-01T22:59:00Z",
  });

  await expect(page.locator("summary", { hasText: "Schedule and limit" })).toContainText("Berlin");

  const tester = page.getByRole("region", { name: "Try a visitor" });
  const verdict = tester.getByRole("status");
  await expect(verdict).toContainText("example.com/app");
  await choose(tester.getByLabel("Language"), "German");
  await expect(verdict).toContainText("example.com/de");
  await choose(tester.getByLabel("System"), "Android");
  await expect(verdict).toContainText("play.example/android");
  await choose(tester.getByLabel("System"), "iOS");
  await expect(verdict).toContainText("apps.example/ios");
  await tester.getByLabel("Time").fill("2020-06-01T08:59");
  await expect(verdict).toHaveText("The link has not started");
  await tester.getByLabel("Time").fill("2090-01-02T00:00");
  await expect(verdict).toContainText("example.com/over");

  const visitors = [{ agent: agents.iphone }, { agent: agents.android, language: "de" }, { language: "de-AT" }, {}];
  const answers = await Promise.all(visitors.map((visitor) => hoptrail.click(link.short_url, visitor)));
  expect(answers.map(({ location }) => location)).toEqual([rules[0][2], rules[2][2], rules[1][2], link.url]);
  await hoptrail.counted({ clicks: 4, bots: 0 });
});

test("an earlier visitor gets a mended destination, and the history says who mended it", async ({
  page,
  stranger,
  hoptrail,
  destination,
}) => {
  const link = await hoptrail.createLink({ url: `${destination}/typo`, slug: "printed" });
  await stranger.goto(link.short_url);
  await expect(stranger.getByRole("heading")).toHaveText("/typo");

  await page.goto("/links");
  await page.getByRole("link", { name: /printed$/ }).click();
  await page.getByLabel("Destination URL").fill(`${destination}/mended`);
  await save(page);
  await expect.poll(async () => (await stranger.goto(link.short_url))?.url()).toBe(`${destination}/mended`);

  await page.getByRole("tab", { name: "History" }).click();
  const newest = page.getByRole("listitem").first();
  await expect(newest).toContainText(`${owner.name} edited the link`);
  await expect(newest.getByRole("deletion")).toHaveText(`${destination}/typo`);
  await expect(newest.getByRole("insertion")).toHaveText(`${destination}/mended`);
});

test("an even split shows sign-ups and revenue per variant, and everyone is sent to the winner", async ({
  page,
  hoptrail,
}) => {
  const link = await hoptrail.createLink({ url: "https://example.com/a" });
  await page.goto(`/links/${link.id}`);
  await page.locator("summary", { hasText: "A/B test" }).click();
  await page.getByRole("button", { name: "Start a test" }).click();
  await page.getByLabel("URL of variant B").fill("https://example.com/b");
  await expectAccessible(page);
  await save(page);

  const visit = async (n: number) =>
    new URL((await hoptrail.click(link.short_url, { ip: `198.51.100.${n}` })).location ?? "");
  const visits = await Promise.all(Array.from({ length: 140 }, (_, n) => visit(n)));
  const onB = visits.filter(({ pathname }) => pathname === "/b");
  await hoptrail.counted({ clicks: 140 });
  for (const { searchParams } of onB.slice(0, 25)) {
    await hoptrail.api("POST", "/conversions", {
      click_id: searchParams.get("hop_id"),
      name: "sign-up",
      amount: 10,
      currency: "EUR",
    });
  }

  await page.getByRole("tab", { name: "A/B results" }).click();
  const variant = (name: string) => page.getByRole("region", { name, exact: true });
  const [a, b] = [String(140 - onB.length), String(onB.length)];
  await expect(variant("A").getByRole("definition")).toHaveText([a, a, "0", "–", /^0%likely 0% to/]);
  await expect(variant("B").getByRole("definition")).toHaveText([b, b, "25", "€250.00", /likely .+% to .+%/]);
  await expect(page.getByText("Variant B converts best")).toBeVisible();
  await expect(page.getByText("140 clicks")).toBeVisible();

  await variant("B").getByRole("button", { name: "Pick as winner" }).click();
  await page.getByRole("button", { name: "Send everyone" }).click();
  await expect(page.getByText("This test has ended")).toBeVisible();
  const onA = visits.findIndex(({ pathname }) => pathname === "/a");
  await expect.poll(async () => (await visit(onA)).pathname).toBe("/b");
});
