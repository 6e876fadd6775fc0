import { analyticsOn, clickMany, places } from "./support/analytics";
import { agents, expect, expectAccessible, test } from "./support/test";

test.use({ actionTimeout: 60_000 });

test("a spam referrer and a visitor are marked, and each mark is undone", async ({ page, hoptrail }) => {
  const { card, expectTotals } = analyticsOn(page);
  const link = await hoptrail.createLink({ url: "https://example.com/spring" });
  await clickMany(hoptrail, link.short_url, 3, { referrer: "https://spam.example/", ip: places.berlin });
  await clickMany(hoptrail, link.short_url, 2, { agent: agents.curl, ip: places.london });
  await hoptrail.counted({ clicks: 3, bots: 2 });

  await page.goto("/analytics?referrer=spam.example");
  await page.getByRole("button", { name: "Mark these clicks" }).click();
  await expect(page.getByText("3 clicks will change from people to bots.")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Mark as bots" }).dblclick();
  await expectTotals({ Clicks: 0, Bots: 3 });

  // In this view the clicks include the bots, so their number never changes.
  await page.goto("/analytics?traffic=all");
  const script = card("Latest clicks").getByRole("row").filter({ hasText: "curl" }).first();
  await script.getByRole("button", { name: "Mark this visitor" }).click();
  await expect(page.getByText("2 clicks will change from bots to people.")).toBeVisible();
  await page.getByRole("button", { name: "Mark as people" }).click();
  await expectTotals({ Clicks: 5, Bots: 3 });
  await page.getByRole("region", { name: "Notifications" }).getByRole("button", { name: "Undo" }).click();
  await expectTotals({ Clicks: 5, Bots: 5 });

  await page.getByRole("button", { name: "Marks 1" }).click();
  const marks = page.getByRole("dialog").getByRole("listitem");
  await expect(marks).toHaveText([/Marked 3 clicks as bots.*Referrer is spam\.example.*Owner/]);
  await expectAccessible(page);
  await marks.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("No marks")).toBeVisible();
  await page.keyboard.press("Escape");
  await expectTotals({ Clicks: 5, Bots: 2 });
});
