import { analyticsOn, places } from "./support/analytics";
import { agents, expect, expectAccessible, test } from "./support/test";

test.use({ actionTimeout: 60_000, hasTouch: true });

test("an unusual day is marked, explained on request, and its cause opened", async ({ page, hoptrail }) => {
  for (const slug of ["new-pack", "home"]) await hoptrail.createLink({ url: `https://example.com/${slug}`, slug });
  const rows = ["slug,time,ip,user_agent,referrer"];
  const add = (day: number, slug: string, referrer: string, count: number) => {
    for (let i = 0; i < count; i++) {
      const time = new Date(Date.UTC(2025, 2, day, 0, (rows.length * 7) % 1440)).toISOString();
      rows.push(`${slug},${time},${places.shanghai},"${agents.windows}",${referrer}`);
    }
  };
  // Each day has 80 clicks. The 6th has 200 more, 160 of them from WeChat on one link, and the 11th has three times as
  // many everywhere.
  const weChat = "https://mp.weixin.qq.com/";
  for (let day = 1; day <= 14; day++)
    for (const slug of ["new-pack", "home"])
      for (const referrer of ["", weChat]) add(day, slug, referrer, { 6: 30, 11: 60 }[day] ?? 20);
  add(6, "new-pack", weChat, 160);
  const imported = await fetch(`${hoptrail.adminUrl}/api/v1/imports/clicks`, {
    method: "POST",
    headers: { Authorization: `Bearer ${hoptrail.key}` },
    body: rows.join("\n"),
  });
  expect(await imported.json()).toMatchObject({ created: rows.length - 1 });

  let asked = 0;
  page.on("request", (request) => (asked += Number(request.url().includes("/stats/explain"))));
  await page.goto("/analytics?from=2025-03-01&to=2025-03-14&tz=UTC");
  const marks = page.getByRole("button", { name: /^Why the/ });
  await expect(marks).toHaveCount(2);
  expect(asked).toBe(0);

  await marks.last().click();
  await expect(page.getByRole("dialog")).toContainText(/240, against 80 the day before.*No link, source or other/);
  await page.keyboard.press("Escape");
  await expect(marks.last()).toBeFocused();

  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  const panel = page.getByRole("dialog", { name: "Why the rise on Mar 6, 2025?" });
  await expect(panel.getByRole("button")).toHaveText(["WeChat on /new-pack brought 85% of the rise+170"]);
  await expectAccessible(page);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await analyticsOn(page).expectTotals({ Clicks: 190 });
  await expect(analyticsOn(page).tile("Clicks")).toContainText("vs 20");

  await page.goBack();
  await page.evaluate(() => localStorage.setItem("hoptrail.language", "zh"));
  await page.setViewportSize({ width: 375, height: 740 });
  await page.reload();
  await page.getByRole("button", { name: "2025年3月6日为什么上升？" }).tap();
  await page.getByRole("button", { name: "/new-pack 上的微信带来了 85% 的增长" }).tap();
  await expect(page).toHaveURL(/source=WeChat/);
});
