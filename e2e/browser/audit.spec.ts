import { readFile } from "node:fs/promises";
import { expect, expectAccessible, owner, test } from "./support/test";

test("an admin takes a link down with a reason, reads the log, and deletes their only workspace", async ({
  page,
  hoptrail,
  watch,
}) => {
  watch.allowStatus(422);
  const link = await hoptrail.createLink({ url: "https://example.com/prize", slug: "prize" });
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/moderation");
  await page.getByLabel("Short URL").fill(link.short_url);
  await page.getByRole("button", { name: "Find" }).click();
  await expect(page.getByRole("term")).toHaveText(["Workspace", "Created by", "Clicks"]);
  await page.getByRole("button", { name: "Take down" }).click();
  await dialog.getByLabel("Reason").fill("<b>Phishing</b>");
  await dialog.getByRole("button", { name: "Take down" }).click();
  await expect(page.getByRole("definition").last()).toHaveText("<b>Phishing</b>");
  await expectAccessible(page);

  await page.goto("/settings/workspace");
  await page.getByLabel("Workspace name").fill("Tea shop");
  await page.getByRole("form", { name: "Workspace", exact: true }).getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved")).toBeVisible();
  await page.getByRole("link", { name: "Audit log" }).click();
  const entries = page.getByRole("main").getByRole("listitem");
  await expect(entries.first()).toContainText(/Workspace changed Tea shop.*→ Tea shop/);
  await expect(entries.first()).toContainText(owner.email);
  await expect(entries.filter({ hasText: "Sign-in succeeded" })).toContainText("By password");
  await expectAccessible(page);
  await page.getByLabel("Kind of entry").selectOption("Link");
  await expect(entries).toHaveText([/Link taken down.*<b>Phishing<\/b>/]);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export CSV" }).click();
  const file = await readFile(await (await download).path(), "utf8");
  expect(file.trim().split("\n")).toEqual([expect.stringContaining("action"), expect.stringContaining("Phishing")]);
  await page.getByLabel("To", { exact: true }).fill("2020-01-01");
  await expect(page.getByText("No entries")).toBeVisible();

  await page.getByRole("link", { name: "General" }).click();
  await page.getByRole("button", { name: "Delete workspace" }).click();
  await dialog.getByRole("textbox").fill("Tea");
  await dialog.getByRole("button", { name: "Delete workspace" }).click();
  await expect(dialog.getByText("nothing was deleted")).toBeVisible();
  await expectAccessible(page);
  await dialog.getByRole("textbox").fill("Tea shop");
  await dialog.getByRole("button", { name: "Delete workspace" }).click();
  await expect(page.getByText("You are still this instance’s admin.")).toBeVisible();
  await page.getByRole("button", { name: "New workspace" }).click();
  await dialog.getByRole("textbox").fill("Anew");
  await dialog.getByRole("textbox").press("Enter");
  await expect(dialog).toBeHidden();
  await page.goto("/settings/instance-log");
  await expect(entries.nth(1)).toContainText("Workspace removed Tea shop");
});
