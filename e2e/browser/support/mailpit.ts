import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import path from "node:path";
import { expect } from "@playwright/test";
import { listen } from "./hoptrail";

/** A real Mailpit on loopback. */
export class Mailpit {
  smtp = "";
  private api = "";
  private server?: ChildProcess;

  async start() {
    const cwd = path.resolve(import.meta.dirname, "../../..");
    const program = execFileSync("go", ["run", "./e2e/services/cmd", "mailpit"], { cwd, encoding: "utf8" }).trim();
    const probes = [createServer(), createServer()];
    const [smtp, web] = (await Promise.all(probes.map(listen))) as [string, string];
    await Promise.all(probes.map((probe) => once(probe.close(), "close")));
    this.smtp = `smtp://${smtp}`;
    this.api = `http://${web}/api/v1`;
    const flags = ["--smtp", smtp, "--listen", web, "--disable-version-check", "--smtp-disable-rdns"];
    this.server = spawn(program, flags, { stdio: "ignore" });
    await expect(() => this.read("/messages")).toPass();
  }

  async stop() {
    if (this.server?.kill()) await once(this.server, "exit");
  }

  private async read<T>(route: string) {
    return (await (await fetch(this.api + route)).json()) as T;
  }

  /** Waits for a mail with these words in its subject, and returns its HTML. */
  async html(subject: string) {
    const route = `/search?query=${encodeURIComponent(`subject:"${subject}"`)}`;
    const newest = async () => (await this.read<{ messages: { ID: string }[] }>(route)).messages[0]?.ID;
    await expect.poll(newest).toBeDefined();
    return (await this.read<{ HTML: string }>(`/message/${await newest()}`)).HTML;
  }
}
