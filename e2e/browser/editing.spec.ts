import type { Locator, Page } from "@playwright/test";
import { expect, expectAccessible, owner, test } from "./support/test";

/** Holds the page's next request to this address until `release` is called, as a slow network would. */
async function holdNext(page: Page, method: string, address: string) {
  const { promise: released, resolve: release } = deferred();
  const { promise: arrived, resolve: arrive } = deferred();
  let taken = false;
  await page.route(address, async (route) => {
    if (taken || route.request().method() !== method) return route.fallback();
    taken = true;
    arrive();
    await released;
    await route.fallback();
  });
  return { arrived, release };
}

function deferred() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => (resolve = done));
  return { promise, resolve };
}

async function typeTag(within: Page | Locator, page: Page, tag: string) {
  await within.getByRole("button", { name: "Tags", exact: true }).click();
  await page.getByPlaceholder("Search or add…").fill(tag);
}

const save = (page: Page) => page.getByRole("button", { name: "Save changes" }).click();

test("a typed tag is added as typed, and a colleague's tag survives a save", async ({ page, hoptrail }) => {
  const link = await hoptrail.createLink({ url: "https://example.com/", tags: ["spring-sale", "old"] });
  await hoptrail.createLink({ url: "https://example.com/other", slug: "other" });
  const tags = async () => (await hoptrail.api("GET", `/links/${link.id}`)).tags;
  await page.goto(`/links/${link.id}`);
  for (const tag of ["sale", "spring-sale"]) {
    await typeTag(page, page, tag);
    await page.keyboard.press("Enter");
    await expect(page.getByPlaceholder("Search or add…")).toBeHidden();
  }
  await page.getByRole("button", { name: "Remove old" }).click();
  await hoptrail.api("PATCH", `/links/${link.id}`, { tags: ["spring-sale", "old", "print"] });
  await save(page);
  await expect.poll(tags).toEqual(["spring-sale", "print", "sale"]);

  await page.goto("/links");
  const dialog = page.getByRole("dialog", { name: "2 selected" });
  const retag = async (action: string, tag: string) => {
    await page.getByLabel("Select all shown").check();
    await page.getByRole("button", { name: "Tag", exact: true }).click();
    await dialog.getByRole("radio", { name: action }).click();
    await typeTag(dialog, page, tag);
    await dialog.getByRole("button", { name: action }).click();
  };
  await retag("Add tags", "no-enter");
  await expect(page.getByText("2 links tagged")).toBeVisible();
  await retag("Remove tags", "print");
  await expect(page.getByText("Tags removed from 1 link", { exact: true })).toBeVisible();
  await retag("Remove tags", "unused");
  await expect(page.getByText("Nothing changed: none of these links had these tags.")).toBeVisible();
  expect(await tags()).toEqual(["spring-sale", "sale", "no-enter"]);
});

test("edits outlive a slow save, a failed one and the end of a sign-in", async ({ page, hoptrail, watch }) => {
  watch.allowStatus(401);
  watch.allowStatus(409);
  await hoptrail.createLink({ url: "https://example.com/", slug: "taken" });
  const link = await hoptrail.createLink({ url: "https://example.com/", slug: "menu", redirect_status: 301 });
  const saved = () => hoptrail.api("GET", `/links/${link.id}`);
  const [title, slug] = [page.getByLabel("Title"), page.getByLabel("Slug")];
  await page.goto(`/links/${link.id}`);
  await expect(page.getByText("A scan counts as a click")).toBeVisible();

  await title.fill("Autumn");
  const slow = await holdNext(page, "PATCH", "**/api/v1/links/*");
  await save(page);
  await slow.arrived;
  await title.fill("Autumn menu");
  await slug.fill("taken");
  slow.release();
  await expect(page.getByText("earlier visitors may not get the change")).toBeVisible();
  expect(await saved()).toMatchObject({ title: "Autumn", slug: "menu" });
  await expect(title).toHaveValue("Autumn menu");

  const failing = await holdNext(page, "PATCH", "**/api/v1/links/*");
  await save(page);
  await failing.arrived;
  await page.getByRole("navigation").getByRole("link", { name: "Links" }).click();
  await expect(page.getByLabel("Search links")).toBeVisible();
  failing.release();
  await expect(page.getByText(/Your link was not saved.*is taken/)).toBeVisible();
  await page.getByRole("button", { name: "Review" }).click();
  await expect(slug).toHaveValue("taken");

  await slug.fill("autumn");
  const late = await holdNext(page, "PATCH", "**/api/v1/links/*");
  await save(page);
  await late.arrived;
  await page.request.delete("/api/v1/session");
  late.release();
  await page.getByLabel("E-mail").fill(owner.email);
  await page.getByLabel("Password").fill(owner.password);
  await page.keyboard.press("Enter");
  await expect(page.getByText("These changes from earlier are not saved yet.")).toBeVisible();
  await expect(title).toHaveValue("Autumn menu");

  await page.getByText("Schedule and limit").click();
  await page.getByLabel("Starts").focus();
  await page.keyboard.type("0131");
  await page.getByText("Schedule and limit").click();
  await save(page);
  await expect(page.getByLabel("Starts")).toHaveAccessibleDescription(/both the date and the time/);
  await expect(page.getByLabel("Starts")).toBeFocused();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await save(page);
  await expect.poll(saved).toMatchObject({ title: "Autumn menu", slug: "autumn", starts_at: null });
  await expect(page.getByText("Unsaved changes")).toBeHidden();
});

test("a double click makes one of each thing", async ({ page, hoptrail }) => {
  const posts: string[] = [];
  page.on("request", (request) => request.method() === "POST" && posts.push(new URL(request.url()).pathname));
  const dialog = page.getByRole("dialog");
  const button = (name: string) => page.getByRole("button", { name }).last();
  /** Presses a button again before any timer of the page has run. */
  const twice = (name: string) =>
    button(name).evaluate(async (element: HTMLElement) => {
      element.click();
      for (let turn = 0; turn < 20; turn++) await Promise.resolve();
      element.click();
    });

  await page.goto("/links/new");
  await page.getByLabel("Destination URL").fill("example.com/once");
  await page.getByText("Schedule and limit").click();
  await page.getByLabel("Click limit").fill("5");
  await typeTag(page, page, "spring");
  await page.keyboard.press("Enter");
  await twice("Create link");
  await expect(page.getByRole("tab", { name: "History" })).toBeVisible();
  expect(await hoptrail.api("GET", "/links")).toMatchObject({ items: [{ tags: ["spring"], max_clicks: 5 }] });

  await page.goto("/settings/members");
  await button("Invite").click();
  await twice("Create invitation");
  await expect(page.getByLabel("Invitation link")).toBeVisible();
  // With a quick server, the second click lands on the button that closes the secret for good.
  await button("Done").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(page.getByLabel("Invitation link")).toBeVisible();

  await page.goto("/settings/keys");
  await button("Create key").click();
  await dialog.getByLabel("Name", { exact: true }).fill("CRM");
  await twice("Create key");
  await expect(page.getByLabel("API key", { exact: true })).toBeVisible();

  await page.goto("/settings");
  await button("New workspace").click();
  await dialog.getByLabel("Name").fill("Agency");
  await button("Create").dblclick();
  await expect(button("Workspace: Agency")).toBeVisible();
  expect(posts.filter((path) => !path.endsWith("/test"))).toEqual(
    ["links", "invitations", "keys", "workspaces"].map((route) => `/api/v1/${route}`),
  );
});
