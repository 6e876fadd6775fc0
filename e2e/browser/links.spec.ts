import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./support/test";

const rows = (page: Page) => page.getByRole("region", { name: "Links" }).getByRole("listitem");

test("links are paged, searched, filtered by tag and sorted by clicks", async ({ page, hoptrail }) => {
  const popular = await hoptrail.createLink({
    url: "https://example.com/menu",
    slug: "春节",
    title: "New year",
    tags: ["print"],
  });
  await hoptrail.createLinks(54);
  for (let n = 0; n < 3; n++) await hoptrail.click(popular.short_url);
  await expect.poll(() => hoptrail.api("GET", `/links/${popular.id}`)).toMatchObject({ clicks: 3 });

  await page.goto("/links");
  await expect(rows(page)).toHaveCount(50);
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(rows(page)).toHaveCount(55);

  await page.getByRole("button", { name: "Sort" }).click();
  await page.getByRole("menuitemradio", { name: "Most clicks" }).click();
  await expect(rows(page).first()).toContainText(/\/春节.*3 clicks/);

  await page.getByRole("button", { name: "Show links tagged print" }).click();
  await expect(rows(page)).toHaveCount(1);
  await page.getByLabel("Search links").fill("autumn");
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(rows(page)).toHaveCount(50);
  await page.getByLabel("Search links").fill("new YEAR");
  await expect(rows(page)).toHaveCount(1);
});

