import { createServer } from "node:http";
import { listen } from "./support/hoptrail";
import { expect, expectAccessible, test as base } from "./support/test";

const test = base.extend<{ site: string }>({
  site: async ({}, use) => {
    const server = createServer((request, response) => response.writeHead(request.url === "/gone" ? 404 : 200).end());
    await use(`http://${await listen(server)}`);
    server.close().closeAllConnections();
  },
});

test.use({ serveFlags: { "outbound-allow": "127.0.0.1", "check-every": "1s" } });

test("an owner turns checks on, finds a broken link, gives it a fallback and mends it", async ({
  page,
  hoptrail,
  site,
}) => {
  const gone = await hoptrail.createLink({ url: `${site}/gone`, slug: "spring" });
  await hoptrail.createLink({ url: `${site}/fine`, slug: "autumn" });
  await page.goto("/settings/alerts");
  await expect(page.getByText("sets --smtp and --mail-from")).toBeVisible();
  const form = page.getByRole("form", { name: "Alerts" });
  await form.getByRole("switch", { name: "Check destinations" }).click();
  await form.getByRole("button", { name: "Save" }).click();
  await expect(form.getByText("Nobody gets these alerts yet")).toBeVisible();
  await expectAccessible(page);

  await form.getByRole("link", { name: "Show broken links" }).click();
  await expect(async () => {
    await page.reload();
    await expect(page.getByTitle(/it answers 404/)).toBeVisible({ timeout: 2000 });
  }).toPass();
  await expect(page.getByText("/autumn")).toBeHidden();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Broken", pressed: true }).click();
  await expect(page.getByText("/autumn").first()).toBeVisible();

  await page.goto(`/links/${gone.id}`);
  await page.getByText("Redirect and tracking").click();
  await page.getByLabel("Fallback while the destination is broken").fill(`${site}/home`);
  await page.getByRole("button", { name: /^Save/ }).click();
  await expect(page.getByText("Its visitors go to the fallback")).toBeVisible();
  await page.getByRole("textbox", { name: /^Destination/ }).fill(`${site}/new`);
  await page.getByRole("button", { name: /^Save/ }).click();
  await expect(page.getByText("has been broken since")).toBeHidden();
});
