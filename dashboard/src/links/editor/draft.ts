import type { Schemas } from "@/api/client";
import type { ShortLink } from "../api";
import { metadataText, parseMetadata } from "./metadata";
import { instantOf, type Moment } from "./moment";

/** A rule being edited. A condition that is undefined is not shown, and an empty one is shown but not sent. */
export interface RuleDraft extends Omit<Schemas["Rule"], "from" | "until"> {
  /** Tells rules apart while they are moved. */
  key: number;
  time?: { from: Moment; until: Moment };
}

/** The lists of which a save sends only what was added and removed. */
export const mergedLists = ["tags", "aliases"] as const;

/** The members of a list that are not in another. */
export const apartFrom = (list: string[], others: string[]) => list.filter((each) => !others.includes(each));

/** The editor's state for a link, or for a new one. */
export function draftOf(link?: ShortLink) {
  return {
    url: link?.url ?? "",
    domain: link?.domain,
    slug: link?.slug ?? "",
    title: link?.title ?? "",
    tags: link?.tags ?? [],
    folder_id: link?.folder_id ?? "",
    external_id: link?.external_id ?? "",
    metadata: metadataText(link?.metadata),
    starts_at: link?.starts_at ?? "",
    expires_at: link?.expires_at ?? "",
    expired_url: link?.expired_url ?? "",
    fallback_url: link?.fallback_url ?? "",
    max_clicks: String(link?.max_clicks ?? ""),
    /** Undefined keeps the saved password, and null removes it. */
    password: undefined as string | null | undefined,
    forward_query: link?.forward_query ?? true,
    aliases: link?.aliases ?? [],
    forward_path: link?.forward_path ?? false,
    inherit_utm: link?.inherit_utm ?? true,
    preview: link?.preview ?? {},
    open_app: link?.open_app ?? {},
    redirect_status: Number(link?.redirect_status ?? 302),
    pass_click_id: link?.pass_click_id ?? false,
    rules: (link?.rules ?? []).map(({ from = "", until = "", ...rule }, key): RuleDraft => ({
      ...rule,
      key,
      time: from || until ? { from, until } : undefined,
    })),
    variants: link?.variants ?? [],
  };
}

/** Whether browsers remember a redirect with this status. */
export const isPermanent = (status: number) => status === 301 || status === 308;

export type Draft = ReturnType<typeof draftOf>;

/** What each part of the editor is given. */
export interface Editing {
  draft: Draft;
  set: (change: Partial<Draft>) => void;
  /** The zone in which times are typed and shown. */
  zone: string;
  /** Why the server refused a field, if it did. */
  errorOf: (field: keyof Draft) => string | undefined;
}

export function ruleOf(
  { name, url, countries, regions, devices, os, apps, languages, query, time }: RuleDraft,
  zone: string,
): Schemas["Rule"] {
  const times = { from: instantOf(time?.from ?? "", zone), until: instantOf(time?.until ?? "", zone) };
  return {
    name,
    url,
    countries,
    regions,
    devices,
    os,
    apps,
    languages,
    query: query?.filter(({ key }) => key !== ""),
    ...times,
  };
}

function fieldsOf(draft: Draft, zone: string): Schemas["LinkEdit"] {
  return {
    ...draft,
    tags: undefined,
    aliases: undefined,
    slug: draft.slug.trim(),
    folder_id: draft.folder_id || null,
    external_id: draft.external_id.trim() || null,
    // Text that is no object still counts as an unsaved change. Its box keeps the form from being sent.
    metadata: draft.metadata.trim() === "" ? null : (parseMetadata(draft.metadata) ?? { text: draft.metadata }),
    starts_at: instantOf(draft.starts_at, zone) ?? null,
    expires_at: instantOf(draft.expires_at, zone) ?? null,
    max_clicks: Number(draft.max_clicks) || null,
    password: draft.password === "" ? undefined : draft.password,
    rules: draft.rules.map((rule) => ruleOf(rule, zone)),
  };
}

/**
 * The fields in which a draft differs from where it began. Sending only these keeps a colleague's change to another
 * field, tag or alias, and lets the server's defaults apply to a new link.
 */
export function changesOf(draft: Draft, start: Draft, zone: string): Schemas["LinkEdit"] {
  const before: Record<string, unknown> = fieldsOf(start, zone);
  const differs = ([name, value]: [string, unknown]) => JSON.stringify(value) !== JSON.stringify(before[name]);
  const lists = mergedLists.flatMap((list) => [
    [`add_${list}`, apartFrom(draft[list], start[list])] as const,
    [`remove_${list}`, apartFrom(start[list], draft[list])] as const,
  ]);
  const renamed = start.slug !== "" && draft.slug.trim() !== start.slug;
  return Object.fromEntries([
    ...Object.entries(fieldsOf(draft, zone)).filter(differs),
    ...lists.filter(([, names]) => names.length > 0),
    ...(renamed ? [["keep_slug", true] as const] : []),
  ]);
}
