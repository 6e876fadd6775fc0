import icons from "simple-icons/icons.json";
import { expect, test } from "vitest";
import { brands } from "./brand-icon";

test("no bundled icon comes under a licence of its own", () => {
  const bundled = new Set([...brands.values()].map((icon) => icon.slug));
  expect(icons.filter((icon) => bundled.has(icon.slug) && "license" in icon)).toEqual([]);
});
