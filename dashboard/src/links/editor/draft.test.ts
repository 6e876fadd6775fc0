import { expect, test } from "vitest";
import type { ShortLink } from "../api";
import { changesOf, draftOf } from "./draft";

const saved = draftOf({
  url: "https://example.com/q3%20plan.pdf?off=15%25",
  expires_at: "2030-06-01T03:00:30Z",
  max_clicks: 5,
  rules: [{ url: "https://example.com/de", languages: ["de"], until: "2030-01-01T00:00:00Z" }],
} as ShortLink);

test("editing the title sends only the title, in whichever zone", () => {
  expect(changesOf({ ...saved, title: "Plan" }, saved, "Asia/Tokyo")).toEqual({ title: "Plan" });
});

test("an emptied field is cleared, and an untouched password is kept", () => {
  const emptied = { ...saved, expires_at: "", max_clicks: "", rules: [], password: "" };
  expect(changesOf(emptied, saved, "UTC")).toEqual({ expires_at: null, max_clicks: null, rules: [] });
  expect(changesOf({ ...saved, password: null }, saved, "UTC")).toEqual({ password: null });
});
