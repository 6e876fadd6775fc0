import { expect, test } from "./support/test";

// The browser tests have no Kafka, so the warnings are added to the server's answer. The cluster tests raise real ones.
const warnings = [
  { code: "few_replicas", message: "", have: 1, want: 3 },
  { code: "few_in_sync", message: "", have: 1, want: 2 },
  { code: "foreign_topic", message: "", have: 0, want: 0 },
  { code: "foreign_clicks", message: "", have: 0, want: 0 },
  { code: "from_a_later_version", message: "Something else is wrong.", have: 0, want: 0 },
];

test("the pipeline card shows each warning, also one that it does not know", async ({ page }) => {
  await page.route("**/api/v1/admin/pipeline", async (route) => {
    const health = (await (await route.fetch()).json()) as object;
    await route.fulfill({ json: { ...health, warnings } });
  });
  await page.goto("/settings/instance");
  for (const text of [
    "has 1 of the 3 replicas",
    "min.insync.replicas to 2",
    "belongs to another install",
    "holds clicks of another install",
    "Something else is wrong.",
  ]) {
    await expect(page.getByText(text)).toBeVisible();
  }
});
