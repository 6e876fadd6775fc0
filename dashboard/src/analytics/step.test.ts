import { expect, test } from "vitest";
import { stepped } from "./step";

const now = Date.parse("2024-03-20T20:10:30Z");

test.each([
  ["today", -1, "yesterday"],
  ["yesterday", 1, "today"],
  ["7d", -1, { from: "2024-03-07", to: "2024-03-13" }],
  [{ from: "2024-03-07", to: "2024-03-13" }, 1, "7d"],
  ["month", -1, "last_month"],
  ["last_month", -1, { from: "2024-01-01", to: "2024-01-31" }],
  ["last_week", -1, { from: "2024-03-04", to: "2024-03-10" }],
  ["12m", -1, { from: "2022-04-01", to: "2023-03-31" }],
  [{ from: "2022-04-01", to: "2023-03-31" }, 1, "12m"],
  ["24h", -1, { from: "2024-03-18T21:00:00.000Z", to: "2024-03-19T21:00:00.000Z" }],
  ["all", -1, undefined],
  [{ from: "March", to: "April" }, -1, undefined],
] as const)("a step from %o by %i leads to %o", (range, by, want) => {
  expect(stepped(range, by, "UTC", now)).toEqual(want);
});
