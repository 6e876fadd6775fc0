import type { Page } from "@playwright/test";
import { analyticsOn } from "./support/analytics";
import { expect, expectAccessible, test } from "./support/test";

const rows = (page: Page) => page.getByRole("region", { name: "Links" }).getByRole("listitem");
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test("a limited folder takes new links, and shows them only to its members", async ({
  page,
  stranger,
  hoptrail,
  watch,
}) => {
  const open = await hoptrail.createLink({ url: "https://example.com/open", title: "Open day" });
  const invitation = await page.request.post("/api/v1/invitations", { data: { role: "editor" } });
  const token = ((await invitation.json()) as { url: string }).url;
  await stranger.goto(token);
  await stranger.getByLabel("Your name").fill("Mei");
  await stranger.getByLabel("E-mail").fill("mei@example.com");
  await stranger.getByLabel("Password").fill("a password of her own");
  await stranger.keyboard.press("Enter");
  await expect(rows(stranger)).toHaveCount(1);

  await page.goto("/links/organise");
  await button(page, "New folder").click();
  await page.getByLabel("Name").fill("Board");
  await page.getByLabel("Limit to some members").click();
  await expectAccessible(page);
  await button(page, "Create").click();
  await page.getByRole("link", { name: "Board" }).click();
  await page.getByLabel("Paste a long URL").fill("https://example.com/minutes");
  await button(page, "Shorten").click();
  await expect(rows(page)).toHaveText([/minutes/]);
  await page.getByRole("link", { name: "Campaign links" }).click();
  await expect(page.getByLabel("Folder").locator(":checked")).toHaveText("Board");
  await page.getByLabel("Landing page").fill("https://example.com/vote");
  await page.getByLabel("Campaign name").fill("Vote");
  await button(page, "E-mail").click();
  await button(page, "Create 1 link").click();
  await expect(page.getByText("1 link ready")).toBeVisible();
  await stranger.reload();
  await expect(rows(stranger)).toHaveText([/Open day/]);

  await page.goto("/links/organise");
  watch.allowStatus(409);
  await button(page, "Delete Board").click();
  await button(page, "Delete").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await button(page, "Cancel").click();
  await button(page, "Edit Board").click();
  await page.getByLabel("Name").fill("Directors");
  await page.getByRole("checkbox", { name: "Mei" }).check();
  await button(page, "Save").click();
  await expect(page.getByRole("link", { name: "Directors" })).toBeVisible();
  await stranger.reload();
  await expect(rows(stranger)).toHaveText([/Vote.*Directors/, /minutes.*Directors/, /Open day/]);

  await page.goto(`/links/${open.id}`);
  await page.getByLabel("Folder").selectOption({ label: "Directors" });
  await button(page, "Save changes").click();
  await expect(page.getByText("Saved.", { exact: true })).toBeVisible();
  await page.getByRole("tab", { name: "History" }).click();
  await expect(page.getByRole("insertion").first()).toHaveText("Directors");

  await page.goto("/links");
  await button(page, "My links").click();
  await expect(rows(page)).toHaveText([/Vote/, /minutes/]);
  await rows(page).first().getByRole("link").first().click();
  await page.getByRole("link", { name: "by Owner" }).click();
  await expect(page.getByText("Made by Owner")).toBeVisible();
  await expect(rows(page)).toHaveCount(2);
  await button(page, "Remove Made by Owner").click();
  await expect(rows(page)).toHaveCount(3);

  await page.getByLabel("Select all shown").check();
  await button(page, "Edit").click();
  await page.getByRole("menuitem", { name: "Move to a folder" }).click();
  await page.getByRole("dialog").getByLabel("Folder").selectOption({ label: "No folder" });
  await expect(page.getByText("leave a limited folder")).toBeVisible();
  await button(page, "Move").click();
  await expect(page.getByText("3 links moved")).toBeVisible();
  await button(page, "Folder").click();
  await page.getByRole("option", { name: "Directors" }).click();
  await expect(page.getByText("No link matches")).toBeVisible();
  await page.getByRole("link", { name: "Organise" }).click();
  await button(page, "Delete Directors").click();
  await button(page, "Delete").click();
  await expect(page.getByText("No folders yet")).toBeVisible();
});

test("saving a folder from a stale page changes only the members that were ticked", async ({ page, hoptrail }) => {
  const ids: Record<string, string> = {};
  for (const name of ["Removed", "Added", "Ticked", "Unticked"]) {
    const made = await page.request.post("/api/v1/keys", { data: { name } });
    ids[name] = `key-${((await made.json()) as { id: string }).id}`;
  }
  const fields = { name: "Board", limited: true, members: [ids.Removed, ids.Unticked] };
  const folder = await hoptrail.api<{ id: string }>("POST", "/folders", fields);
  await page.goto("/links/organise");
  await button(page, "Edit Board").click();
  await expect(page.getByRole("checkbox", { name: "Removed" })).toBeChecked();

  await hoptrail.api("PATCH", `/folders/${folder.id}`, { members: [ids.Added, ids.Unticked] });
  await page.getByRole("checkbox", { name: /^Ticked/ }).check();
  await page.getByRole("checkbox", { name: "Unticked" }).uncheck();
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await hoptrail.api("GET", "/folders")).toMatchObject({ items: [{ members: [ids.Added, ids.Ticked] }] });
});

