import { expect, test } from "./support/test";

test.use({ viewport: { width: 390, height: 800 } });

test("on a phone, a long list keeps its place and its selection, and Undo is out of the way", async ({
  page,
  hoptrail,
}) => {
  await hoptrail.createLinks(306);
  const rows = page.getByRole("region", { name: "Links" }).getByRole("listitem");
  const more = page.getByRole("button", { name: "Show more" });
  const archive = page.getByRole("button", { name: "Archive", exact: true });
  await page.goto("/links");
  await more.click();

  await rows.nth(80).getByRole("link").first().click();
  await page.getByLabel("Title").fill("Edited");
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  await page.getByRole("main").getByRole("link", { name: "Links" }).click();
  await expect(rows.nth(80)).toContainText("Edited");
  await expect(rows.nth(80)).toBeInViewport();
  await rows.nth(60).getByRole("link").first().click();
  await expect(page.getByLabel("Title")).toBeVisible();
  await page.goBack();
  await expect(rows.nth(60)).toBeInViewport();
  await expect(rows).toHaveCount(100);

  await page.getByLabel("Select all shown").check();
  await page.getByRole("button", { name: "Select the rest" }).click();
  await expect(page.getByText("306 selected")).toBeVisible();
  await rows.nth(80).getByRole("checkbox").uncheck();
  await more.click();
  await expect(rows).toHaveCount(150);
  await expect(page.getByText("305 selected")).toBeVisible();
  const bar = (await archive.boundingBox())!;
  await archive.click();
  const toast = page.getByText("305 links archived").locator("..");
  expect((await toast.boundingBox())!.y).toBeGreaterThan(bar.y + bar.height + 400);
  await expect(rows).toHaveText([/Edited/]);

  await page.getByLabel("Select all shown").check();
  await archive.click();
  await expect(page.getByText("No active links")).toBeVisible();
  await expect(page.getByRole("button", { name: "Undo" })).toHaveCount(1);
  await expect(page.getByText("Your first click")).toBeHidden();
  await page.getByRole("button", { name: "Show archived links" }).click();
  await expect(rows).toHaveCount(50);
});

test("a folder, tags and conversions leave a row's destination its room", async ({ page, hoptrail }) => {
  const folder = await hoptrail.api<{ id: string }>("POST", "/folders", { name: "Spring campaigns" });
  const link = await hoptrail.createLink({
    url: "https://shop.example.com/packs/trail-28",
    slug: "new-pack-wechat",
    title: "The new pack",
    folder_id: folder.id,
    tags: ["spring-launch", "newsletter", "paid"],
    pass_click_id: true,
  });
  const click_id = new URL((await hoptrail.click(link.short_url)).location ?? "").searchParams.get("hop_id");
  await hoptrail.api("POST", "/conversions", { click_id, name: "purchase", amount: 12345.67, currency: "USD" });
  await hoptrail.counted({ conversions: 1 });
  await page.setViewportSize({ width: 1360, height: 900 });
  await page.goto("/links");
  const row = page.getByRole("region", { name: "Links" }).getByRole("listitem");
  await expect(row).toContainText(/Spring campaigns.*1 conversion/);
  const cut = await row
    .locator("p .truncate")
    .evaluateAll((parts) =>
      parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.textContent),
    );
  expect(cut).toEqual([]);
});
