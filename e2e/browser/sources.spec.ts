import { readFileSync } from "node:fs";
import { addPastClicks, analyticsOn, clickMany } from "./support/analytics";
import { agents, expect, test } from "./support/test";

test.use({ actionTimeout: 60_000 });

test("sources are named, and the tiles and cards follow the traffic", async ({ page, hoptrail }) => {
  const { card, row, tile, expectTotals, expectRows } = analyticsOn(page);
  const { short_url } = await hoptrail.createLink({ url: "https://example.com/" });
  await clickMany(hoptrail, short_url, 2, { referrer: "https://l.instagram.com/" });
  await hoptrail.click(short_url, { referrer: "https://www.instagram.com/" });
  await hoptrail.click(short_url, { agent: `${agents.iphone} Instagram 401` });
  await hoptrail.click(short_url, { referrer: "https://lnkd.in/" });
  await clickMany(hoptrail, short_url, 2, { agent: agents.curl });
  await hoptrail.counted({ clicks: 5, bots: 2 });

  await page.goto("/analytics?traffic=all");
  await expectTotals({ Clicks: 7, Visitors: 3, Bots: 2 });
  await expectRows("Sources", [
    ["Instagram", 4],
    ["Direct", 2],
    ["LinkedIn", 1],
  ]);
  await expect(card("Sources").locator("[data-brand=instagram]")).toBeVisible();

  await tile("Bots").click();
  await expectRows("Sources", [["Direct", 2]]);
  await tile("Clicks").click();
  await row("Sources", "Instagram").click();
  await expectTotals({ Clicks: 4, Visitors: 2, Bots: 0 });
});

test("a month is compared with the whole month before", async ({ page, hoptrail }) => {
  const link = await hoptrail.createLink({ url: "https://example.com/" });
  const days = ["2024-10-01", "2024-10-30", "2024-10-31", "2024-11-30"];
  await addPastClicks(
    hoptrail,
    link,
    days.map((day) => new Date(`${day}T12:00Z`)),
  );
  await page.goto("/analytics?from=2024-11-01&to=2024-11-30&tz=UTC&compare=previous");
  await expect(analyticsOn(page).tile("Clicks")).toContainText("vs 3");
  await page.getByRole("button", { name: /table/ }).click();
  await expect(page.getByRole("row", { name: /^Sat, Nov 30/ })).toContainText(/Oct 30\s–\s31, 2024 · 2/);
});

test("who clicked is downloaded from a tag's links and from its analytics", async ({ page, hoptrail }) => {
  const personal = (title: string) => hoptrail.createLink({ url: "https://example.com/", title, tags: ["mailing"] });
  await hoptrail.click((await personal("Ada")).short_url);
  await personal("Bo");
  await hoptrail.counted({ clicks: 1 });
  for (const [path, button] of [
    ["/links", "Who clicked"],
    ["/analytics", "Export"],
  ]) {
    await page.goto(`${path}?tag=mailing`);
    await page.getByRole("button", { name: button, exact: true }).click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: /CSV/ }).last().click();
    const text = readFileSync(await (await download).path(), "utf8");
    expect(text).toMatch(/,Ada,https:\/\/example.com\/,1,20.*\n.*,Bo,https:\/\/example.com\/,0,,,0,0/);
  }
});
