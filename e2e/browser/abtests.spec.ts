import type { Hoptrail } from "./support/hoptrail";
import { expect, expectAccessible, test } from "./support/test";

const variants = ["a", "b"].map((page) => ({ url: `https://example.com/${page}`, weight: 50 }));

/** Whether each link tracks conversions, newest first. */
async function tracked(hoptrail: Hoptrail) {
  const { items } = await hoptrail.api<{ items: { pass_click_id: boolean }[] }>("GET", "/links");
  return items.map((link) => link.pass_click_id);
}

test("a test says how many visitors it needs, and stays readable after a new URL has started the next", async ({
  page,
  hoptrail,
  watch,
}) => {
  const link = await hoptrail.createLink({ url: "https://example.com/", pass_click_id: true, variants });
  const seen = { "/a": 0, "/b": 0 };
  for (let n = 1; n <= 100; n++) {
    const landing = new URL((await hoptrail.click(link.short_url, { ip: `10.0.0.${n}` })).location ?? "");
    const path = landing.pathname as keyof typeof seen;
    if (++seen[path] > (path === "/a" ? 4 : 9)) continue;
    await hoptrail.api("POST", "/conversions", { click_id: landing.searchParams.get("hop_id"), name: "sign-up" });
  }
  await hoptrail.counted({ clicks: 100, conversions: 13 });
  const variant = (name: string) => page.getByRole("region", { name, exact: true });
  await page.goto(`/links/${link.id}?tab=results`);
  await expect(page.getByText(/it takes about [\d,]+ more visitors/)).toBeVisible();
  await expect(variant("B")).toContainText(`Visitors who converted: 9 of ${seen["/b"]}`);
  await expectAccessible(page);

  await page.getByRole("tab", { name: "Settings" }).click();
  await page.locator("summary", { hasText: "A/B test" }).click();
  await page.getByLabel("URL of variant B").fill("https://example.com/c");
  await expect(page.getByText("Saving this ends the running test")).toBeVisible();
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByText("Unsaved changes")).toBeHidden();
  await page.getByRole("tab", { name: "A/B results" }).click();
  await expect(page.getByText("No visitor has converted in this test yet")).toBeVisible();
  await expect(variant("A").getByRole("definition")).toHaveText(["0", "0", "0", "–", "–"]);

  // A colleague starts a third test while the question is open.
  watch.allowStatus(409);
  await variant("B").getByRole("button", { name: "Pick as winner" }).click();
  await hoptrail.api("PATCH", `/links/${link.id}`, { variants });
  await page.getByRole("button", { name: "Send everyone" }).click();
  await expect(page.getByText("Test 2 is not running on this link")).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();

  await page.getByLabel("Test", { exact: true }).selectOption("1");
  await expect(page.getByText("This test has ended. No variant was shown to convert best.")).toBeVisible();
  await expect(variant("B")).toContainText("example.com/b");
  await expect(variant("B")).toContainText(`9 of ${seen["/b"]}`);
  await expect(page.getByRole("button", { name: "Pick as winner" })).toHaveCount(0);
});

test("tracking is a default that the editor, a campaign, an import and a bulk edit can each overrule", async ({
  page,
  hoptrail,
}) => {
  const toggle = page.getByRole("switch", { name: "Track conversions" });
  await page.goto("/settings/workspace");
  await toggle.click();
  await page.getByRole("form", { name: "New links" }).getByRole("button", { name: "Save" }).click();
  await expect.poll(() => hoptrail.api("GET", "/workspace")).toMatchObject({ track_conversions: true });

  await page.goto("/links/new");
  await page.getByLabel("Destination URL").fill("https://example.com/own");
  await expect(page.locator("summary", { hasText: "Redirect and tracking" })).toContainText("Track conversions");
  await page.locator("summary", { hasText: "Redirect and tracking" }).click();
  await toggle.click();
  await page.getByRole("button", { name: "Create link" }).click();
  await expect.poll(() => tracked(hoptrail)).toEqual([false]);

  await page.goto("/links/campaign");
  await page.getByLabel("Landing page").fill("https://example.com/sale");
  await page.getByLabel("Campaign name").fill("Spring");
  await expect(toggle).toBeChecked();
  for (const [name, after] of [
    ["E-mail", [true, false]],
    ["Poster", [false, true, false]],
  ] as const) {
    await page.getByRole("button", { name, exact: true }).click();
    await page.getByRole("button", { name: "Create 1 link" }).click();
    await expect.poll(() => tracked(hoptrail)).toEqual(after);
    await toggle.click();
  }

  await page.goto("/import");
  const buffer = Buffer.from("url\nhttps://example.com/imported\n");
  await page.getByLabel("File", { exact: true }).setInputFiles({ name: "links.csv", mimeType: "text/csv", buffer });
  await expect(page.getByRole("button", { name: "Import 1 link" })).toBeEnabled();
  await expect(toggle).toBeChecked();
  await toggle.click();
  await page.getByRole("button", { name: "Import 1 link" }).click();
  await expect.poll(() => tracked(hoptrail)).toEqual([false, false, true, false]);

  await page.goto("/links");
  await page.getByLabel("Select all shown").check();
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await page.getByRole("menuitem", { name: "Track conversions" }).click();
  await expect(page.getByText("Conversion tracking is on for 3 links")).toBeVisible();
  expect(await tracked(hoptrail)).toEqual([true, true, true, true]);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => tracked(hoptrail)).toEqual([false, false, true, false]);
});

test("a key for conversions reports one, and reads nothing", async ({ page, hoptrail }) => {
  const link = await hoptrail.createLink({ url: "https://example.com/", pass_click_id: true });
  const click_id = new URL((await hoptrail.click(link.short_url)).location ?? "").searchParams.get("hop_id");
  await page.goto("/settings/keys");
  await page.getByRole("button", { name: "Create key" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Shop");
  await page.getByLabel("Rights").selectOption("Conversions only");
  await page.getByRole("dialog").getByRole("button", { name: "Create key" }).click();
  const key = await page.getByLabel("API key", { exact: true }).inputValue();
  await expect(page.getByRole("dialog")).toContainText("/api/v1/conversions");
  const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
  const body = JSON.stringify({ click_id, name: "sign-up" });
  expect((await fetch(`${hoptrail.adminUrl}/api/v1/conversions`, { method: "POST", headers, body })).status).toBe(201);
  expect((await fetch(`${hoptrail.adminUrl}/api/v1/links`, { headers })).status).toBe(403);
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "Shop" })).toContainText("Conversions only");
});
