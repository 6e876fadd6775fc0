import { utimes, writeFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import type { Link } from "./support/hoptrail";
import { expect, expectAccessible, test } from "./support/test";

const counts = (page: Page) => page.getByRole("definition");
const fileInput = (page: Page) => page.getByLabel("File", { exact: true });

test("customers with one URL get a link each, a tag and their totals", async ({ page, hoptrail }) => {
  const rows = Array.from({ length: 30 }, (_, n) => `Customer ${n},example.com/offer,42`);
  const buffer = Buffer.from(["Customer,URL,Lifetime total", ...rows].join("\n"));
  await page.goto("/import");
  await fileInput(page).setInputFiles({ name: "customers.csv", mimeType: "text/csv", buffer });
  await expect(page.getByText("29 rows share the link of an earlier row")).toBeVisible();
  await expect(page.getByText("“Lifetime total” looks like a click total")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("button", { name: "Give each row its own link" }).click();
  await expect(counts(page)).toHaveText(["30", "0", "0"]);
  await page.getByRole("button", { name: "Use it as “Clicks so far”" }).click();
  await page.getByLabel("Tags for all rows").click();
  await page.keyboard.type("spring");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Import 30 links" }).click();
  await expect(page.getByText("The import is complete.")).toBeVisible();
  const { items } = await hoptrail.api<{ items: Link[] }>("GET", "/links?tag=spring");
  expect(items.map((link) => link.clicks)).toEqual(rows.map(() => 42));
});

test("a file that was saved after it was chosen is asked for again, and keeps its options", async ({
  page,
  watch,
}, info) => {
  watch.allowStatus(422);
  const path = info.outputPath("links.csv");
  await writeFile(path, "Page,Expiry date\nexample.com/a,soon\n");
  await utimes(path, 1e9, 1e9);
  await page.goto("/import");
  await fileInput(page).setInputFiles(path);
  await page.getByLabel("Read Page as").selectOption("Destination URL");
  await expect(page.getByText('In "Expiry date", "soon" is not a date')).toBeVisible();

  await writeFile(path, "Page,Expiry date\nexample.com/a,2040-01-01\nbrochure.pdf,\n");
  await page.getByRole("button", { name: "Check again" }).click();
  await expect(page.getByText("The file was saved or moved after you chose it")).toBeVisible();
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose the file again" }).click();
  await (await chooser).setFiles(path);
  await expect(counts(page)).toHaveText(["2", "0", "0"]);
  await expect(page.getByText("looks like a file's name")).toBeVisible();
});

test("New link refuses a doubled scheme, and warns of a file's name and of two URLs", async ({ page, watch }) => {
  watch.allowStatus(422);
  await page.goto("/links/new");
  const url = page.getByLabel("Destination URL");
  await url.fill("https://https://example.com/a");
  await url.press("Enter");
  await expect(page.getByText("has http:// or https:// twice")).toBeVisible();
  await url.fill("brochure.pdf");
  await url.press("Enter");
  await expect(page.getByText("looks like a file's name")).toBeVisible();

  await page.goto("/links");
  await page.locator("input[name=url]").fill("example.com/a https://example.com/b");
  await page.keyboard.press("Enter");
  await expect(page.getByText("looks like two URLs in one")).toBeVisible();
});
