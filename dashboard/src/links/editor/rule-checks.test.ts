import { expect, test } from "vitest";
import { defaultNumber, isNameTaken, isUnfinished } from "./rule-checks";

const named = (...names: string[]) => names.map((name, key) => ({ name, key, url: "" }));

test("a condition that saving would drop is unfinished", () => {
  const unfinished = [[], [{ key: " " }], [{ key: "a" }, { key: "", value: "b" }], { from: "", until: "" }];
  const finished = [undefined, ["DE"], [{ key: "a" }, { key: "" }], { from: "", until: "2026-01-01T00:00" }];
  expect(unfinished.map(isUnfinished)).toEqual([true, true, true, true]);
  expect(finished.map(isUnfinished)).toEqual([false, false, false, false]);
});

test("a rule with no name shows the name that it will get", () => {
  const rules = named("", "Rule 1", "", "");
  expect([0, 2, 3].map((place) => defaultNumber(rules, place))).toEqual([2, 3, 4]);
  expect(defaultNumber(named("Rule 2", ""), 1)).toBe(3);
});

test("only the later of two rules with one name is renamed", () => {
  const rules = named("Sale", "", "", "Sale ", "expired");
  expect(rules.map((_, place) => isNameTaken(rules, place))).toEqual([false, false, false, true, true]);
});
