import { readFile } from "node:fs/promises";
import { expect, test } from "./support/test";

test("more links than one request takes are printed in several ZIPs, and none is left out", async ({
  page,
  hoptrail,
}) => {
  await hoptrail.createLinks(1002);
  const saved: Promise<[string, number]>[] = [];
  page.on("download", (file) => {
    // A ZIP ends with 22 bytes that hold the number of its files.
    const count = async () => (await readFile(await file.path())).subarray(-22).readUInt16LE(10);
    saved.push(count().then((files) => [file.suggestedFilename(), files]));
  });
  await page.goto("/links");
  await page.getByLabel("Select all shown").check();
  await page.getByRole("button", { name: "Select the rest" }).click();
  await expect(page.getByText("1,002 selected")).toBeVisible();
  await page.getByRole("button", { name: "QR codes" }).click();
  await expect(page.getByRole("dialog")).toContainText("2 ZIPs");
  await page.getByRole("button", { name: "Download ZIP" }).click();
  await expect.poll(() => saved.length, { timeout: 60_000 }).toBe(2);
  // Each has links.csv beside its codes.
  expect(await Promise.all(saved)).toEqual([
    ["qr-codes-1-of-2.zip", 1001],
    ["qr-codes-2-of-2.zip", 3],
  ]);
});

test("an alias that is added on a stale page leaves a renamed link's old slug working", async ({ page, hoptrail }) => {
  const { id } = await hoptrail.createLink({ url: "https://example.com/", slug: "poster" });
  await page.goto(`/links/${id}`);
  await page.locator("summary", { hasText: "Aliases and paths" }).click();
  await page.getByRole("combobox", { name: "Aliases" }).click();
  await page.keyboard.type("flyer");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await hoptrail.api("PATCH", `/links/${id}`, { slug: "spring", keep_slug: true });
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  expect(await hoptrail.api("GET", `/links/${id}`)).toMatchObject({ slug: "spring", aliases: ["poster", "flyer"] });
});
