import { expect, test } from "vitest";
import { changesOf, draftOf } from "./draft";
import { basedOn, edited, editsSince } from "./edits";

const savedWith = (...tags: string[]) => ({ ...draftOf(), tags });

test("only the user's own tag changes are sent, also after the saved tags have changed", () => {
  const saved = savedWith("a", "colleague");
  const draft = edited(saved, { tagsBefore: ["a", "gone"], tags: ["gone", "mine"] });
  expect(draft.tags).toEqual(["colleague", "mine"]);
  expect(changesOf(draft, saved, "UTC")).toEqual({ add_tags: ["mine"], remove_tags: ["a"] });
});

test("a tag that is taken back during a save stays taken back", () => {
  const sent = { title: "Plan", tagsBefore: ["a"], tags: ["a", "b"] };
  const later = editsSince(sent, savedWith(...sent.tags), { ...sent, tags: ["a"] });
  const saved = savedWith("a", "b");
  expect(changesOf(edited(saved, later), saved, "UTC")).toEqual({ remove_tags: ["b"] });
  expect(editsSince(sent, savedWith(...sent.tags), sent)).toEqual({});
});

test("an alias that is added during a rename leaves the old slug's alias alone", () => {
  const before = { ...draftOf(), slug: "poster", aliases: ["gone"] };
  const sent = { slug: "spring" };
  const later = editsSince(sent, before, { ...sent, ...basedOn(before, { aliases: ["mine"] }) });
  const saved = { ...before, slug: "spring", aliases: ["gone", "poster"] };
  expect(edited(saved, later).aliases).toEqual(["poster", "mine"]);
  expect(changesOf(edited(saved, later), saved, "UTC")).toEqual({ add_aliases: ["mine"], remove_aliases: ["gone"] });
});
