import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import type { Link } from "./support/hoptrail";
import { expect, expectAccessible, test } from "./support/test";

async function pick(page: Page, name: string, content: string | Buffer) {
  await page.goto("/import");
  await page
    .getByLabel("File", { exact: true })
    .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
}

/** The rows of a downloaded CSV file whose cells need no quotes. */
async function download(page: Page, button: Locator) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const text = await readFile(await file.path(), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => line.split(","));
}

const counts = (page: Page) => page.getByRole("definition");
const slow = { timeout: 90_000 };

test("8,000 links move in from Bitly, with conflicts shown first", async ({ page, hoptrail }) => {
  await hoptrail.createLink({ url: "https://example.com/ours", slug: "Bt7" });
  const rows = Array.from(
    { length: 8000 },
    (_, n) => `bit.ly/Bt${n},,2021-03-04T05:06:07+0000,Post ${n},https://example.com/posts/${n},${n},Active`,
  );
  await pick(
    page,
    "bitly.csv",
    ["Link,Custom Link,Date created,Title,Destination URL,Engagements,Status", ...rows].join("\r\n"),
  );

  await expect(counts(page)).toHaveText(["7,999", "0", "1"], slow);
  await expect(page.getByText("Bitly export")).toBeVisible();
  await expect(page.getByText("bit.ly is not registered here")).toBeVisible();
  await expect(page.getByRole("listitem").filter({ hasText: "Line 9" })).toContainText('The slug "Bt7" is taken.');
  expect((await hoptrail.click(`${hoptrail.linksUrl}/Bt8`)).status).toBe(404);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Import 7,999 links" }).click();
  await expect(page.getByText("The import is done")).toBeVisible(slow);
  await expect(counts(page)).toHaveText(["7,999", "0", "1"]);
  expect((await hoptrail.click(`${hoptrail.linksUrl}/Bt7`)).location).toBe("https://example.com/ours");
  expect((await hoptrail.click(`${hoptrail.linksUrl}/Bt4321`)).location).toBe("https://example.com/posts/4321");
  const { items } = await hoptrail.api<{ items: Link[] }>("GET", "/links?search=Bt7999");
  expect(items).toMatchObject([{ title: "Post 7999", created_at: "2021-03-04T05:06:07Z", clicks: 7999 }]);

  await page.getByRole("button", { name: "Choose another file" }).click();
  await page.getByRole("button", { name: "Download: Links" }).click();
  expect(await download(page, page.getByRole("menuitem", { name: "CSV" }))).toHaveLength(1 + 8000);
  for (const kind of ["Click history", "Conversions"]) {
    await page.getByRole("button", { name: `Download: ${kind}` }).click();
    expect((await download(page, page.getByRole("menuitem", { name: "Parquet" })))[0]?.[0]).toMatch(/^PAR1/);
  }
});

test("500 influencer rows come back with short URLs, and only the failed ones are retried", async ({
  page,
  hoptrail,
}) => {
  const rows = Array.from({ length: 500 }, (_, n) => `网红 ${n};${n % 200 === 10 ? "tbd" : "example.com/sale"};ig${n}`);
  await pick(page, "influencers.csv", ["Spring campaign", "", "Creator;Page;Handle", ...rows].join("\n"));

  await expect(page.getByText("which column holds the destination URL")).toBeVisible();
  await page.getByLabel("Read Page as").selectOption("Destination URL");
  await page.getByLabel("Read Handle as").selectOption("utm_source");
  await expect(counts(page)).toHaveText(["497", "0", "3"], slow);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Import 497 links" }).click();

  const sheet = page.getByRole("button", { name: "Download result sheet" });
  const first = await download(page, sheet);
  expect(first[0]?.slice(0, 5)).toEqual(["Creator", "Page", "Handle", "result_status", "result_short_url"]);
  expect(first.filter((row) => row[3] === "failed").map((row) => row.at(-1))).toEqual(["14", "214", "414"]);

  for (const line of [14, 214, 414]) {
    await page
      .getByRole("group", { name: `Line ${line}`, exact: true })
      .getByLabel("Page")
      .fill("example.com/late");
  }
  await page.getByRole("button", { name: "Retry failed rows" }).click();
  await expect(counts(page)).toHaveText(["3", "497", "0"], slow);
  const second = await download(page, sheet);
  expect(new Set(second.slice(1).map((row) => row[4])).size).toBe(500);
  expect([second[1]?.[0], second[1]?.[4]]).toEqual(["网红 0", first[1]?.[4]]);
  expect((await hoptrail.click(second[11]?.[4] ?? "")).location).toBe("https://example.com/late?utm_source=ig10");
});

test("a dropped file in GBK with ambiguous dates asks for what it needs", async ({ page, hoptrail, watch }) => {
  watch.allowStatus(422);
  await page.goto("/import");
  const bytes = [...Buffer.from("url,title,created\nexample.com/a,\xb4\xba\xbd\xda,03/04/2024\n", "latin1")];
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(content)], "links.csv"));
    return transfer;
  }, bytes);
  await page.getByText("Drop a file here").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByText("not UTF-8 text")).toBeVisible();
  await page.getByLabel("Encoding").selectOption("Simplified Chinese (GBK)");
  await page.getByRole("button", { name: "Day first" }).click();
  await page.getByRole("button", { name: "Import 1 link" }).click();
  await expect(page.getByText("The import is complete.")).toBeVisible();
  expect(await hoptrail.api("GET", "/links")).toMatchObject({
    items: [{ title: "春节", created_at: "2024-04-03T00:00:00Z" }],
  });
});
