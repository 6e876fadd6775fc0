import { observable } from "@/app/preference";
import { apartFrom, type Draft, type mergedLists } from "./draft";

/** What the user has changed in a link. The rest follows the saved link, which a colleague may change meanwhile. */
export interface Edits extends Partial<Draft> {
  /** The saved tags and aliases at the time of an edit to them. Only the difference between the two is the user's. */
  tagsBefore?: string[];
  aliasesBefore?: string[];
}

export type Lists = Pick<Draft, (typeof mergedLists)[number]>;

function merged(saved: string[], before: string[] = [], after: string[] = []) {
  return [...new Set([...apartFrom(saved, apartFrom(before, after)), ...apartFrom(after, before)])];
}

/** The saved link with the user's edits on it. */
export function edited(saved: Draft, { tagsBefore, aliasesBefore, ...rest }: Edits): Draft {
  return {
    ...saved,
    ...rest,
    tags: merged(saved.tags, tagsBefore, rest.tags),
    aliases: merged(saved.aliases, aliasesBefore, rest.aliases),
  };
}

/** Edits, with what their lists were before them. */
export const basedOn = ({ tags, aliases }: Lists, edits: Edits): Edits => ({
  ...edits,
  ...(edits.tags && { tagsBefore: tags }),
  ...(edits.aliases && { aliasesBefore: aliases }),
});

/** The edits that were made while a save was under way, and are still unsaved once it has succeeded. */
export function editsSince(sent: Edits, sentLists: Lists, now: Edits): Edits {
  const later = Object.entries(now).filter(
    ([name, value]) => !name.endsWith("Before") && value !== sent[name as keyof Edits],
  );
  return basedOn(sentLists, Object.fromEntries(later));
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
