import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, get, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { agents } from "./agents";
import { binary } from "./build";

export interface Link {
  id: string;
  url: string;
  slug: string;
  short_url: string;
  [field: string]: unknown;
}

export interface Visitor {
  agent?: string;
  /** Sent as X-Forwarded-For, which the server believes from loopback. */
  ip?: string;
  referrer?: string;
  language?: string;
}

/** Starts a server on a free loopback port, and returns its host and port. */
export async function listen(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** One `hoptrail serve` with a data folder of its own. */
export class Hoptrail {
  readonly key = "browser-tests-0123456789abcdef0123456789abcdef";
  readonly data = mkdtempSync(path.join(tmpdir(), "hoptrail-"));
  linksUrl = "";
  adminUrl = "";
  setupUrl = "";
  /** All that the server has printed. */
  output = "";

  private server?: ChildProcess;
  private readonly env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("HOPTRAIL_"))),
    HOPTRAIL_DATA: this.data,
  };

  /** Runs another command on the same data folder, and returns what it printed. */
  async run(...args: string[]) {
    return (await promisify(execFile)(binary, args, { env: this.env })).stdout;
  }

  async start(args: string[]) {
    const probes = [createServer(), createServer()];
    const [links, admin] = await Promise.all(probes.map(listen));
    await Promise.all(probes.map((probe) => once(probe.close(), "close")));
    this.linksUrl = `http://${links}`;
    this.adminUrl = `http://${admin}`;
    const env = {
      ...this.env,
      HOPTRAIL_LISTEN: links,
      HOPTRAIL_ADMIN_LISTEN: admin,
      HOPTRAIL_INITIAL_API_KEY: this.key,
      // No DNS is served there, so no check of a domain reaches a real resolver.
      HOPTRAIL_DNS_RESOLVER: admin,
      HOPTRAIL_TRUSTED_PROXIES: "127.0.0.0/8",
    };
    const server = (this.server = spawn(binary, ["serve", ...args], { env }));
    this.setupUrl = await new Promise((resolve, reject) => {
      const read = (chunk: Buffer) => {
        this.output += chunk.toString();
        const printed = /(http\S+\/setup\?token=\S+)\s/.exec(this.output)?.[1];
        if (printed) resolve(printed);
      };
      server.stdout.on("data", read);
      server.stderr.on("data", read);
      server.on("close", () => reject(new Error(`hoptrail ended at its start:\n${this.output}`)));
    });
  }

  async stop() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
    rmSync(this.data, { recursive: true });
  }

  /** Calls a route, given without /api/v1, with full rights in the first workspace. A refusal fails the test. */
  async api<T = Record<string, unknown>>(method: string, route: string, body?: unknown) {
    const response = await fetch(`${this.adminUrl}/api/v1${route}`, {
      method,
      headers: { Authorization: `Bearer ${this.key}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${route} answered ${response.status}: ${text}`);
    return (text ? JSON.parse(text) : undefined) as T;
  }

  createLink(fields: { url: string } & Record<string, unknown>) {
    return this.api<Link>("POST", "/links", fields);
  }

  /** Makes links to https://example.com/0, /1 and so on, in batches of the largest size that the API takes. */
  async createLinks(count: number, fields: Record<string, unknown> = {}) {
    const links = Array.from({ length: count }, (_, n) => ({ url: `https://example.com/${n}`, ...fields }));
    while (links.length > 0) await this.api("POST", "/links/batch", { links: links.splice(0, 1000) });
  }

  /** Visits a short URL on any domain, always through loopback, and does not follow the redirect. */
  async click(shortUrl: string, visitor: Visitor = {}) {
    const { host, pathname, search } = new URL(shortUrl);
    const headers = Object.entries({
      Host: host,
      "User-Agent": visitor.agent ?? agents.windows,
      Accept: "text/html,*/*",
      "Accept-Language": visitor.language ?? "en-US",
      "X-Forwarded-For": visitor.ip,
      Referer: visitor.referrer,
    }).filter(([, value]) => value !== undefined);
    const request = get(this.linksUrl + pathname + search, { headers: Object.fromEntries(headers) });
    const [response] = (await once(request, "response")) as [IncomingMessage];
    response.resume();
    return { status: response.statusCode, location: response.headers.location };
  }

  /** Waits until the first workspace's last 30 days have these totals. */
  async counted(totals: { clicks?: number; visitors?: number; bots?: number; conversions?: number }) {
    await expect.poll(() => this.api("GET", "/stats/summary")).toMatchObject(totals);
  }
}
