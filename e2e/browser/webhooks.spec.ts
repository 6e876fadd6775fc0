import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "./support/hoptrail";
import { expect, expectAccessible, test as base } from "./support/test";

interface Receiver {
  url: string;
  status: number;
  requests: { path?: string; id: unknown; body: string }[];
}

const test = base.extend<{ receiver: Receiver }>({
  receiver: async ({}, use) => {
    const receiver: Receiver = { url: "", status: 200, requests: [] };
    const server = createServer((request, response) => {
      void text(request).then((body) => {
        receiver.requests.push({ path: request.url, id: request.headers["webhook-id"], body });
        response.writeHead(receiver.status).end(receiver.status === 200 ? "ok" : "<b>Database is down</b>");
      });
    });
    receiver.url = `http://${await listen(server)}`;
    await use(receiver);
    server.close().closeAllConnections();
  },
});

test.use({ serveFlags: { "outbound-allow": "127.0.0.1" } });

test("an owner adds a webhook and a chat, reads the log and sends again", async ({
  page,
  hoptrail,
  receiver,
  watch,
}) => {
  watch.allowStatus(422);
  const sale = await hoptrail.createLink({ url: "https://example.com/sale", slug: "sale" });
  const other = await hoptrail.createLink({ url: "https://example.com/other", slug: "other" });
  const dialog = page.getByRole("dialog");
  const add = dialog.getByRole("button", { name: "Add webhook" });
  await page.goto("/settings/webhooks");
  await page.getByRole("button", { name: "Add webhook" }).click();
  await dialog.getByLabel("Name (optional)").fill("CRM");
  await dialog.getByLabel("Clicks", { exact: true }).check();
  await dialog.getByLabel("Or only these links").click();
  await page.getByRole("option", { name: "/sale" }).click();
  await dialog.getByLabel("URL").fill("http://127.0.0.2/crm");
  await page.setViewportSize({ width: 390, height: 700 });
  await add.click();
  await expect(dialog.getByRole("alert")).toContainText("--outbound-allow");
  await expect(dialog.getByRole("alert")).toBeInViewport();
  await dialog.getByLabel("URL").fill(`${receiver.url}/crm`);
  await expectAccessible(page);
  await add.dblclick();
  await expect(dialog.getByLabel("Signing secret", { exact: true })).toHaveValue(/^whsec_/);
  await dialog.getByRole("button", { name: "Done" }).click();

  receiver.status = 500;
  await page.getByRole("button", { name: "Actions for CRM" }).click();
  await page.getByRole("menuitem", { name: "Send a test" }).click();
  await dialog.getByRole("button", { name: /Test.*Failed/ }).click();
  await expect(dialog.getByText("<b>Database is down</b>")).toBeVisible();
  receiver.status = 200;
  await dialog.getByRole("button", { name: "Send again" }).click();
  await expect(dialog.getByRole("button", { name: /Test.*Delivered/ })).toBeVisible();
  expect(receiver.requests[1]).toEqual(receiver.requests[0]);
  await hoptrail.click(other.short_url);
  await hoptrail.click(sale.short_url);
  await expect(dialog.getByRole("button", { name: /Clicks: 1.*Delivered/ })).toBeVisible();
  expect(receiver.requests.slice(2).map(({ body }) => body)).toEqual([expect.stringContaining('"slug":"sale"')]);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Close" }).click();

  const language = page.getByRole("form", { name: "Language of messages" });
  await language.getByRole("combobox").selectOption("zh");
  await language.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved.").first()).toBeVisible();
  await page.getByRole("button", { name: "Add webhook" }).click();
  await dialog.getByLabel("Send to").selectOption("wecom");
  await dialog.getByLabel("URL").fill(`${receiver.url}/send?key=the-chats-key`);
  await add.click();
  await expect(page.getByText("WeCom · Conversions, Link created")).toBeVisible();
  await expect(page.getByText("the-chats-key")).toBeHidden();
  await page.getByRole("button", { name: /Actions for http/ }).click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await dialog.getByLabel("Name (optional)").fill("Team");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toBeHidden();

  receiver.status = 410;
  await hoptrail.createLink({ url: "https://example.com/new" });
  await expect(page.getByText("The receiver answered 410 Gone")).toBeVisible({ timeout: 20_000 });
  expect(receiver.requests.at(-1)?.path).toBe("/send?key=the-chats-key");
  expect(receiver.requests.at(-1)?.body).toContain("新建链接");
  await page.getByRole("button", { name: "Actions for CRM" }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("button", { name: "Log of CRM" })).toBeHidden();
});
