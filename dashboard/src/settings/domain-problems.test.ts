import { expect, test } from "vitest";
import orders from "../../../internal/certs/schedule.go?raw";
import certificates from "../../../internal/certs/status.go?raw";
import dns from "../../../internal/dnscheck/dnscheck.go?raw";
import checks from "../../../internal/domains/check.go?raw";
import { problemInChinese } from "./domain-problems";

test("every problem that the server can have with a domain is told in Chinese", () => {
  const said = [...(orders + certificates + dns + checks).matchAll(/Problem\b.*?"(.+?)"/g)];
  expect(said.length).toBeGreaterThanOrEqual(14);
  for (const [, format = ""] of said) {
    expect(problemInChinese(format.replace(/%[sv]/g, "go.test")), format).toMatch(/\p{Script=Han}/u);
  }
});

test("names and the authority's own words are kept", () => {
  expect(problemInChinese("The server at 192.0.2.1:443 shows no certificate for go.test.")).toBe(
    "192.0.2.1:443 上的服务器没有 go.test 的证书。",
  );
  expect(problemInChinese("The authority refused: no valid A records")).toMatch(/：no valid A records$/);
  expect(problemInChinese("Something new.")).toBe("Something new.");
});
