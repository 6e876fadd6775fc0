import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { addPastClicks, analyticsOn } from "./support/analytics";
import { listen, type Hoptrail } from "./support/hoptrail";
import { expect, expectAccessible, test as base } from "./support/test";

const rates = `<Envelope><Cube><Cube time="2026-03-02"><Cube currency="USD" rate="1.25"/></Cube></Cube></Envelope>`;

const test = base.extend({
  serveFlags: async ({}, use) => {
    const bank = createServer((_, response) => response.end(rates));
    await use({ "rates-url": `http://${await listen(bank)}` });
    bank.close().closeAllConnections();
  },
});
test.use({ actionTimeout: 60_000 });

/** Makes a link and clicks it. It returns a function that reports a conversion of that click. */
async function visit(hoptrail: Hoptrail, slug: string) {
  const link = await hoptrail.createLink({ url: `https://example.com/${slug}`, slug, pass_click_id: true });
  const click_id = new URL((await hoptrail.click(link.short_url)).location ?? "").searchParams.get("hop_id");
  const report = (fields: object) => hoptrail.api("POST", "/conversions", { click_id, name: "purchase", ...fields });
  return { link, report };
}

test("events make a funnel, and a wrong conversion or a customer can be removed", async ({
  page,
  hoptrail,
  stranger,
}) => {
  const { card, row, tile, expectTotals, expectRows } = analyticsOn(page);
  const [small, big] = [await visit(hoptrail, "small"), await visit(hoptrail, "big")];
  await addPastClicks(hoptrail, small.link, [new Date(Date.now() - 3_600_000), new Date(Date.now() - 7_200_000)]);
  await hoptrail.counted({ clicks: 4 });
  await page.goto("/analytics");
  await expectTotals({ Clicks: 4 });
  await expect(card("Conversions")).toBeHidden();

  await small.report({ name: "signup" });
  await big.report({ name: "signup" });
  for (const [order, amount] of Object.entries({ "A-1": 10, "A-2": 12, "A-2-back": -4 }))
    await small.report({ external_id: order, customer_id: "cus_ada", amount, currency: "EUR" });
  await big.report({ name: "renewal", external_id: "B-1", amount: 9000, currency: "EUR" });
  await page.reload();
  await expectRows("Conversions", [
    ["Clicks", 4],
    ["signup", 2],
    ["purchase", 1],
    ["renewal", 1],
  ]);
  await expect(row("Conversions", "purchase")).toContainText("25.0%2 conversions · €18.00");
  await tile("Revenue").click();
  await expect(card("Links").locator("data")).toHaveText(["€9,000.00", "€18.00"]);
  await row("Conversions", "purchase").click();
  await expectTotals({ Clicks: 4, Conversions: 2 });
  await row("Conversions", "purchase").click();

  const report = await hoptrail.api<{ url: string }>("POST", "/reports", { link_id: small.link.id });
  await stranger.goto(`${report.url}?table=conversions`);
  await expect(analyticsOn(stranger).row("Conversions", "purchase")).toBeVisible();
  await expect(stranger.getByText(/All conversions|cus_ada|A-1/)).toHaveCount(0);

  await page.getByRole("button", { name: "All conversions" }).click();
  const list = page.getByRole("dialog", { name: "All conversions" });
  const remove = async (order: string, action: string) => {
    await list.getByRole("button", { name: new RegExp(`${order}$`) }).click();
    await page.getByRole("menuitem", { name: action }).click();
    await page.getByRole("button", { name: action, exact: true }).dblclick();
  };
  await expect(list.getByRole("listitem")).toHaveCount(6);
  await expectAccessible(page);
  await remove("B-1", "Delete");
  await expect(list.getByRole("listitem")).toHaveCount(5);
  await list.getByLabel("Search by").selectOption("Customer id");
  await list.getByRole("searchbox").fill("cus_ada");
  await expect(list.getByRole("listitem")).toHaveCount(3);
  await list.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "CSV" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8").match(/,cus_ada,/g)).toHaveLength(3);
  await remove("A-1", "Erase customer");
  await expect(list.getByText("No conversions here.")).toBeVisible();
  await list.getByRole("button", { name: "Close" }).click();
  await expect(tile("Revenue").locator("data")).toHaveText("€18");
});

