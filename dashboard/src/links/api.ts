import { useQuery } from "@tanstack/react-query";
import { api, body, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { preference } from "@/app/preference";

export type ShortLink = Schemas["Link"];

/** Reloads whatever shows links or their tags. */
export function refreshLinks() {
  // A list that is not on the screen would otherwise show its old rows for a moment on coming back.
  queries.removeQueries({ queryKey: queryKeys.linkLists, type: "inactive" });
  return queries.invalidateQueries({ queryKey: queryKeys.links });
}

export function useTags() {
  const { data } = useQuery({
    queryKey: queryKeys.tags,
    queryFn: ({ signal }) => body(api.GET("/api/v1/tags", { signal })),
  });
  return data?.items.map((tag) => tag.name) ?? [];
}

/** The hosts that the workspace may make links on, the default one first. */
export function useDomains() {
  const { data } = useQuery({
    queryKey: queryKeys.domains,
    queryFn: ({ signal }) => body(api.GET("/api/v1/domains", { signal })),
  });
  return data?.items.map((domain) => domain.host) ?? [];
}

const lastDomain = preference<string>("domain", "");

/** The domain for a new link, which is the last one used if this workspace has it. */
export function useNewDomain() {
  const domains = useDomains();
  const last = lastDomain.useValue();
  return { domains, domain: domains.includes(last) ? last : domains[0], setDomain: lastDomain.set };
}

/** A URL as people read it: without https://, and with Chinese or emoji in place of their escapes. */
export function readable(url: string) {
  return url.replace(/^https?:\/\//i, "").replace(/(%[89a-f][0-9a-f])+/gi, (escapes) => {
    try {
      const text = decodeURIComponent(escapes);
      // Invisible characters could make one address look like another.
      return /[\p{C}\p{Z}]/u.test(text) ? escapes : text;
    } catch {
      return escapes;
    }
  });
}
