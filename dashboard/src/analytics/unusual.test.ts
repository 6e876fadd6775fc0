import { expect, test } from "vitest";
import { unusualDays } from "./unusual";

const daysOf = (values: number[]) => values.map((value) => ({ value, unfinished: false }));
const calm = [100, 110, 95, 104, 90, 108, 99];

test("a spike and a dip are marked, but not the days that follow them", () => {
  expect(unusualDays(daysOf([...calm, 400, 390, ...calm, 10, ...calm]))).toEqual([
    { index: 7, rise: true },
    { index: 16, rise: false },
  ]);
});

test.each([
  ["calm days", [...calm, ...calm]],
  ["quiet weekends", Array.from({ length: 28 }, (_, day) => (day % 7 > 4 ? 20 : 200))],
  ["a few clicks", [0, 0, 1, 0, 6, 0, 0, 2]],
  ["too few days to know the usual", [100, 100, 900]],
])("%s get no mark", (_, values) => expect(unusualDays(daysOf(values))).toEqual([]));

test("a running day is marked only once it is high", () => {
  const today = (value: number) => unusualDays([...daysOf(calm), { value, unfinished: true }, { unfinished: false }]);
  expect(today(3)).toEqual([]);
  expect(today(400)).toEqual([{ index: 7, rise: true }]);
});

test("two orders on a day with usually none are no spike in revenue", () => {
  expect(unusualDays(daysOf([0, 0, 50, 0, 100, 0, 0]), 50)).toEqual([]);
});
