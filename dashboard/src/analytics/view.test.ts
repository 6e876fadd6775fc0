import { expect, test } from "vitest";
import { parseSearch, stringifySearch } from "@/app/search";
import { withValues } from "./filters";
import { parseView, searchOf } from "./view";

const viewAt = (query: string) => parseView(parseSearch(query));

test.each([
  "?tz=UTC",
  "?range=7d&tz=Asia%2FShanghai&tag=%E6%98%A5%E8%8A%82&compare=year&metric=revenue&currency=EUR&workspace=2",
  "?from=2025-03-01&to=2025-03-31&tz=UTC&country=DE&country=&device.not=desktop&traffic=all&interval=week&tab=city&tab=os",
  "?tz=UTC&channel=email&versus=destination.not%3Dhttps%3A%2F%2Fexample.com%2F%3Fa%3Db&table=clicks",
  "?tz=UTC&compare=segment",
])("the address %s is its view, and the view its address", (query) => {
  expect(stringifySearch(searchOf(viewAt(query)))).toBe(query);
});

test("what the page does not know falls back to the usual view", () => {
  expect(viewAt("?range=ever&metric=x&currency=euro&table=__proto__&versus=constructor=1&from=2025-01-01")).toEqual(
    viewAt(""),
  );
});

test("a value is never both kept and left out", () => {
  const { filters } = viewAt("?country=DE&country=AT");
  expect(withValues(filters, { dimension: "country", exclude: true }, ["DE"])).toEqual(
    viewAt("?country=AT&country.not=DE").filters,
  );
});
