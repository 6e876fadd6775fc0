import { startDns } from "./support/dns";
import { test as base, expect, expectAccessible } from "./support/test";

const test = base.extend<{ dns: Awaited<ReturnType<typeof startDns>> }>({
  dns: async ({}, use) => {
    const dns = await startDns();
    await use(dns);
    dns.close();
  },
  // The authority is a site that speaks no ACME, so every order fails.
  serveFlags: ({ dns, destination }, use) =>
    use({
      domain: "go.test",
      "https-listen": "127.0.0.1:0",
      "acme-directory": destination,
      "dns-resolver": dns.address,
    }),
});

test("an owner sees what a domain lacks, and takes it from a workspace that only registered it", async ({
  page,
  dns,
  watch,
}) => {
  const host = "go.brand.test";
  dns.set("go.test", "A", "127.0.0.1");
  const made = await page.request.post("/api/v1/workspaces", { data: { name: "Squatter" } });
  const headers = { "X-Workspace": ((await made.json()) as { id: string }).id };
  await expect(await page.request.post("/api/v1/domains", { headers, data: { host } })).toBeOK();

  await page.goto("/settings/domains");
  const dialog = page.getByRole("dialog");
  const add = async (name: string) => {
    await page.getByRole("button", { name: "Add domain" }).click();
    await page.getByLabel("Domain", { exact: true }).fill(name);
    await dialog.getByRole("button", { name: "Add domain" }).click();
  };
  watch.allowStatus(409);
  await add(host);
  await expect(dialog).toContainText(`Is ${host} yours?`);
  await dialog.getByRole("button", { name: "Verify and take over" }).click();
  await expect(dialog.getByRole("alert")).toContainText("DNS has no TXT record");
  await expectAccessible(page);
  dns.set(`_hoptrail.${host}`, "TXT", await dialog.getByText(/^hoptrail-/).innerText());
  await dialog.getByRole("button", { name: "Verify and take over" }).click();

  const row = page.getByRole("listitem").filter({ has: page.getByTitle(host, { exact: true }) });
  await expect(row).toContainText(/No DNS record.*Proven.*CNAME.*go\.brand\.test.*go\.test/);
  await expect(row).toContainText(/No valid certificate.*The order did not go through/, { timeout: 30_000 });
  for (const [address, state] of [
    ["127.0.0.9", "DNS points elsewhere"],
    ["127.0.0.1", "DNS ready"],
  ] as const) {
    dns.set(host, "A", address);
    await row.getByRole("button", { name: "Check now" }).click();
    await expect(row).toContainText(new RegExp(`${state}.*Leads to ${address}`));
  }
  await expect(row).not.toContainText("CNAME");

  await add("new.brand.test");
  await expect(page.getByRole("listitem").filter({ hasText: "new.brand.test" })).toContainText(
    /Not proven.*TXT.*_hoptrail\.new\.brand\.test/,
  );
  await add(host);
  await expect(dialog.getByRole("alert")).toContainText("already registered");

  await page.evaluate(() => localStorage.setItem("hoptrail.language", "zh"));
  await page.reload();
  await expect(row).toContainText("未能向证书颁发机构完成申请");
  await page.goto("/single-sign-on?problem=disk_full");
  await expect(page.getByRole("alert")).toContainText("磁盘已满");
});
