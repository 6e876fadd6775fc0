import { observable } from "@/app/preference";
import { apartFrom, type Draft } from "./draft";

/** What the user has changed in a link. The rest follows the saved link, which a colleague may change meanwhile. */
export interface Edits extends Partial<Draft> {
  /** The saved tags at the time of the edit to `tags`. Only the difference between the two is the user's. */
  tagsBefore?: string[];
}

/** The saved link with the user's edits on it. */
export function edited(saved: Draft, { tags = [], tagsBefore = [], ...rest }: Edits): Draft {
  const kept = apartFrom(saved.tags, apartFrom(tagsBefore, tags));
  return { ...saved, ...rest, tags: [...new Set([...kept, ...apartFrom(tags, tagsBefore)])] };
}

/** The edits that were made while a save was under way, and are still unsaved once it has succeeded. */
export function editsSince(sent: Edits, sentTags: string[], now: Edits): Edits {
  const later: Edits = Object.fromEntries(
    Object.entries(now).filter(([name, value]) => name !== "tagsBefore" && value !== sent[name as keyof Edits]),
  );
  return later.tags ? { ...later, tagsBefore: sentTags } : later;
}

const storageKey = "hoptrail.edits";
// Unit tests have no storage.
const storage = globalThis.sessionStorage as Storage | undefined;
const all = observable(JSON.parse(storage?.getItem(storageKey) ?? "{}") as Record<string, Edits | undefined>);
// Browsers write this storage to disk, so a typed password is left out. The empty one makes the form ask for it again.
const withoutPassword = (name: string, value: unknown) => (name === "password" && value ? "" : value);
all.subscribe(() => storage?.setItem(storageKey, JSON.stringify(all.get(), withoutPassword)));
const none: Edits = {};

/**
 * Each form's edits, by a name of its own. They last as long as the tab, since a save can fail after the user has
 * left the page, or send them to the sign-in page.
 */
export const keptEdits = {
  get: (form: string) => all.get()[form] ?? none,
  set: (form: string, edits: Edits) =>
    all.set({ ...all.get(), [form]: Object.keys(edits).length > 0 ? edits : undefined }),
  useValue: (form: string) => all.useValue()[form] ?? none,
};
