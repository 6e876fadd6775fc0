import { execFileSync } from "node:child_process";
import { expect, type Page } from "@playwright/test";
import { agents } from "./agents";
import type { Hoptrail, Link, Visitor } from "./hoptrail";

/** Addresses that the file of writeCities knows. */
export const places = { london: "81.2.69.142", berlin: "85.214.10.20", munich: "85.214.11.20", shanghai: "101.80.1.2" };

export function writeCities(file: string) {
  execFileSync("go", ["run", "-ldflags=-w", "./cities", file], { cwd: import.meta.dirname, stdio: "inherit" });
}

export async function clickMany(hoptrail: Hoptrail, shortUrl: string, count: number, visitor: Visitor) {
  await Promise.all(Array.from({ length: count }, () => hoptrail.click(shortUrl, visitor)));
}

/** Imports clicks that one desktop browser made on a link at the given times. */
export async function addPastClicks(hoptrail: Hoptrail, link: Link, times: Date[]) {
  const rows = times.map((time) => `${link.slug},${time.toISOString()},${places.shanghai},"${agents.windows}",`);
  const response = await fetch(`${hoptrail.adminUrl}/api/v1/imports/clicks`, {
    method: "POST",
    headers: { Authorization: `Bearer ${hoptrail.key}` },
    body: ["slug,time,ip,user_agent,referrer", ...rows].join("\n"),
  });
  expect(await response.json()).toMatchObject({ created: times.length });
}

/** The parts of the Analytics page, and of a shared report. */
export function analyticsOn(page: Page) {
  const card = (name: string) => page.getByRole("region", { name, exact: true });
  const tile = (name: string) =>
    page
      .getByRole("group", { name: "Totals" })
      .getByRole("button")
      .filter({ has: page.getByText(name, { exact: true }) });
  return {
    card,
    tile,
    /** The bar of a card whose name starts with the text. */
    row: (cardName: string, text: string) => card(cardName).getByRole("button", { name: new RegExp(`^${text}`) }),
    openTab: (name: string) => page.getByRole("tab", { name, exact: true }).click(),
    pickRange: async (preset: string) => {
      await page.getByRole("button", { name: /^Date range/ }).click();
      await page.getByRole("button", { name: preset, exact: true }).click();
    },
    /** Chooses a filter in the menu that has just been opened. */
    pickFilter: async (dimension: string, value: string) => {
      await page.getByRole("option", { name: dimension, exact: true }).click();
      await page.getByRole("option", { name: value }).click();
      await page.keyboard.press("Escape");
    },
    expectTotals: async (totals: Record<string, number>) => {
      for (const [name, total] of Object.entries(totals))
        await expect(tile(name).locator("data")).toHaveText(String(total));
    },
    /** Checks all the bars of a card, in order, each by a part of its name and by its number. */
    expectRows: async (cardName: string, rows: [name: string, count: number][]) => {
      const items = card(cardName).getByRole("listitem");
      await expect(items.locator("data")).toHaveText(rows.map(([, count]) => String(count)));
      await expect(items).toContainText(rows.map(([name]) => name));
    },
  };
}
