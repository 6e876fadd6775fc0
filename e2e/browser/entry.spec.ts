import { expect, expectAccessible, owner, test } from "./support/test";

test("an ended session leads to sign-in and back to the same page, and a wrong password says so", async ({
  page,
  watch,
}) => {
  watch.allowStatus(401);
  await page.goto("/links");
  await expect(page.getByText("No links yet")).toBeVisible();
  await page.request.delete("/api/v1/session");
  await page.getByRole("radio", { name: "Archived" }).click();

  await page.getByLabel("E-mail").fill(owner.email);
  await page.getByLabel("Password").fill("not the password");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("alert")).toContainText("wrong");
  await expectAccessible(page);

  await page.getByLabel("Password").fill(owner.password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page).toHaveURL("/links?status=archived");

  await page.getByRole("button", { name: "Account menu" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/sign-in");
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Sign in to Hoptrail" })).toBeVisible();
});

test("signing in never leads to another site", async ({ page, destination }) => {
  await page.goto(`/sign-in?next=${destination.replace("http:", "")}/elsewhere`);
  await page.getByLabel("E-mail").fill(owner.email);
  await page.getByLabel("Password").fill(owner.password);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByRole("heading", { name: "Links" })).toBeVisible();
});

test("the theme and the language are remembered", async ({ page }) => {
  await page.goto("/links");
  for (const name of ["Dark", "简体中文"]) {
    await page.getByRole("button", { name: "Account menu" }).click();
    await page.getByRole("menuitemradio", { name }).click();
  }
  await page.reload();
  await expect(page.getByRole("heading", { name: "链接", exact: true })).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
