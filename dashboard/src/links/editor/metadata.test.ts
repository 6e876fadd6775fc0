import { expect, test } from "vitest";
import { hasLongNumber, parseMetadata } from "./metadata";

test("metadata is an object or nothing", () => {
  expect(parseMetadata(' {"plan": "pro"} ')).toEqual({ plan: "pro" });
  expect(parseMetadata(" ")).toBeNull();
  for (const text of ["[1]", "null", "7", "{plan: pro}"]) expect(parseMetadata(text)).toBeUndefined();
});

test("a number that would be rounded is found, but not one in quotes", () => {
  for (const n of ["9007199254740993", "-1e+22", "0.12345678901234567"]) expect(hasLongNumber(`{"n":${n}}`)).toBe(true);
  for (const n of ['"9007199254740993"', '"\\"9007199254740993"', "123456789012345", "19.99", "true"])
    expect(hasLongNumber(`{"n":${n}}`)).toBe(false);
});
