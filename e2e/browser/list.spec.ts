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
