import { expect, expectAccessible, test } from "./support/test";

const mailFilter = { "X-Forwarded-For": "40.107.218.9" };

test("a person taken for a scanner gets through with one button, and the click says why", async ({
  page,
  stranger,
  hoptrail,
  destination,
}) => {
  const link = await hoptrail.createLink({ url: `${destination}/ticket`, max_clicks: 1 });
  await stranger.setExtraHTTPHeaders(mailFilter);
  await stranger.goto(`${link.short_url}?seat=4`);
  await expect(stranger.getByRole("heading", { name: "Continue to this link?" })).toBeVisible();
  await expectAccessible(stranger);
  await stranger.getByRole("button", { name: "Continue" }).click();
  await expect(stranger.getByRole("heading", { name: "/ticket?seat=4" })).toBeVisible();
  await hoptrail.counted({ clicks: 1, bots: 0 });

  await page.goto("/analytics");
  await page.getByRole("button", { name: "Why this counts as a person" }).click();
  await expect(page.getByText("The visitor pressed Continue on the link's page.")).toBeVisible();
  await page.keyboard.press("Escape");
});

test("an owner excludes their own address, and its clicks say so in both languages", async ({
  page,
  hoptrail,
  watch,
}) => {
  await page.goto("/settings/workspace");
  const form = page.getByRole("form", { name: "Own traffic" });
  const box = form.getByLabel("Excluded addresses and networks");
  watch.allowStatus(422);
  await box.fill("office");
  await form.getByRole("button", { name: "Save" }).click();
  await expect(form.getByText('"office" is not an address')).toBeVisible();

  await box.fill("203.0.113.9/24, 2001:db8::1");
  await form.getByRole("button", { name: "Add my address" }).click();
  await expect(form.getByRole("button", { name: "Add my address" })).toBeDisabled();
  await form.getByRole("button", { name: "Save" }).click();
  await expect(box).toHaveValue("203.0.113.0/24\n2001:db8::1\n127.0.0.1");

  const link = await hoptrail.createLink({ url: "https://example.com/" });
  await hoptrail.click(link.short_url);
  await hoptrail.click(link.short_url, { ip: "81.2.69.142" });
  await hoptrail.counted({ clicks: 1, bots: 1 });
  await page.goto("/analytics?traffic=all");
  await page.getByRole("button", { name: "Why this counts as a bot" }).click();
  await expect(page.getByText("It came from a network that this workspace excludes as its own.")).toBeVisible();

  await page.evaluate(() => localStorage.setItem("hoptrail.language", "zh"));
  await page.reload();
  await page.getByRole("button", { name: "为何计为机器人" }).click();
  await expect(page.getByText("它来自此工作区已排除的自有网络。")).toBeVisible();
  await page.keyboard.press("Escape");
});

test.describe("behind a proxy that is not trusted", () => {
  test.use({ serveFlags: { "trusted-proxies": "192.0.2.1" } });

  test("the admin is told what to set", async ({ page, hoptrail }) => {
    const link = await hoptrail.createLink({ url: "https://example.com/" });
    await hoptrail.click(link.short_url, { ip: "81.2.69.142" });
    await page.goto("/settings/instance");
    await expect(page.getByText(/proxy at 127\.0\.0\.1 .* --trusted-proxies/)).toBeVisible();
  });
});
