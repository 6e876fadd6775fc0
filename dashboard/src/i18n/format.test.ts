import { expect, test } from "vitest";
import { formats } from "./format";

const en = formats("en-US");
const zh = formats("zh-CN");

test("small counts stay exact and large ones are shortened", () => {
  expect([9999, 12_345].map(en.compact)).toEqual(["9,999", "12.3K"]);
  expect(zh.compact(12_345)).toBe("1.2万");
  expect([0, 999, 1500, 2e9].map(en.bytes)).toEqual(["0 B", "999 B", "1.5 kB", "2 GB"]);
});

test("countries and languages have names, and anything else is shown as it came", () => {
  expect([en.country("DE"), zh.country("DE"), en.language("de")]).toEqual(["Germany", "德国", "German"]);
  expect([en.country(""), en.language("<b>")]).toEqual(["", "<b>"]);
});

test("a time is told in its largest whole unit", () => {
  const seconds = [-20, -150, -90_000, 7300];
  expect(seconds.map((s) => en.ago(s * 1000, 0))).toEqual(["now", "2 minutes ago", "yesterday", "in 2 hours"]);
});
