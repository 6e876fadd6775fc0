import { expect, test } from "vitest";
import { parseSearch, stringifySearch } from "./search";

test("a view survives its address, with ids, empty values and lists as they were", () => {
  const view = { link: "9007199254740993", country: ["DE", ""], "device.not": "true", tag: 'a&b "春"' };
  expect(parseSearch(stringifySearch({ ...view, unset: undefined }))).toEqual(view);
});
