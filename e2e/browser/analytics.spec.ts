import { readFileSync } from "node:fs";
import { addPastClicks, analyticsOn, clickMany, places, writeCities } from "./support/analytics";
import { agents, expect, expectAccessible, test } from "./support/test";

const url = "https://example.com/spring";
const day = 86_400_000;

// The first click on the page also waits for the chart and the map to load.
test.use({ actionTimeout: 60_000 });

test("a newsletter's first hour is watched live, with its bots and why they are bots", async ({ page, hoptrail }) => {
  const { card, row, openTab, pickRange, expectTotals, expectRows } = analyticsOn(page);
  const link = await hoptrail.createLink({ url, slug: "news" });
  await page.goto(`/analytics?link=${link.id}`);
  await pickRange("Last hour");
  await expect(page.getByText("No clicks in this period")).toBeVisible();

  await clickMany(hoptrail, link.short_url, 3, { agent: "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)" });
  await hoptrail.click(link.short_url, { agent: agents.curl });
  await expect(page.getByText("No people yet, only 4 requests by bots")).toBeVisible();

  await clickMany(hoptrail, link.short_url, 2, { agent: agents.iphone });
  await hoptrail.click(link.short_url);
  await expectTotals({ Clicks: 3, Visitors: 2, Bots: 4 });
  await expect(card("Latest clicks").getByText("Local", { exact: true })).toHaveCount(3);
  await expect(page.getByText("Clicks from this machine or a private network have no location.")).toBeVisible();
  await expect(page.getByRole("img", { name: "Clicks over time" })).toBeVisible();

  await expectRows("Bots", [
    ["Slack", 3],
    ["curl", 1],
  ]);
  await openTab("Why");
  await expectRows("Bots", [
    ["Fetched a preview", 3],
    ["A script or tool", 1],
  ]);
  await row("Bots", "Fetched a preview").click();
  await expect(card("Latest clicks").getByRole("button", { name: /Slack/ })).toHaveCount(3);
  await openTab("Cities");
  await expect(page.getByRole("button", { name: "Download GeoIP data" })).toBeVisible();
});

test("two channels are compared with each other and with the week before, and exported", async ({ page, hoptrail }) => {
  const { tile, pickRange, pickFilter, expectTotals } = analyticsOn(page);
  const campaign = (medium: string) =>
    hoptrail.createLink({ url: `${url}?utm_medium=${medium}&utm_campaign=春节`, title: "春节促销", tags: ["春节"] });
  const [mail, social] = [await campaign("email"), await campaign("social")];
  const shanghaiOffset = 8 * 3_600_000;
  const weekStart = (Math.floor((Date.now() + shanghaiOffset) / day) - 6) * day - shanghaiOffset;
  // One click as the week begins in Shanghai, four as the week before does, and one that misses that by a moment.
  const earlier = [0, 1, 2, 3, -1].map((offset) => weekStart - 7 * day + offset);
  await addPastClicks(
    hoptrail,
    mail,
    [weekStart, ...earlier].map((time) => new Date(time)),
  );
  await clickMany(hoptrail, mail.short_url, 5, {});
  await clickMany(hoptrail, social.short_url, 2, {});
  await hoptrail.click((await hoptrail.createLink({ url: `${url}?utm_medium=social` })).short_url);
  await hoptrail.counted({ clicks: 14 });

  await page.goto("/analytics?tag=春节");
  await pickRange("Last 7 days");
  await page.getByRole("button", { name: /^Time zone/ }).click();
  await page.getByRole("combobox").fill("Shanghai");
  await page.keyboard.press("Enter");
  await expectTotals({ Clicks: 8 });

  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await pickFilter("Channel", "Email");
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByRole("menuitemradio", { name: "Another segment" }).click();
  await page.getByRole("button", { name: "Choose segment B" }).click();
  await pickFilter("Channel", "Social");
  await expectTotals({ Clicks: 6 });
  await expect(tile("Clicks")).toContainText(/\+200%\s*vs 2/);

  await page.getByRole("button", { name: "vs another segment" }).click();
  await page.getByRole("menuitemradio", { name: "Previous period" }).click();
  await expect(tile("Clicks")).toContainText("+50%vs 4");

  const download = async (name: string) => {
    await page.getByRole("button", { name: "Export" }).click();
    const started = page.waitForEvent("download");
    await page.getByRole("group", { name: "This view" }).getByRole("menuitem", { name }).click();
    return started;
  };
  const [header = [], ...rows] = readFileSync(await (await download("CSV")).path(), "utf8")
    .split("\n")
    .map((line) => line.split(","));
  const cells = (table: string, ...columns: string[]) =>
    rows.filter((row) => row[0] === table).map((row) => columns.map((column) => row[header.indexOf(column)]));
  expect(cells("summary", "clicks", "compared_clicks")).toEqual([["6", "4"]]);
  expect(cells("timeseries", "clicks").flat()).toEqual(["1", "0", "0", "0", "0", "0", "5"]);
  expect(cells("utm_campaign", "value", "clicks")).toEqual([["春节", "6"]]);
  expect(cells("link", "title", "clicks")).toEqual([["春节促销", "6"]]);
  const workbook = await download("Excel workbook");
  expect([workbook.suggestedFilename().split(".").at(-1), await workbook.failure()]).toEqual(["xlsx", null]);
});

