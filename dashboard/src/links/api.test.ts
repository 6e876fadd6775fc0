import { expect, test } from "vitest";
import { readable } from "./api";

test.each([
  ["https://example.com/%E6%98%A5%E8%8A%82?q=a%20b%2F", "example.com/春节?q=a%20b%2F"],
  ["https://example.com/%B4%BA%BD%DA", "example.com/%B4%BA%BD%DA"],
  ["https://example.com/%E2%80%AEgpj.exe", "example.com/%E2%80%AEgpj.exe"],
  ["mailto:team@example.com", "mailto:team@example.com"],
])("%s reads as %s", (url, shown) => {
  expect(readable(url)).toBe(shown);
});