test("revenue in several currencies is never passed off as one, until it has rates", async ({ page, hoptrail }) => {
  const { tile } = analyticsOn(page);
  const [today, other] = [await visit(hoptrail, "today"), await visit(hoptrail, "other")];
  await today.report({ amount: 140, currency: "USD" });
  await today.report({ amount: 36, currency: "EUR" });
  await other.report({ amount: 1000, currency: "CNY" });
  await hoptrail.counted({ conversions: 3 });
  // Only the segment that is compared with has yuan, and its sum is the largest.
  const view = `/analytics?metric=revenue&link=${today.link.id}&versus=link%3D${other.link.id}`;
  await page.goto(view);
  await expect(tile("Revenue")).toHaveText("Revenue$140+ €36");

  await page.getByRole("link", { name: "Set rates" }).click();
  const form = page.getByRole("form", { name: "Currency" });
  const save = async () => {
    await form.getByRole("button", { name: "Save" }).click();
    await expect(page.getByText("Saved")).toBeVisible();
  };
  await form.getByLabel("Reporting currency").selectOption("EUR");
  await form.getByLabel("1 USD in EUR").fill("0,9");
  await expect(form.getByRole("alert")).toContainText("such as 0.92");
  await form.getByLabel("1 USD in EUR").fill("0.9");
  await save();
  await page.goto(view);
  await expect(tile("Revenue")).toHaveText("Revenue€162No rate for CNY");

  await page.getByRole("link", { name: "Set rates" }).click();
  await form.getByLabel("1 CNY in EUR").fill("0.1");
  await form.getByRole("switch", { name: "Fetch rates daily" }).click();
  await save();
  await expect(form.getByLabel("1 USD in EUR")).toHaveValue("0.8");
  await expect(form).toContainText("European Central Bank’s euro reference rates of Mar 2, 2026");
  await expectAccessible(page);
  await page.goto(view);
  await expect(tile("Revenue")).toHaveText("Revenue€148+48%vs €100");
});

test("an explanation of one currency does not open a converted total", async ({ page, hoptrail }) => {
  const { tile, card } = analyticsOn(page);
  await hoptrail.api("PATCH", "/workspace", { currency: "EUR", rates: { USD: 0.5 } });
  const [large, small] = [await visit(hoptrail, "large"), await visit(hoptrail, "small")];
  for (let i = 0; i < 45; i++)
    await (i < 40 ? large : small).report({ amount: 10, currency: "USD", external_id: `order-${i}` });
  // Yuan have no rate, so the whole view has no total. The link that brought most of the dollars has one.
  await small.report({ amount: 7, currency: "CNY" });
  await large.report({ amount: 30, currency: "EUR" });
  await hoptrail.counted({ conversions: 47 });
  await page.goto("/analytics?metric=revenue&compare=previous");
  await page.getByRole("button", { name: "Why?" }).click();
  await page.getByRole("button", { name: /^\/large brought 89% of the rise.*\$400/ }).click();
  await expect(tile("Revenue")).toHaveText("Revenue$400+ €30");
  await page.reload();
  await expect(card("Links").locator("data")).toHaveText(["$400.00 + €30.00"]);
  await expect(page.getByRole("link", { name: "Set rates" })).toBeHidden();

  await page.getByRole("radio", { name: "Total" }).click();
  await expect(tile("Revenue").locator("data")).toHaveText("€230");
});

test("an explanation of one currency opens its view in that currency", async ({ page, hoptrail }) => {
  const { tile } = analyticsOn(page);
  const [large, small] = [await visit(hoptrail, "large"), await visit(hoptrail, "small")];
  // The whole view has more dollars than euros, and the link that brought most of the dollars has more euros.
  for (let i = 0; i < 45; i++)
    await (i < 40 ? large : small).report({ amount: 10, currency: "USD", external_id: `order-${i}` });
  await large.report({ amount: 420, currency: "EUR" });
  await hoptrail.counted({ conversions: 46 });
  await page.goto("/analytics?metric=revenue&compare=previous");
  await expect(tile("Revenue").locator("data")).toHaveText("$450");
  await page.getByRole("button", { name: "Why?" }).click();
  await page.getByRole("button", { name: /^\/large brought 89% of the rise/ }).click();
  await expect(tile("Revenue").locator("data")).toHaveText("$400");

  // Unlike currencies have no one change, so a phone spends no room on it.
  await page.setViewportSize({ width: 375, height: 740 });
  await page.goto("/analytics?metric=revenue&compare=previous&table=link");
  await expect(page.getByRole("dialog").getByRole("columnheader")).toHaveText(["Link", "Revenue"]);
});
