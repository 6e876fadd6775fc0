import { expect, test } from "vitest";
import { clockOf, instantOf } from "./moment";

test.each([
  ["2030-01-15T09:00", "Europe/Berlin", "2030-01-15T08:00:00.000Z"],
  ["2030-07-15T09:00", "Europe/Berlin", "2030-07-15T07:00:00.000Z"],
  ["2030-01-01T00:00", "Asia/Kathmandu", "2029-12-31T18:15:00.000Z"],
  ["2030-01-01T00:00", "UTC", "2030-01-01T00:00:00.000Z"],
])("%s typed in %s is %s, and is shown as it was typed", (clock, zone, instant) => {
  expect(instantOf(clock, zone)).toBe(instant);
  expect(clockOf(instant, zone)).toBe(clock);
});

test("another zone moves a saved time's clock, and not a typed one's", () => {
  expect(clockOf("2030-06-01T03:00:30Z", "Asia/Tokyo")).toBe("2030-06-01T12:00");
  expect(instantOf("2030-06-01T03:00:30Z", "Asia/Tokyo")).toBe("2030-06-01T03:00:30Z");
  expect(clockOf("2030-06-01T03:00", "Asia/Tokyo")).toBe("2030-06-01T03:00");
});
