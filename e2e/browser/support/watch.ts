import { AxeBuilder } from "@axe-core/playwright";
import { expect, type BrowserContext, type Page } from "@playwright/test";

/** Collects what no page may do: log an error, break the Content-Security-Policy, or ask another host. */
export class Watch {
  readonly faults: string[] = [];
  private readonly refusals = new Set<string>();

  /** Says that the test provokes this status. Chromium logs every failed request as an error. */
  allowStatus(status: number) {
    this.refusals.add(String(status));
  }

  follow(context: BrowserContext) {
    context.on("weberror", (error) => this.faults.push(`uncaught: ${error.error().stack}`));
    // Chromium reports each violation of the policy as a console error too.
    context.on("console", (message) => {
      const { url } = message.location();
      const status = /^Failed to load resource: .* status of (\d+)/.exec(message.text())?.[1] ?? "";
      const expected = this.refusals.has(status) || (status === "401" && url.endsWith("/api/v1/me"));
      if (message.type() === "error" && !expected) this.faults.push(`console: ${message.text()} (${url})`);
    });
    context.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      if (protocol.startsWith("http") && hostname !== "127.0.0.1") this.faults.push(`outside: ${request.url()}`);
    });
  }
}

/** Fails on axe's serious and critical findings. Every test ends with it; call it too while a dialog is open. */
export async function expectAccessible(page: Page) {
  // Old numbers are dimmed while new ones load, so the page is judged once it has come to rest.
  await expect(async () => {
    const { violations } = await new AxeBuilder({ page })
      .options({ resultTypes: ["violations"] })
      .setLegacyMode()
      .analyze();
    const findings = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    expect(findings, `axe on ${page.url()}`).toEqual([]);
  }).toPass({ timeout: 30_000 });
}