test("a folder's filter in Analytics and the list of links name the same folder", async ({ page, hoptrail }) => {
  const folder = await hoptrail.api<{ id: string }>("POST", "/folders", { name: "Board" });
  await hoptrail.createLink({ url: "https://example.com/minutes", folder_id: folder.id });
  await page.goto(`/analytics?folder=${folder.id}`);
  await expect(page.getByText("Board").first()).toBeVisible();
  await page.getByRole("navigation").getByRole("link", { name: "Links" }).click();
  await expect(rows(page)).toHaveText([/minutes.*Board/]);
  await page.goBack();
  await expect(page.getByText("Board").first()).toBeVisible();
});

test("tags are counted, hidden and merged, and links get a new host and an expiry together", async ({
  page,
  hoptrail,
}) => {
  await hoptrail.createLinks(60, { tags: ["personal"] });
  const rules = [{ url: "https://old.example/ios", os: ["iOS"] }];
  const moved = await hoptrail.createLink({ url: "https://old.example/a?x=1", tags: ["sprng"], rules });
  const other = await hoptrail.createLink({ url: "https://www.old.example/b", tags: ["spring"] });
  const saved = ({ id }: { id: string }) => hoptrail.api("GET", `/links/${id}`);
  await page.goto("/links");
  await expect(page.getByText("62 links")).toBeVisible();
  await button(page, "Tags").click();
  await page.getByRole("option", { name: "personal 60" }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByText("60 links")).toBeVisible();
  await button(page, "Hide links tagged personal").click();
  await page.reload();
  await expect(rows(page)).toHaveCount(2);

  await page.getByLabel("Select all shown").check();
  await button(page, "Edit").click();
  await page.getByRole("menuitem", { name: "Replace in destinations" }).click();
  await page.getByLabel("Find").fill("old.example");
  await page.getByLabel("Replace with").fill("typo.example");
  await button(page, "Preview").click();
  await expect(page.getByText("1 of 2 links will change.")).toBeVisible();
  // A preview of other words must not be applied.
  await page.getByLabel("Replace with").fill("new.example");
  await button(page, "Preview").click();
  await expect(page.getByRole("insertion")).toHaveText(["https://new.example/a?x=1", "https://new.example/ios"]);
  await expectAccessible(page);
  expect(await saved(moved)).toMatchObject({ url: moved.url });
  await button(page, "Change 1 link").click();
  await expect(page.getByText("Destinations changed in 1 link")).toBeVisible();
  expect(await saved(moved)).toMatchObject({
    url: "https://new.example/a?x=1",
    rules: [{ url: "https://new.example/ios" }],
  });
  expect(await saved(other)).toMatchObject({ url: other.url });

  await page.getByLabel("Select all shown").check();
  await button(page, "Edit").click();
  await page.getByRole("menuitem", { name: "Set an expiry" }).click();
  await page.getByLabel("Ends").fill("2090-05-01T09:30");
  await button(page, "Apply").click();
  await expect(page.getByText("Expiry changed on 2 links")).toBeVisible();
  expect(await saved(other)).toMatchObject({ expires_at: "2090-05-01T09:30:00Z" });

  await page.getByRole("link", { name: "Organise" }).click();
  await page.getByRole("tab", { name: "Tags" }).click();
  await button(page, "Rename or merge sprng").click();
  await page.getByLabel("New name").fill("spring");
  await button(page, "Merge").click();
  await expect(page.getByRole("listitem")).toHaveText([/personal\s*60 links/, /spring\s*2 links/]);
});

