import { expect, test } from "./support/test";

// A stage takes half a minute to count as stuck, so the server's answer is edited. The cluster tests make a real one.
test("the pipeline card shows a stuck stage, and the whole cause of a failing job on a phone", async ({ page }) => {
  const failure = `${"The click store cannot be used for now. ".repeat(8)}Put the store back.`;
  await page.route("**/api/v1/admin/pipeline", async (route) => {
    const health = (await (await route.fetch()).json()) as { stages: object[]; checked_at: string };
    const at = health.checked_at;
    const stages = health.stages.map((stage) => ({ ...stage, trouble: "stuck" }));
    const jobs = [
      { name: "rollups", ran_at: at, failed_at: at, failing: true, failure },
      { name: "verdicts", ran_at: at, succeeded_at: at, stopped: true },
    ];
    await route.fulfill({ json: { ...health, stages, jobs } });
  });
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("/settings/instance");
  for (const text of ["Stuck", "Failing", "Not running"])
    await expect(page.getByText(text, { exact: true })).toBeVisible();
  await expect(page.getByText("The statistics are behind")).toBeVisible();
  const detail = page.getByText(failure).locator("..");
  expect(await detail.evaluate((element) => element.scrollHeight - element.clientHeight)).toBe(0);
});
