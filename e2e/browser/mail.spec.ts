import type { Page } from "@playwright/test";
import { Mailpit } from "./support/mailpit";
import { expect, expectAccessible, owner, test as base } from "./support/test";

const test = base.extend<{ mailpit: Mailpit }>({
  mailpit: [
    async ({}, use) => {
      const mailpit = new Mailpit();
      await mailpit.start();
      await use(mailpit);
      await mailpit.stop();
    },
    // The first run installs it.
    { timeout: 180_000 },
  ],
  demoClicks: 3000,
  serveFlags: ({ mailpit }, use) => use({ smtp: mailpit.smtp, "mail-from": "links@example.com" }),
});

/** Opens a mail at a phone's width, and follows one of its links. */
async function follow(page: Page, html: string, link: string) {
  await page.goto("about:blank");
  await page.setViewportSize({ width: 360, height: 740 });
  await page.setContent(html);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(360);
  await page.getByRole("link", { name: link }).click();
}

test("an invitation, a reset and a report arrive by mail, and their links work", async ({
  page,
  stranger,
  hoptrail,
  mailpit,
}) => {
  test.slow();
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/members");
  await page.getByRole("button", { name: "Invite" }).click();
  await dialog.getByLabel("E-mail address").fill("ada@example.com");
  await dialog.getByRole("button", { name: "Create invitation" }).click();
  await expect(dialog).toContainText("It goes to ada@example.com.");
  await follow(stranger, await mailpit.html("Join"), "Accept the invitation");
  await expect(stranger.getByRole("heading", { name: "Join" })).toBeVisible();

  await hoptrail.api("POST", "/views", { name: "Everything <b>", tz: "Europe/Berlin" });
  await page.goto("/settings/scheduled");
  await page.getByRole("button", { name: "Schedule a report" }).click();
  await dialog.getByLabel("Saved view").selectOption("Everything <b>");
  await expect(dialog.getByLabel("Time zone")).toContainText("Europe/Berlin");
  await dialog.getByLabel("E-mail addresses").fill("client@example.com; ");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Schedule" }).click();
  await page.getByRole("button", { name: "Send one now" }).dblclick();
  await expect(page.getByText("E-mails: 1.")).toBeVisible();
  await follow(stranger, await mailpit.html("Everything"), "Unsubscribe");
  await stranger.getByRole("button", { name: "Unsubscribe" }).click();
  await expect(stranger.getByRole("heading", { name: "You are unsubscribed" })).toBeVisible();
  await expectAccessible(stranger);
  await page.reload();
  await expect(page.getByText("client@example.com (unsubscribed)")).toBeVisible();

  await page.goto("/settings/mail");
  await expect(page.getByRole("listitem").filter({ hasText: "client@example.com" })).toContainText("Handed over");
  await page.getByRole("button", { name: "Send a test" }).click();
  await mailpit.html("can send mail");
  await expectAccessible(page);

  await stranger.goto("/sign-in");
  await stranger.getByRole("link", { name: "Forgot your password?" }).click();
  await expect(stranger.getByRole("heading", { name: "Forgot your password?" })).toBeVisible();
  await stranger.getByLabel("E-mail").fill(owner.email);
  await stranger.getByRole("button", { name: "Send me a link" }).click();
  await expect(stranger.getByText("a link is on its way")).toBeVisible();
  await page.goto("about:blank");
  await follow(stranger, await mailpit.html("password"), "Choose a password");
  await stranger.getByLabel("New password").fill("a different long one");
  await stranger.getByRole("button", { name: "Set password" }).click();
  await expect(stranger.getByText("Your password is set")).toBeVisible();
});

base(
  "a saved view is shared with a password and an end, and pages say that mail is off",
  async ({ page, stranger, hoptrail, watch }) => {
    watch.allowStatus(401);
    watch.allowStatus(422);
    const sale = await hoptrail.createLink({ url: "https://example.com/sale", tags: ["spring"] });
    await hoptrail.click(sale.short_url);
    await hoptrail.click((await hoptrail.createLink({ url: "https://example.com/other" })).short_url);
    await hoptrail.counted({ clicks: 2 });
    await hoptrail.api("POST", "/views", { name: "Spring", range: "7d", filters: { tag: ["spring"] } });
    await page.goto("/settings/reports");
    await page.getByRole("button", { name: "Share a report" }).click();
    await page.getByLabel("What it covers").selectOption("A saved view");
    await page.getByLabel("Password").fill("for the client");
    await page.getByLabel("Last day").fill("2090-03-31");
    await page.getByRole("button", { name: "Create report" }).click();
    await stranger.goto(await page.getByLabel("Report address").inputValue());
    await page.getByRole("button", { name: "Done" }).click();
    await expect(page.getByRole("listitem").filter({ hasText: "View Spring" })).toContainText("2090");

    await stranger.getByLabel("Password").fill("a wrong guess");
    await stranger.keyboard.press("Enter");
    await expect(stranger.getByText("This is not the report's password.")).toBeVisible();
    await stranger.getByLabel("Password").fill("for the client");
    await stranger.keyboard.press("Enter");
    await expect(stranger).toHaveURL(/range=7d/);
    await stranger.reload();
    await expect(stranger.getByRole("heading", { name: "Spring" })).toBeVisible();
    await expect(stranger.getByText(sale.slug).first()).toBeVisible();

    for (const section of ["scheduled", "mail"]) {
      await page.goto(`/settings/${section}`);
      await expect(page.getByText("This Hoptrail sends no e-mail")).toBeVisible();
    }
  },
);

base.describe("east of Greenwich", () => {
  base.use({ timezoneId: "Asia/Shanghai" });

  base(
    "a report's password and last day are changed and removed at the same address",
    async ({ page, stranger, hoptrail, watch }) => {
      watch.allowStatus(401);
      const fields = {
        whole_workspace: true,
        name: "Spring",
        password: "the first one",
        expires_at: "2090-03-31T16:00:00Z",
      };
      const { url } = await hoptrail.api<{ url: string }>("POST", "/reports", fields);
      const saved = async () => (await hoptrail.api<{ items: object[] }>("GET", "/reports")).items[0];
      const edit = async (change: () => Promise<void>) => {
        await page.getByRole("button", { name: "Actions for Spring" }).click();
        await page.getByRole("menuitem", { name: "Password and last day" }).click();
        await change();
        await page.getByRole("button", { name: "Save" }).click();
        await expect(page.getByRole("dialog")).toBeHidden();
      };
      const heading = stranger.getByRole("heading", { name: "Spring" });
      const unlock = async (password: string) => {
        await stranger.getByLabel("Password").fill(password);
        await stranger.keyboard.press("Enter");
        await expect(heading).toBeVisible();
      };
      const lastDay = page.getByLabel("Last day", { exact: true });
      await stranger.goto(url);
      await unlock("the first one");

      await page.goto("/settings/reports");
      await edit(async () => {
        await expect(lastDay).toHaveValue("2090-03-31");
        await expectAccessible(page);
        await lastDay.fill("2091-01-01");
      });
      expect(await saved()).toMatchObject({ url, has_password: true, expires_at: "2091-01-01T16:00:00Z" });
      await stranger.reload();
      await expect(heading).toBeVisible();

      await edit(() => page.getByLabel("New password").fill("the second one"));
      await stranger.reload();
      await unlock("the second one");

      await edit(async () => {
        await page.getByRole("switch", { name: "Ask for a password" }).click();
        await lastDay.clear();
      });
      expect(await saved()).not.toHaveProperty("has_password");
      expect(await saved()).not.toHaveProperty("expires_at");
    },
  );
});
