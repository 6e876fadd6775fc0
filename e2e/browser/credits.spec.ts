import { expect, test } from "./support/test";

test.use({ demoClicks: 300 });

test("the built-in countries are credited beside the places, and the admin is told how to get updates", async ({
  page,
}) => {
  const credit = page.getByRole("link", { name: "Hoptrail uses the IP2Location LITE database for IP geolocation" });
  for (const path of ["/analytics", "/settings/data"]) {
    await page.goto(path);
    await expect(credit).toHaveAttribute("href", "https://lite.ip2location.com");
  }
  await expect(page.getByText("register for a licence of your own at lite.ip2location.com")).toBeVisible();
});
