import { expect, test } from "vitest";
import { changesOf, draftOf } from "./draft";
import { edited, editsSince } from "./edits";

const savedWith = (...tags: string[]) => ({ ...draftOf(), tags });

test("only the user's own tag changes are sent, also after the saved tags have changed", () => {
  const saved = savedWith("a", "colleague");
  const draft = edited(saved, { tagsBefore: ["a", "gone"], tags: ["gone", "mine"] });
  expect(draft.tags).toEqual(["colleague", "mine"]);
  expect(changesOf(draft, saved, "UTC")).toEqual({ add_tags: ["mine"], remove_tags: ["a"] });
});

test("a tag that is taken back during a save stays taken back", () => {
  const sent = { title: "Plan", tagsBefore: ["a"], tags: ["a", "b"] };
  const later = editsSince(sent, sent.tags, { ...sent, tags: ["a"] });
  const saved = savedWith("a", "b");
  expect(changesOf(edited(saved, later), saved, "UTC")).toEqual({ remove_tags: ["b"] });
  expect(editsSince(sent, sent.tags, sent)).toEqual({});
});
