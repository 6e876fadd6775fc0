import type { Page } from "@playwright/test";
import { expect, expectAccessible, owner, test } from "./support/test";

async function openSettings(page: Page, section: string) {
  await page.getByRole("navigation", { name: "Settings" }).getByRole("link", { name: section }).click();
}

async function choose(page: Page, row: string, action: string) {
  await page.getByRole("button", { name: `Actions for ${row}` }).click();
  await page.getByRole("menuitem", { name: action }).click();
}

const confirm = (page: Page, action: string) => page.getByRole("dialog").getByRole("button", { name: action }).click();

test("a client reads one campaign's report until it is revoked", async ({ page, stranger, hoptrail, watch }) => {
  const shared = await hoptrail.createLink({ url: "https://example.com/a", slug: "spring", tags: ["spring-sale"] });
  const other = await hoptrail.createLink({ url: "https://example.com/b", slug: "confidential" });
  for (const link of [shared, shared, other]) await hoptrail.click(link.short_url);
  await hoptrail.counted({ clicks: 3 });

  await page.goto("/settings/reports");
  await page.getByRole("button", { name: "Share a report" }).click();
  await page.getByLabel("Tag", { exact: true }).selectOption("spring-sale");
  await page.getByLabel("Heading").fill("Spring <b>sale</b>");
  await confirm(page, "Create report");
  const address = await page.getByLabel("Report address").inputValue();
  await expectAccessible(page);
  await confirm(page, "Done");

  await stranger.goto(address);
  await expect(stranger.getByRole("heading", { name: "Spring <b>sale</b>" })).toBeVisible();
  await expect(stranger.getByRole("button", { name: /^Clicks\s*2\b/ })).toBeVisible();
  await expect(stranger.getByText("/spring").first()).toBeVisible();
  await expect(stranger.getByText("confidential")).toHaveCount(0);

  await choose(page, "Spring <b>sale</b>", "Revoke");
  await confirm(page, "Revoke");
  await expect(page.getByText("Nothing is shared")).toBeVisible();
  watch.allowStatus(401);
  await stranger.reload();
  await expect(stranger.getByText(/no longer/).first()).toBeVisible();
});

test("an agency gets a workspace of its own", async ({ page, stranger, hoptrail, watch }) => {
  await hoptrail.createLink({ url: "https://example.com/", slug: "confidential" });
  await page.goto("/settings");
  await page.getByRole("button", { name: "New workspace" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("Agency");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Workspace: Agency" })).toBeVisible();

  await page.goto("/settings/members");
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByRole("radio", { name: /^Editor/ }).check();
  await expectAccessible(page);
  await confirm(page, "Create invitation");
  const invitation = await page.getByLabel("Invitation link").inputValue();

  await stranger.goto(invitation);
  await expect(stranger.getByRole("heading", { name: "Join Agency" })).toBeVisible();
  await expectAccessible(stranger);
  await stranger.getByLabel("Your name").fill("Mei");
  await stranger.getByLabel("E-mail").fill("mei@example.com");
  await stranger.getByLabel("Password").fill("a password of her own");
  await stranger.getByRole("button", { name: "Create account and join" }).click();
  await stranger.getByRole("button", { name: "Workspace: Agency" }).click();
  await expect(stranger.getByRole("menuitemradio")).toHaveText(["Agency"]);
  await expect(stranger.getByText("confidential")).toHaveCount(0);
  await stranger.goto("/settings/keys");
  await expect(stranger.getByText("Only an owner can change this.")).toBeVisible();

  await page.reload();
  await expect(page.getByText("No open invitations")).toBeVisible();
  watch.allowStatus(409);
  await choose(page, owner.name, "Remove");
  await confirm(page, "Remove");
  await expect(page.getByRole("alert")).toContainText("A workspace needs an owner");
  await confirm(page, "Cancel");
  await choose(page, "Mei", "Remove");
  await confirm(page, "Remove");
  await expect(page.getByText("mei@example.com")).toHaveCount(0);

  watch.allowStatus(404);
  await stranger.goto(invitation);
  await expect(stranger.getByRole("heading", { name: "This invitation is no longer open" })).toBeVisible();
});

test("the admin looks after keys, domains, abuse and retention", async ({ page, hoptrail }) => {
  const link = await hoptrail.createLink({ url: "https://phishing.example/", slug: "prize" });
  const status = async () => (await hoptrail.click(link.short_url)).status;
  await page.goto("/settings/keys");
  await page.getByRole("button", { name: "Create key" }).click();
  await page.getByLabel("Name", { exact: true }).fill("CRM");
  await confirm(page, "Create key");
  const headers = { Authorization: `Bearer ${await page.getByLabel("API key", { exact: true }).inputValue()}` };
  const useKey = async () => (await fetch(`${hoptrail.adminUrl}/api/v1/links`, { headers })).status;
  expect(await useKey()).toBe(200);
  await confirm(page, "Done");
  await choose(page, "CRM", "Revoke");
  await confirm(page, "Revoke");
  await expect.poll(useKey).toBe(401);

  await openSettings(page, "Domains");
  await page.getByRole("button", { name: "Add domain" }).click();
  await page.getByLabel("Domain", { exact: true }).fill("go.example.com");
  await page.getByLabel("Home page destination").fill("example.com/home");
  await confirm(page, "Add domain");
  await expect(page.getByText("Home page → https://example.com/home")).toBeVisible();

  await openSettings(page, "Moderation");
  await page.getByLabel(/^Host/).fill("phishing.example");
  await page.keyboard.press("Enter");
  await confirm(page, "Block");
  await expect(page.getByText("Blocked phishing.example, and took down 1 link.")).toBeVisible();
  await expect.poll(status).not.toBe(302);
  await page.getByRole("button", { name: "Unblock" }).click();
  await page.getByLabel("Short URL").fill(link.short_url);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Reinstate" }).click();
  await expect.poll(status).toBe(302);
  await expectAccessible(page);

  await openSettings(page, "Volume and health");
  await expect(page.getByText("The statistics are up to date")).toBeVisible();
  await expectAccessible(page);

  await openSettings(page, "Data and backup");
  await page.getByRole("switch", { name: "Delete old clicks" }).click();
  await page.getByLabel("Days to keep").fill("90");
  await page.keyboard.press("Enter");
  await confirm(page, "Delete old clicks");
  await openSettings(page, "Visitor privacy");
  await expect(page.getByText("90 days, then deleted")).toBeVisible();
});
