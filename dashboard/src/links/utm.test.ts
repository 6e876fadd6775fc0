import { expect, test } from "vitest";
import { readUtm, tidyUtm, withUtm } from "./utm";

test.each([
  ["https://example.com", "https://example.com?utm_source=mail"],
  ["https://example.com/app?v=2#/home?x", "https://example.com/app?v=2&utm_source=mail#/home?x"],
  [
    "https://example.com/?f[size][]=s&t={slot}&q=a+b%20&print",
    "https://example.com/?f[size][]=s&t={slot}&q=a+b%20&print&utm_source=mail",
  ],
  ["https://example.com/?utm_source=a&b=1&utm_source=c", "https://example.com/?utm_source=mail&b=1"],
  [" example.com/sale\n", "example.com/sale?utm_source=mail"],
])("setting a value leaves the rest of %j as it is", (url, wanted) => {
  expect(withUtm(url, { utm_source: "mail" })).toBe(wanted);
});

test("an empty value removes the parameter, and the last one its question mark", () => {
  expect(withUtm("https://example.com/?utm_term=x#top", { utm_term: "" })).toBe("https://example.com/#top");
});

test.each(["a&b=c#d", "50% off + more ", "春节"])("%j is read back as it was typed", (value) => {
  expect(readUtm(withUtm("https://example.com/?a=1", { utm_campaign: value }), "utm_campaign")).toBe(value);
});

test("spellings of one name give one value", () => {
  expect([" Spring  Sale", "spring-sale", "SPRING SALE "].map(tidyUtm)).toEqual(Array(3).fill("spring-sale"));
});
