import { readFile } from "node:fs/promises";
import jsQR from "jsqr";
import { PNG } from "pngjs";
import { expect, expectAccessible, test } from "./support/test";

test.use({ serveFlags: { "outbound-allow": "127.0.0.1" } });

const orange = [230, 90, 20, 255];

function imageFile(width: number, height: number) {
  const image = new PNG({ width, height });
  image.data.fill(Buffer.from(orange));
  return { name: "image.png", mimeType: "image/png", buffer: PNG.sync.write(image) };
}

/** What a code holds, and the colour in its middle. */
function scan(file: Buffer) {
  const { data, width, height } = PNG.sync.read(file);
  const middle = 4 * (Math.floor(height / 2) * width + Math.floor(width / 2));
  return [jsQR(new Uint8ClampedArray(data), width, height)?.data, [...data.subarray(middle, middle + 4)]];
}

test("a saved brand is on QR codes that scan, on visitors' pages and on reports", async ({
  page,
  hoptrail,
  watch,
  stranger,
}) => {
  watch.allowStatus(422);
  const link = await hoptrail.createLink({ url: "https://example.com/menu", slug: "menu" });
  await page.goto("/settings/brand");
  const look = page.getByRole("form", { name: "Logo and colour" });
  const design = page.getByRole("form", { name: "QR code design" });
  await design.getByLabel("Code colour", { exact: true }).fill("#cccccc");
  await expect(design.getByRole("alert")).toContainText("too close to scan");
  await design.getByLabel("Code colour", { exact: true }).fill("#0a4d35");
  await design.getByText("Dots").click();
  await look.getByLabel("Colour", { exact: true }).fill("#0a7d55");
  for (const form of [look, design]) {
    await form.locator("input[type=file]").setInputFiles(imageFile(90, 90));
    await expect(form.getByRole("button", { name: "Remove" })).toBeVisible();
    await form.getByRole("button", { name: "Save" }).click();
  }
  await expect.poll(() => hoptrail.api("GET", "/qr-design")).toMatchObject({ style: "dots" });
  await expectAccessible(page);

  const want = [`${link.short_url}?hop_qr=1`, orange];
  await page.goto(`/links/${link.id}`);
  await expect.poll(async () => scan(await page.getByRole("img", { name: /QR code/ }).screenshot())).toEqual(want);
  for (const style of ["square", "rounded", "dots"]) {
    const file = await page.request.get(`/api/v1/links/${link.id}/qr?design=saved&format=png&size=400&style=${style}`);
    expect(scan(await file.body()), style).toEqual(want);
  }
  await page.goto("/links");
  await page.getByLabel("Select all shown").check();
  await page.getByRole("button", { name: "QR codes" }).click();
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download ZIP" }).click();
  expect(await readFile(await (await saved).path(), "latin1")).toContain("menu.svg");

  const report = await hoptrail.api<{ url: string }>("POST", "/reports", { link_id: link.id });
  for (const address of [`${link.short_url}+`, report.url]) {
    await stranger.goto(address);
    await expect(stranger.locator("header img").first()).toHaveJSProperty("naturalWidth", 90);
    await expectAccessible(stranger);
  }
});

test("a crawler reads the card that the editor shows, and a person is sent on", async ({
  page,
  hoptrail,
  destination,
  browser,
  stranger,
}) => {
  const link = await hoptrail.createLink({ url: `${destination}/sale` });
  await page.goto(`/links/${link.id}`);
  await page.locator("summary", { hasText: "Preview in chats" }).click();
  await page.getByLabel("Description").fill("Until <Sunday>");
  await page.getByRole("button", { name: "Fill from the destination" }).click();
  const card = page.getByRole("figure", { name: "How the link looks in a chat" });
  await expect(card).toContainText("DestinationUntil <Sunday>");
  await page.locator("input[type=file]").setInputFiles(imageFile(1200, 630));
  await expect(card.locator("img")).toHaveJSProperty("naturalWidth", 1200);
  await page.getByRole("button", { name: "Save changes" }).click();
  await expect.poll(() => hoptrail.api("GET", `/links/${link.id}`)).toMatchObject({ title: "Destination" });

  const crawler = await browser.newPage({ userAgent: "facebookexternalhit/1.1" });
  await crawler.goto(link.short_url);
  const tag = (name: string) => crawler.locator(`meta[property="og:${name}"]`).getAttribute("content");
  expect([await tag("title"), await tag("description")]).toEqual(["Destination", "Until <Sunday>"]);
  const image = await crawler.request.get((await tag("image")) ?? "");
  expect(PNG.sync.read(await image.body()).height).toBe(630);
  await crawler.close();
  await hoptrail.counted({ clicks: 0, bots: 1 });
  await stranger.goto(link.short_url);
  await expect(stranger.getByRole("heading")).toHaveText("/sale");
});
