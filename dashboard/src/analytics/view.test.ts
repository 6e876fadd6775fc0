import { expect, test } from "vitest";
import { parseSearch, stringifySearch } from "@/app/search";
import { withValues } from "./filters";
import { definitionOf, viewOf } from "./saved-view";
import { parseView, searchOf } from "./view";

const viewAt = (query: string) => parseView(parseSearch(query));

test.each([
  "?tz=UTC",
  "?range=7d&tz=Asia%2FShanghai&tag=%E6%98%A5%E8%8A%82&compare=year&metric=revenue&currency=EUR&workspace=2",
  "?from=2025-03-01&to=2025-03-31&tz=UTC&country=DE&country=&device.not=desktop&traffic=all&interval=week&tab=city&tab=os",
  "?tz=UTC&channel=email&versus=destination.not%3Dhttps%3A%2F%2Fexample.com%2F%3Fa%3Db&table=clicks",
  "?tz=UTC&compare=segment",
  "?range=last_week&tz=UTC&compare=weekday&rank=change",
  "?tz=UTC&compare_from=2024-11-29&compare_to=2024-12-02",
])("the address %s is its view, and the view its address", (query) => {
  expect(stringifySearch(searchOf(viewAt(query)))).toBe(query);
});

test.each([
  "?range=7d&tz=UTC&tag=a&country.not=DE&compare=weekday&metric=revenue&rank=change&currency=EUR&interval=hour",
  "?from=2025-03-01&to=2025-03-31&tz=UTC&traffic=bot&compare_from=2024-11-29&compare_to=2024-12-02",
  "?tz=UTC&versus=channel%3Demail",
])("the view %s opens as it was saved", (query) => {
  expect(stringifySearch(searchOf(viewOf(definitionOf(viewAt(query)))))).toBe(query);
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
