import codes from "i18n-iso-countries/codes.json";
import { expect, test } from "vitest";
import atlas from "world-atlas/countries-110m.json";
import { smallPlaces } from "./small-places";

test("every country has either a shape or a dot", () => {
  const shapes = new Set(atlas.objects.countries.geometries.map((shape) => ("id" in shape ? shape.id : undefined)));
  // Kosovo's shape is found by its name.
  const undrawn = codes.filter(([code, , number]) => code !== "XK" && !shapes.has(number)).map(([code]) => code);
  expect(Object.keys(smallPlaces).sort()).toEqual(undrawn.sort());
});