test.describe("with city data", () => {
  test.use({
    serveFlags: async ({}, use, info) => {
      writeCities(info.outputPath("cities.mmdb"));
      await use({ geoip: info.outputPath("cities.mmdb") });
    },
  });

  test("a spike is explained by clicking through it, and the address is the view", async ({
    page,
    context,
    hoptrail,
  }) => {
    const { card, row, openTab, expectTotals, expectRows } = analyticsOn(page);
    const { short_url } = await hoptrail.createLink({ url });
    const forum = "https://news.ycombinator.com/item";
    await clickMany(hoptrail, short_url, 9, { ip: places.munich, referrer: forum, agent: agents.iphone });
    await clickMany(hoptrail, short_url, 2, { ip: places.munich, referrer: forum });
    await clickMany(hoptrail, short_url, 1, { ip: places.munich });
    await clickMany(hoptrail, short_url, 3, { ip: places.berlin, referrer: forum });
    await clickMany(hoptrail, short_url, 4, { ip: places.london });
    await hoptrail.counted({ clicks: 19 });

    await page.goto("/analytics?tz=Europe/Berlin");
    await expectTotals({ Clicks: 19, Visitors: 4 });
    await card("Places").locator("[data-country=DE]").click();
    await expectRows("Places", [
      ["Bavaria", 12],
      ["Berlin", 3],
    ]);
    await row("Places", "Bavaria").click();
    await row("Places", "Munich").click();
    await expectRows("Sources", [
      ["Hacker News", 11],
      ["Direct", 1],
    ]);
    await row("Sources", "Hacker News").click();
    await expectRows("Devices", [
      ["Mobile", 9],
      ["Desktop", 2],
    ]);
    await page.getByRole("button", { name: "Exclude Desktop" }).click();
    await openTab("Systems");
    await expectTotals({ Clicks: 9, Visitors: 1 });

    const colleague = await context.newPage();
    await colleague.goto(page.url());
    await analyticsOn(colleague).expectRows("Devices", [["iOS", 9]]);
    await expect(colleague.getByRole("group", { name: "Filters" })).toContainText("Device is not Desktop");
    await expect(colleague.getByRole("button", { name: "Time zone: Europe/Berlin" })).toBeVisible();
    await colleague.close();

    await page.goBack();
    await page.goBack();
    await expectTotals({ Clicks: 11 });
  });
});

test("the week's links are ranked by visitors, a campaign is archived, and what is stored is shown", async ({
  page,
  hoptrail,
}) => {
  const { card, pickRange, expectTotals, expectRows } = analyticsOn(page);
  const markup = "<img src=x onerror=alert(1)>";
  const finished = await hoptrail.createLink({ url, slug: "winter", title: markup, tags: ["winter"] });
  const popular = await hoptrail.createLink({ url, slug: "spring" });
  await clickMany(hoptrail, finished.short_url, 5, {});
  for (const ip of Object.values(places)) await hoptrail.click(popular.short_url, { ip });
  await hoptrail.counted({ clicks: 9 });

  await page.goto("/analytics");
  await pickRange("Last 7 days");
  await expectRows("Links", [
    [`/winter ${markup}`, 5],
    ["/spring", 4],
  ]);
  await card("Links").getByRole("button", { name: "Rank by: Clicks" }).click();
  await page.getByRole("menuitemradio", { name: "Visitors" }).click();
  await expectRows("Links", [
    ["/spring", 4],
    ["/winter", 1],
  ]);

  await card("Links").getByRole("button", { name: "View all" }).click();
  await page.getByRole("searchbox").fill("WINT");
  await expect(page.getByRole("dialog").locator("tbody td")).toHaveText([/winter/, "5", "1", "20.0%", ""]);
  await expectAccessible(page);

  await page.goto("/links?tag=winter");
  await page.getByRole("checkbox", { name: "Select all shown" }).check();
  await page.getByRole("button", { name: "Archive", exact: true }).click();
  await expect.poll(() => hoptrail.api("GET", `/links/${finished.id}`)).toMatchObject({ archived: true });
  await page.goto("/analytics?tag=winter");
  await expectTotals({ Clicks: 5 });

  await page.goto("/settings");
  await page.getByRole("link", { name: "Visitor privacy" }).click();
  await expect(page.getByText("No IP address")).toBeVisible();
  await expect(page.getByText("Until their link is deleted for good")).toBeVisible();
});

