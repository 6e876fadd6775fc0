import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, test } from "./support/test";

const folder = path.join(tmpdir(), `hoptrail-backups-${process.pid}`);
test.use({ serveFlags: { "backup-dir": folder } });
test.afterEach(() => rmSync(folder, { recursive: true, force: true }));

test("the admin sees when a backup last worked, and how to schedule what is off", async ({ page, hoptrail }) => {
  await expect.poll(async () => JSON.stringify(await hoptrail.api("GET", "/admin/pipeline"))).toContain('"backup"');
  await page.goto("/settings/data");
  await expect(page.getByRole("listitem").filter({ hasText: "Scheduled backup" })).toContainText("Last worked");
  await expect(page.getByText("start Hoptrail with --geoip-update")).toBeVisible();
});