test("a link keeps its own data, is duplicated, and hands its UTM values on as a template", async ({
  page,
  hoptrail,
  watch,
}) => {
  watch.allowStatus(409);
  await hoptrail.createLink({ url: "https://example.com/", external_id: "c-1" });
  const link = await hoptrail.createLink({
    url: "https://example.com/offer?utm_source=wechat&utm_medium=social",
    title: "Offer",
  });
  await page.goto(`/links/${link.id}`);
  await page.getByText("Your own data").click();
  await page.getByLabel("External ID").fill("c-1");
  const metadata = page.getByLabel("Metadata");
  for (const [text, cause] of [
    ["{plan: pro}", /Write a JSON object/],
    ['{"n": 9007199254740993}', /in quotes/],
  ] as const) {
    await metadata.fill(text);
    await button(page, "Save changes").click();
    await expect(metadata).toBeFocused();
    await expect(metadata).toHaveAccessibleDescription(cause);
  }
  await metadata.fill('{"plan": "pro"}');
  await button(page, "Save changes").click();
  await expect(page.getByLabel("External ID")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("External ID").fill("c-2");
  await button(page, "Save changes").click();
  await expect(page.getByText("Unsaved changes")).toBeHidden();
  expect(await hoptrail.api("GET", `/links/${link.id}`)).toMatchObject({
    external_id: "c-2",
    metadata: { plan: "pro" },
  });

  await page.getByText("UTM parameters").click();
  await button(page, "Save as a template").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Moments");
  await button(page, "Save").click();
  await expect(page.getByText("Template saved")).toBeVisible();

  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Duplicate" }).click();
  await expect(page.getByText("Duplicated as")).toBeVisible();
  await expect(page.getByLabel("Slug", { exact: true })).not.toHaveValue(link.slug);
  await page.getByLabel("Destination URL").fill("https://example.com/next?utm_campaign=may");
  await page.getByText("UTM parameters").click();
  await button(page, "Use a template").click();
  await page.getByRole("option", { name: "Moments" }).click();
  await button(page, "Save changes").click();
  await expect(page.getByText("Unsaved changes")).toBeHidden();
  expect(await hoptrail.api("GET", "/links?search=Offer")).toMatchObject({
    items: [
      {
        url: "https://example.com/next?utm_campaign=may&utm_source=wechat&utm_medium=social",
        external_id: null,
        metadata: { plan: "pro" },
      },
      { url: link.url },
    ],
  });

  await page.goto("/links/organise?tab=templates");
  await button(page, "Edit Moments").click();
  await page.getByLabel("Medium").fill("chat");
  await button(page, "Save").click();
  await expect(page.getByRole("listitem")).toContainText("wechat · chat");
  await button(page, "Delete Moments").click();
  await button(page, "Delete").click();
  await expect(page.getByText("No templates yet")).toBeVisible();
});

test("a row leads with its title and shows its sales, and the link's page leads with its numbers", async ({
  page,
  hoptrail,
}) => {
  const quiet = await hoptrail.createLink({ url: "https://example.com/quiet" });
  const link = await hoptrail.createLink({
    url: "https://shop.example.com/collections/spring/shoes/trail-runner?utm_source=instagram&utm_medium=social",
    slug: "run",
    title: "Trail runner",
    pass_click_id: true,
  });
  for (const amount of [10, 2.5, 0]) {
    const click_id = new URL((await hoptrail.click(link.short_url)).location!).searchParams.get("hop_id");
    if (amount) await hoptrail.api("POST", "/conversions", { click_id, name: "sale", amount, currency: "EUR" });
  }
  await hoptrail.counted({ clicks: 3, conversions: 2 });
  await expect.poll(() => hoptrail.api("GET", `/links/${link.id}`)).toMatchObject({ clicks: 3 });

  await page.goto("/links");
  const row = rows(page).first();
  await expect(row).toHaveText(/^Trail runner.*\/run.*€12\.50 2 conversions.*3 clicks/);
  await expect(row).not.toContainText("utm_");
  await expect(row.locator("[data-brand=instagram]")).toBeVisible();
  await expect(rows(page).last()).not.toContainText("conversion");

  await page.keyboard.press("ControlOrMeta+k");
  await page.getByPlaceholder("A link, a folder or a page").fill("trail");
  await expect(page.getByRole("option", { selected: true })).toContainText("Trail runner");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  const { expectTotals, pickRange, tile } = analyticsOn(page);
  await expectTotals({ Clicks: 3, Conversions: 2 });
  expect((await tile("Clicks").boundingBox())!.y).toBeLessThan(
    (await page.getByLabel("Destination URL").boundingBox())!.y,
  );
  await expect(page.getByRole("tab")).toHaveText(["Settings", "History"]);
  await expect(page.getByRole("region", { name: "Try a visitor" })).toBeHidden();
  await pickRange("Yesterday");
  await expectTotals({ Clicks: 0 });
  await expect(tile("Conversions")).toBeHidden();

  await page.goto(`/links/${quiet.id}`);
  await expect(page.getByLabel("Destination URL")).toBeVisible();
  await expect(tile("Clicks")).toBeHidden();

  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("/links");
  await expect(row.getByText("€12.50")).toBeInViewport();
  // The path is cut at its start, so its last letters lie inside the box that clips it.
  const path = row.locator("bdi").first();
  const [text, box] = [(await path.boundingBox())!, (await path.locator("..").boundingBox())!];
  expect(text.x).toBeLessThan(box.x);
  expect(text.x + text.width).toBeCloseTo(box.x + box.width, 0);
  expect((await button(page, "My links").boundingBox())!.y).toBe(
    (await page.getByLabel("Search links").boundingBox())!.y,
  );
});
