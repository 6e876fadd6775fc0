import { expect, test } from "vitest";
import { bucketSpan, intervalsFor, isRunning, spanOf, weekdaysOf } from "./range";

const now = Date.parse("2025-03-31T20:10:30Z");

test.each([
  ["today", "UTC", "2025-03-31", "2025-03-31"],
  ["today", "Asia/Shanghai", "2025-04-01", "2025-04-01"],
  ["7d", "Europe/Berlin", "2025-03-25", "2025-03-31"],
  ["last_month", "UTC", "2025-02-01", "2025-02-28"],
  ["last_month", "Asia/Shanghai", "2025-03-01", "2025-03-31"],
  ["last_week", "UTC", "2025-03-24", "2025-03-30"],
  ["12m", "UTC", "2024-04-01", "2025-03-31"],
  ["hour", "UTC", "2025-03-31T19:11:00.000Z", "2025-03-31T20:11:00.000Z"],
  ["24h", "Asia/Kathmandu", "2025-03-30T20:15:00.000Z", "2025-03-31T20:15:00.000Z"],
] as const)("%s in %s runs from %s to %s", (preset, zone, from, to) => {
  expect(spanOf(preset, zone, now)).toEqual({ from, to });
});

test("each preset starts with an interval that suits it", () => {
  const presets = ["hour", "today", "7d", "90d", "year"] as const;
  const usual = presets.map((preset) => intervalsFor(spanOf(preset, "UTC", now)).usual);
  expect(usual).toEqual(["minute", "hour", "day", "day", "week"]);
});

test("a day runs until it has ended in its own zone", () => {
  const day = { from: "2025-03-31", to: "2025-03-31" };
  expect([isRunning(day, "UTC", now), isRunning(day, "Asia/Shanghai", now)]).toEqual([true, false]);
});

test("a heat map has a row for each weekday that the range has reached", () => {
  const rows = (preset: "today" | "24h" | "month" | "7d") =>
    weekdaysOf(spanOf(preset, "Asia/Shanghai", now), "Asia/Shanghai", now);
  expect([rows("today"), rows("24h"), rows("month"), rows("7d")]).toEqual([[1], [0, 1], [1], [0, 1, 2, 3, 4, 5, 6]]);
});

test("zooming in on a bucket selects just that bucket", () => {
  const week = bucketSpan("2025-03-24T00:00:00+01:00", "2025-03-31T00:00:00+02:00", "week");
  expect(week).toEqual({ from: "2025-03-24", to: "2025-03-30" });
  const hour = { from: "2025-10-26T02:00:00+02:00", to: "2025-10-26T02:00:00+01:00" };
  expect(bucketSpan(hour.from, hour.to, "hour")).toEqual(hour);
});
