import { expect, test } from "./support/test";

test("each tab stays in its workspace, and a demoted member's page follows their role", async ({
  page,
  stranger,
  hoptrail,
  watch,
}) => {
  const post = async <T>(route: string, data: object) =>
    (await (await page.request.post(`/api/v1${route}`, { data })).json()) as T;
  const agency = await post<{ id: string }>("/workspaces", { name: "Agency" });
  await page.goto("/links");
  const menu = page.getByRole("button", { name: /^Workspace: / });
  const first = (await menu.getAttribute("aria-label"))!;
  const second = await page.context().newPage();
  await second.goto(`/links?workspace=${agency.id}`);
  await expect(second.getByRole("button", { name: "Workspace: Agency" })).toBeVisible();
  await second.close();
  await page.reload();
  await expect(menu).toHaveAccessibleName(first);

  const link = await hoptrail.createLink({ url: "https://example.com/" });
  const invitation = await post<{ url: string }>("/invitations", { role: "editor" });
  await stranger.goto(invitation.url);
  await stranger.getByLabel("Your name").fill("Mei");
  await stranger.getByLabel("E-mail").fill("mei@example.com");
  await stranger.getByLabel("Password").fill("a password of her own");
  await stranger.keyboard.press("Enter");
  await expect(stranger.getByRole("link", { name: "New link" })).toBeVisible();
  const { user } = (await (await stranger.request.get("/api/v1/me")).json()) as { user: { id: string } };
  const makeMei = async (role: string) =>
    expect(await page.request.patch(`/api/v1/members/${user.id}`, { data: { role } })).toBeOK();

  watch.allowStatus(403);
  await stranger.goto(`/links/${link.id}`);
  await stranger.getByLabel("Title").fill("Mine");
  await makeMei("viewer");
  await stranger.keyboard.press("Enter");
  await expect(stranger.getByLabel("Title")).toBeDisabled();
  await expect(stranger.getByLabel("Title")).toHaveValue("Mine");
  await expect(stranger.getByRole("button", { name: "Save changes" })).toBeHidden();
  await stranger.getByRole("button", { name: "Discard" }).click();

  await stranger.getByRole("navigation").getByRole("link", { name: "Export", exact: true }).click();
  const download = stranger.waitForEvent("download");
  await stranger.getByRole("button", { name: "Download: Links" }).click();
  await stranger.getByRole("menuitem", { name: /CSV/ }).click();
  expect((await download).suggestedFilename()).toMatch(/links.*\.csv$/);

  // A page that is left alone learns of a new role too.
  await makeMei("editor");
  await expect(stranger.getByRole("navigation").getByRole("link", { name: "Import and export" })).toBeVisible();
});