test("a range is picked on the calendar, narrowed to one day, and its clicks are paged through", async ({
  page,
  hoptrail,
}) => {
  const { expectTotals } = analyticsOn(page);
  const link = await hoptrail.createLink({ url });
  const noon = (date: number, count: number) =>
    Array.from({ length: count }, () => new Date(Date.UTC(2025, 2, date, 12)));
  await addPastClicks(hoptrail, link, [...noon(8, 1), ...noon(10, 3), ...noon(11, 52), ...noon(14, 1)]);

  await page.goto("/analytics?from=2025-03-01&to=2025-03-31");
  await page.getByRole("button", { name: /^Date range/ }).click();
  await page.getByRole("button", { name: /March 13th/ }).click();
  await page.getByRole("button", { name: /March 9th/ }).click();
  await expectTotals({ Clicks: 55 });
  await page.getByRole("img", { name: "Clicks over time" }).click();
  await expect(page).toHaveURL(/from=2025-03-11&to=2025-03-11/);
  await page.getByRole("button", { name: "Show as a table" }).click();
  await expect(
    page
      .getByRole("row", { name: /Mar 11, 12:00 PM/ })
      .getByRole("cell")
      .last(),
  ).toHaveText("52");

  await page.getByRole("button", { name: "All clicks" }).click();
  const rows = page.getByRole("dialog").locator("tbody tr");
  await expect(rows).toHaveCount(50);
  await page.getByRole("button", { name: "Older" }).click();
  await expect(rows).toHaveCount(2);
  await expect(page.getByRole("button", { name: "Older" })).toBeDisabled();
});

test("a report shared from the page shows its campaign alone, until it is revoked", async ({
  page,
  stranger,
  hoptrail,
  watch,
}) => {
  await clickMany(hoptrail, (await hoptrail.createLink({ url, slug: "shown", tags: ["client"] })).short_url, 2, {});
  await hoptrail.click((await hoptrail.createLink({ url, slug: "private" })).short_url);
  await hoptrail.counted({ clicks: 3 });

  await page.goto("/analytics?tag=client");
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByLabel("Heading of the report").fill("Spring results");
  await page.getByRole("button", { name: "Create report" }).click();
  await stranger.goto(await page.getByLabel("Address of the report").inputValue());
  await expect(stranger.getByRole("heading", { name: "Spring results" })).toBeVisible();
  await analyticsOn(stranger).expectRows("Links", [["/shown", 2]]);
  await expect(stranger.getByRole("tab", { name: "Destinations" })).toHaveCount(0);
  await expectAccessible(stranger);

  watch.allowStatus(401);
  await page.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("dialog", { name: "Revoke this report?" }).getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("button", { name: "Create report" })).toBeVisible();
  await stranger.reload();
  await expect(stranger.getByText("This report is no longer available")).toBeVisible();
});

test.describe("with a 24-hour clock", () => {
  test.use({ locale: "en-GB" });

  test("one click on a brand's long domain shows its slug, its hour, its flag and a singular", async ({
    page,
    hoptrail,
  }) => {
    const { card, tile } = analyticsOn(page);
    const domain = "links.a-brand-with-a-long-name.example";
    await hoptrail.api("POST", "/domains", { host: domain });
    const link = await hoptrail.createLink({ url, domain, slug: "poster" });
    // A new domain takes a moment to reach the redirector, and a 404 is no click.
    await expect.poll(() => hoptrail.click(link.short_url, { ip: "81.2.69.142" })).toMatchObject({ status: 302 });
    await page.goto("/analytics");
    await expect(tile("Visitors")).toContainText("1 click each");
    await expect(card("When people click")).toContainText(/Busiest: \w+,? \d+:00/);
    const slug = card("Latest clicks").getByText("/poster", { exact: true });
    expect(await slug.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
    const flagFont = () => [...document.fonts].find(({ family }) => family === "Flags")?.status;
    await expect.poll(() => page.evaluate(flagFont)).toBe("loaded");
  });
});
