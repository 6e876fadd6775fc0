import { expect, test } from "./support/test";

for (const password of [undefined, "the old one"]) {
  test(`a reload asks again for a typed password, on a link with ${password ?? "none"}`, async ({ page, hoptrail }) => {
    const link = await hoptrail.createLink({ url: "https://example.com/", password });
    const field = page.getByLabel("New password");
    const save = page.getByRole("button", { name: "Save changes" });
    await page.goto(`/links/${link.id}`);
    await page.getByLabel("Title").fill("Members only");
    await page.locator("summary", { hasText: "Password" }).click();
    await page.getByRole("switch", { name: "Ask visitors for a password" }).check();
    await field.fill("open sesame");
    const stored = await page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));
    expect(stored).toContain("Members only");
    expect(stored).not.toContain("sesame");

    page.on("dialog", (dialog) => void dialog.accept());
    await page.reload();
    await save.click();
    await expect(field).toBeFocused();
    await field.fill("open sesame");
    await save.click();
    await expect(save).toBeHidden();
    const visit = await page.request.post(link.short_url, { form: { password: "open sesame" }, maxRedirects: 0 });
    expect(visit.status()).toBe(303);
  });
}
