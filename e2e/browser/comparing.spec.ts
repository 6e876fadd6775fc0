import { addPastClicks, analyticsOn, places } from "./support/analytics";
import type { Hoptrail } from "./support/hoptrail";
import { agents, expect, expectAccessible, test } from "./support/test";

/** Two links with 20 clicks a day each. On Monday 10 March, /rising has 200 and /falling none. */
async function fillMarch(hoptrail: Hoptrail) {
  const rising = await hoptrail.createLink({
    url: "https://shop.example.com/collections/spring/rising",
    slug: "rising",
  });
  const falling = await hoptrail.createLink({
    url: "https://shop.example.com/collections/spring/falling",
    slug: "falling",
  });
  const times = (on10th: number) =>
    Array.from({ length: 14 }, (_, at) => at + 1).flatMap((day) =>
      Array.from({ length: day === 10 ? on10th : 20 }, (_, n) => new Date(Date.UTC(2025, 2, day, 9, n * 3))),
    );
  await addPastClicks(hoptrail, rising, times(200));
  await addPastClicks(hoptrail, falling, times(0));
  return { rising, falling };
}

test("a day is compared, ranked by change, explained, noted and saved", async ({ page, hoptrail }) => {
  const { rising } = await fillMarch(hoptrail);
  const { tile, card, expectRows, expectTotals } = analyticsOn(page);
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  await page.goto("/analytics?from=2025-03-11&to=2025-03-11&tz=UTC");
  await button("Earlier period").click();
  await expectTotals({ Clicks: 200 });
  await expect(card("When people click").getByRole("rowheader")).toHaveText(["Mon"]);
  await expect(page.getByRole("img", { name: "The shades run from 0 to 20." })).toBeVisible();

  await button("Compare").click();
  await page.getByRole("menuitemradio", { name: "Same weekdays" }).click();
  await expect(page.getByText("Mar 3, 2025")).toBeVisible();
  await expect(card("Links").getByRole("listitem")).toContainText(["+900% vs 20", "−100% vs 20"]);
  await expect(card("Links").locator(".text-danger")).toHaveText("−100%");

  await button("vs same weekdays").click();
  await page.getByRole("menuitemradio", { name: "Other dates…" }).click();
  await page.getByRole("button", { name: /March 2nd, 2025/ }).click();
  await page.getByRole("button", { name: /March 9th, 2025/ }).click();
  await expect(tile("Clicks")).toContainText("vs 320");
  await card("Links").getByRole("button", { name: "Rank by: Clicks" }).click();
  await page.getByRole("menuitemradio", { name: "Biggest change first" }).click();
  await expectRows("Links", [
    ["−160", 0],
    ["+40", 200],
  ]);

  await button("Views").click();
  await button("Save this view").click();
  await page.getByLabel("Name").fill("<b>Launch</b>");
  await button("Save").dblclick();
  await expect(button("Views: <b>Launch</b>")).toBeVisible();
  const saved = page.url();

  await button("Why?").click();
  await page.getByRole("button", { name: /^\/falling accounts for the whole fall/ }).click();
  await expectTotals({ Clicks: 0 });
  await expect(tile("Clicks")).toContainText("vs 160");

  await button("Views").click();
  await button("<b>Launch</b>").click();
  await expect(page).toHaveURL(saved);
  await button(/^Views/).click();
  await button("Rename “<b>Launch</b>”").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Launch");
  await button("Save").click();
  await button("Views: Launch").click();
  await expectAccessible(page);
  await button("Delete “Launch”").click();
  await button("Delete").click();
  await expect(button("Views")).toBeVisible();

  await page.goto(`/analytics?from=2025-03-01&to=2025-03-14&tz=UTC&link=${rising.id}`);
  const prices = await hoptrail.api<{ id: string }>("POST", "/notes", { date: "2025-03-04", text: "New prices" });
  await button("Add a note").click();
  await page.getByLabel("What happened").fill("Sent the <i>newsletter</i>");
  await page.getByLabel("Day", { exact: true }).fill("2025-03-10");
  await button("Save").click();
  const pins = button(/^Notes on/);
  await expect(pins).toHaveCount(2);
  await button("Notes on Mar 10, 2025").click();
  await expect(page.getByRole("dialog")).toContainText("Sent the <i>newsletter</i>");
  await button("Delete the note").click();
  await expect(pins).toHaveCount(1);
  await button("Undo").click();
  await expect(pins).toHaveCount(2);
  await button("Remove the filter on Link").click();
  await expect(pins).toHaveCount(1);
  await pins.click();
  await button("Edit the note").click();
  await page.getByLabel("Day", { exact: true }).fill("2025-03-05");
  // A colleague changes the text while the day is being edited.
  await hoptrail.api("PATCH", `/notes/${prices.id}`, { text: "Lower prices" });
  await button("Save").click();
  await expect(button("Notes on Mar 5, 2025")).toHaveAttribute("title", "Lower prices");

  await button("Why the rise on Mar 10, 2025?").click();
  await page.getByRole("radio", { name: "A week before" }).click();
  await expect(page.getByRole("dialog")).toContainText("200, against 40 a week before");
  await page.getByRole("button", { name: /^\/rising brought the whole rise/ }).click();
  await expect(page).toHaveURL(/from=2025-03-10.*compare=weekday/);
  await expect(tile("Clicks")).toContainText("vs 20");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 375, height: 740 }, hasTouch: true });

  test("a new link opens on today, the numbers come first, and stale ones are dimmed", async ({
    page,
    hoptrail,
    watch,
  }) => {
    const { rising } = await fillMarch(hoptrail);
    const fresh = await hoptrail.createLink({ url: "https://example.com/fresh" });
    // The built-in countries place this address in Singapore.
    await hoptrail.click(fresh.short_url, { ip: "165.21.0.1", agent: agents.windows });
    await hoptrail.click(fresh.short_url, { ip: places.london });
    await hoptrail.counted({ clicks: 2 });
    const { card, tile, expectTotals } = analyticsOn(page);

    await page.goto(`/analytics?link=${rising.id}`);
    await expect(page.getByRole("button", { name: "Date range: Last 30 days" })).toBeVisible();
    await page.goto(`/analytics?link=${fresh.id}`);
    await expect(page.getByRole("button", { name: "By hour" })).toBeVisible();
    await expect(page).toHaveURL(/range=today/);
    await expect(page.getByRole("button", { name: "Later period" })).toBeDisabled();
    await expect(page.getByRole("button", { name: "Compare" })).toBeHidden();
    await expect(tile("Revenue")).toBeInViewport({ ratio: 1 });
    await page.getByRole("button", { name: "More controls" }).tap();
    await expect(page.getByRole("button", { name: "Compare" })).toBeVisible();

    await card("When people click")
      .getByRole("cell", { name: /^[12]$/ })
      .first()
      .tap();
    await expect(card("When people click")).toContainText(/M · [12] click/);

    const totals = page.getByRole("group", { name: "Totals" });
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route("**/stats/**", (route) => held.then(() => route.continue()));
    await page.locator("circle[data-country=SG]").tap();
    await expect(totals).toHaveCSS("opacity", "0.5");
    await expect(page.getByText("Live", { exact: true })).toBeHidden();
    release();
    await expectTotals({ Clicks: 1 });
    await expect(totals).toHaveCSS("opacity", "1");
    await expect(page.getByText("Live", { exact: true })).toBeVisible();

    watch.allowStatus(429);
    // A renewal that fails leaves the old numbers, dimmed.
    await page.route("**/stats/**", (route) => route.fulfill({ status: 429, json: { code: "busy", detail: "Busy." } }));
    await expect(totals).toHaveCSS("opacity", "0.5", { timeout: 45_000 });
    await expect(page.getByText("Live", { exact: true })).toBeHidden();
    await page.unrouteAll();

    await page.goto("/analytics?from=2025-03-01&to=2025-03-14&tz=UTC&metric=visitors&table=destination");
    const table = page.getByRole("table", { name: "Destination" });
    await expect(table.getByRole("columnheader")).toHaveText(["Destination", "Visitors"]);
    await expect(table.getByRole("cell", { name: "14", exact: true })).toBeInViewport({ ratio: 1 });
    // The path is cut on its left, so its last letters are inside their box.
    const path = table.locator("[dir=rtl]", { hasText: "/rising" });
    const [box, text] = await Promise.all([path.boundingBox(), path.locator("bdi").boundingBox()]);
    expect(text!.x + text!.width).toBeCloseTo(box!.x + box!.width, 0);
    expect(box!.width).toBeGreaterThan(80);
  });
});