test.describe("on a phone, in the dark theme", () => {
  test.use({ viewport: { width: 390, height: 800 }, colorScheme: "dark" });

  test("selected links are tagged, archived, deleted with undo, restored and purged", async ({ page, hoptrail }) => {
    const first = await hoptrail.createLink({ url: "https://example.com/1", slug: "first" });
    await hoptrail.createLink({ url: "https://example.com/2", slug: "second" });
    const status = async () => (await hoptrail.click(first.short_url)).status;
    const act = async (name: string) => {
      await page.getByLabel("Select all shown").check();
      await page.getByRole("button", { name, exact: true }).click();
    };

    await page.goto("/links");
    await act("Tag");
    await page.getByRole("dialog").getByRole("button", { name: "Tags", exact: true }).click();
    await page.keyboard.type("spring");
    await expectAccessible(page);
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Add tags" }).click();
    await expect(page.getByRole("button", { name: "Show links tagged spring" })).toHaveCount(2);

    await act("Delete");
    await expect(rows(page)).toHaveCount(0);
    await page.getByRole("button", { name: "Undo" }).click();
    await expect(rows(page)).toHaveCount(2);

    await act("Archive");
    await expect(rows(page)).toHaveCount(0);
    await page.getByRole("radio", { name: "Archived" }).click();
    await expect(rows(page)).toHaveCount(2);
    await expect.poll(status).toBe(302);

    await act("Delete");
    await expect.poll(status).toBe(404);
    await page.getByRole("radio", { name: "Bin" }).click();
    await page.getByRole("button", { name: /^Actions for .*first/ }).click();
    await page.getByRole("menuitem", { name: "Restore" }).click();
    await expect(rows(page)).toHaveCount(1);
    await expect.poll(status).toBe(302);

    await act("Delete for good");
    await page.getByRole("dialog").getByRole("button", { name: "Delete for good" }).click();
    await expect(page.getByText("The bin is empty")).toBeVisible();
    expect(await hoptrail.createLink({ url: "https://example.com/3", slug: "second" })).toMatchObject({
      slug: "second",
    });
  });

  test("a refusal is shown at its field, and what was typed stays", async ({ page, hoptrail, watch }) => {
    watch.allowStatus(409);
    watch.allowStatus(422);
    await hoptrail.createLink({ url: "https://example.com/", slug: "taken" });
    await page.goto("/links/new");
    await page.getByLabel("Destination URL").fill("example.org/sale");
    await page.getByLabel("Slug").fill("taken");
    await page.locator("summary", { hasText: "Password" }).click();
    await page.getByLabel("Ask visitors for a password").click();
    await page.getByLabel("New password").fill("open sesame");
    await page.getByRole("button", { name: "Create link" }).click();
    await expect(page.getByLabel("Slug")).toHaveAccessibleDescription(/is taken/);

    await page.getByLabel("Slug").fill("sale");
    await page.getByText("Redirect and tracking").click();
    await page.getByLabel("Redirect status").selectOption("301");
    await expect(page.getByText("Repeat clicks are not counted")).toBeVisible();
    await page.getByRole("button", { name: "Create link" }).click();
    await expect(page.getByLabel("Redirect status")).toHaveAccessibleDescription(/cannot go with a password/);

    await page.getByRole("navigation").getByRole("link", { name: "Links" }).click();
    await page.getByRole("dialog", { name: "Leave without saving?" }).getByRole("button", { name: "Cancel" }).click();
    await page.getByLabel("Redirect status").selectOption("307");
    await page.getByRole("button", { name: "Create link" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("/sale");
    expect(await hoptrail.api("GET", "/links?search=sale")).toMatchObject({
      items: [{ url: "https://example.org/sale", has_password: true, redirect_status: 307 }],
    });
  });
});

test("HTML in a title, a tag or a rule's name stays text", async ({ page, hoptrail }) => {
  const title = `<img src=x onerror="alert(1)"><b id="injected">bold</b>`;
  const tag = `<i id="injected">'; DROP TABLE links--</i>`;
  const link = await hoptrail.createLink({ url: "https://example.com/", title, tags: [tag] });
  const rules = [{ name: tag, url: "https://example.com/ios", os: ["iOS"] }];
  await hoptrail.api("PATCH", `/links/${link.id}`, { title: `${title}!`, rules });
  const injected = page.locator("#injected");

  await page.goto("/links");
  await expect(rows(page)).toContainText(title);
  await rows(page).getByText(tag).click();
  await expect(page.getByRole("button", { name: `Remove ${tag}` })).toBeVisible();
  await expect(rows(page)).toHaveCount(1);
  await expect(injected).toHaveCount(0);

  await page.goto(`/links/${link.id}`);
  await expect(page.getByLabel("Title")).toHaveValue(`${title}!`);
  await expect(injected).toHaveCount(0);
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("deletion")).toHaveText(title);
  await expect(page.getByRole("insertion").last()).toContainText(tag);
  await expect(injected).toHaveCount(0);
});

test("a campaign of more links than a page shows is archived in one step, and no other link is", async ({
  page,
  hoptrail,
}) => {
  await hoptrail.createLink({ url: "https://example.com/", slug: "evergreen" });
  await hoptrail.createLinks(1040, { tags: ["spring"] });
  const selectRest = page.getByRole("button", { name: "Select the rest" });
  await page.goto("/links");
  await page.getByLabel("Select all shown").check();
  await selectRest.click();
  await expect(page.getByText("1,041 selected")).toBeVisible();

  await page.getByRole("button", { name: "Show links tagged spring" }).first().click();
  await expect(page.getByText("50 selected")).toBeVisible();
  await selectRest.click();
  await expect(page.getByText("1,040 selected")).toBeVisible();
  await page.getByRole("button", { name: "Archive", exact: true }).click();
  await expect(page.getByText("1,040 links archived")).toBeVisible();
  expect(await hoptrail.api("GET", "/links")).toMatchObject({ items: [{ slug: "evergreen" }] });
});

test("selecting a whole list stops at its limit, and says so", async ({ page, hoptrail }) => {
  await hoptrail.createLinks(21_000);
  await page.goto("/links");
  await page.getByLabel("Select all shown").check();
  await page.getByRole("button", { name: "Select the rest" }).click();
  await expect(page.getByText("Only the newest 20,000 links can be selected at once.")).toBeVisible();
  await expect(page.getByText("20,000 selected")).toBeVisible();
});

test("a slug is drawn as it is spelled, and the way back from its page keeps the search", async ({
  page,
  hoptrail,
}) => {
  await hoptrail.createLink({ url: "https://example.com/1", slug: "3x7" });
  await hoptrail.createLink({ url: "https://example.com/2", slug: "other" });
  await page.goto("/links?search=3x7");
  await page.getByRole("link", { name: /3x7$/ }).click();
  await expect(page.getByLabel("Slug")).toHaveCSS("font-variant-ligatures", "no-contextual");
  await page.getByRole("main").getByRole("link", { name: "Links" }).click();
  await expect(page.getByLabel("Search links")).toHaveValue("3x7");
  await expect(rows(page)).toHaveCount(1);
});
