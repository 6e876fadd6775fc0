import { expect, test } from "./support/test";

test("a double tap on Continue lets the only visitor in, once", async ({ stranger, hoptrail, destination }) => {
  const link = await hoptrail.createLink({ url: `${destination}/secret`, password: "sesame", max_clicks: 1 });
  await stranger.goto(link.short_url);
  // The first tap reaches the server, and the browser abandons its answer for that of the second.
  let taps = 0;
  await stranger.route(link.short_url, async (route) => {
    if (++taps > 1) return route.continue();
    expect((await route.fetch({ maxRedirects: 0 })).status()).toBe(303);
    await route.fulfill({ status: 204 });
  });
  await stranger.getByLabel("Password").fill("sesame");
  const firstTap = stranger.waitForResponse(link.short_url);
  await stranger.getByRole("button", { name: "Continue" }).click({ noWaitAfter: true });
  await firstTap;
  await stranger.getByRole("button", { name: "Continue" }).click();

  await expect(stranger.getByRole("heading")).toHaveText("/secret");
  expect(taps).toBe(2);
  await hoptrail.counted({ clicks: 1 });
});

test("visits sent to the fallback do not show as a limit reached", async ({ page, hoptrail }) => {
  const link = await hoptrail.createLink({
    url: "https://example.com/offer",
    expires_at: "2020-01-01T00:00:00Z",
    expired_url: "https://example.com/late",
  });
  for (let visit = 0; visit < 3; visit++) await hoptrail.click(link.short_url);
  await expect.poll(() => hoptrail.api("GET", `/links/${link.id}`)).toMatchObject({ clicks: 3 });
  await hoptrail.api("PATCH", `/links/${link.id}`, { expires_at: null, max_clicks: 1 });
  await page.goto(`/links/${link.id}`);
  await expect(page.getByText("3 clicks")).toBeVisible();
  await expect(page.getByText("Limit reached")).toBeHidden();

  expect((await hoptrail.click(link.short_url)).location).toBe("https://example.com/offer");
  await page.reload();
  await expect(page.getByText("Limit reached")).toBeVisible();
});

test("a link says that its earlier clicks are still being counted", async ({ page, hoptrail }) => {
  const link = await hoptrail.createLink({ url: "https://example.com/offer", max_clicks: 5 });
  // On one machine the count ends within a second or two, so the answer is changed to that of a stalled cluster.
  await page.route(`**/api/v1/links/${link.id}`, (route) => route.fulfill({ json: { ...link, counting: true } }));
  await page.goto(`/links/${link.id}`);
  await expect(page.getByText("Counting clicks", { exact: true })).toBeVisible();
  await expect(page.getByText("may let more people through")).toBeVisible();
});

test("Delete for good on a stale bin keeps a link that was restored since", async ({ page, hoptrail, watch }) => {
  watch.allowStatus(409);
  const link = await hoptrail.createLink({ url: "https://example.com/menu", slug: "menu" });
  await hoptrail.api("DELETE", `/links/${link.id}`);
  await page.goto("/links");
  await page.getByRole("radio", { name: "Bin" }).click();
  await page.getByRole("button", { name: /^Actions for/ }).click();
  await page.getByRole("menuitem", { name: "Delete for good" }).click();
  await hoptrail.api("POST", `/links/${link.id}/restore`);
  await page.getByRole("dialog").getByRole("button", { name: "Delete for good" }).click();

  await expect(page.getByText("The link menu is not in the bin").first()).toBeVisible();
  await expect(page.getByText("The bin is empty")).toBeVisible();
  expect(await hoptrail.api("GET", `/links/${link.id}`)).toMatchObject({ deleted_at: null });
});

test("an empty condition stops the save, and rules get names of their own", async ({ page, hoptrail }) => {
  const link = await hoptrail.createLink({
    url: "https://example.com/",
    rules: [{ name: "Rule 2", url: "https://example.com/ios", os: ["iOS"] }],
  });
  await page.goto(`/links/${link.id}`);
  await page.getByText("Targeting rules").click();
  await expect(page.getByText("An iPad may pose as a Mac")).toBeVisible();
  await page.getByRole("button", { name: "Add a rule" }).click();
  await page.getByRole("menuitem", { name: "Query parameter" }).click();
  const rule = page.getByRole("group", { name: "Rule 2" });
  await rule.getByRole("textbox", { name: "Parameter" }).fill("vip");
  await rule.getByLabel("Go to").fill("https://example.com/vip");
  await expect(rule.getByLabel("Name")).toHaveAttribute("placeholder", "Rule 3");
  await rule.getByLabel("Name").fill("Rule 2");
  await expect(rule.getByText("This name is taken")).toBeVisible();
  await rule.getByRole("button", { name: "Add a condition" }).click();
  await page.getByRole("menuitem", { name: "Country" }).click();

  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(rule.getByLabel("Fill in this condition, or remove it.")).toBeFocused();
  expect(await hoptrail.api("GET", `/links/${link.id}`)).toMatchObject({ rules: [{ name: "Rule 2" }] });

  await rule.getByRole("button", { name: "Remove Country" }).click();
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(rule.getByLabel("Name")).toHaveValue("Rule 2 (2)");
});

test("a slug that differs from another only in case gets a warning", async ({ page, hoptrail }) => {
  await hoptrail.createLink({ url: "https://example.com/menu", slug: "menu" });
  await page.goto("/links/new");
  await page.getByLabel("Destination URL").fill("https://example.com/other");
  await page.getByLabel("Slug").fill("Menu");
  await page.getByRole("button", { name: "Create link" }).click();
  await expect(page.getByText("/menu differs from this one only in letter case")).toBeVisible();
});
