import { api, body } from "@/api/client";
import type { ShortLink } from "../api";
import type { ListView } from "../routes";

/** One page of a list. The first has an empty cursor. */
export function fetchLinks(
  { search, tag, domain, status, sort }: ListView,
  limit: number,
  cursor: string,
  signal?: AbortSignal,
) {
  const query = { search, tag, domain, status, sort, limit, cursor: cursor || undefined };
  return body(api.GET("/api/v1/links", { signal, params: { query } }));
}

/** Every link of a list, in an order that arriving clicks do not change. */
export async function fetchAllLinks(view: ListView) {
  const links: ShortLink[] = [];
  let cursor = "";
  do {
    const page = await fetchLinks({ ...view, sort: "newest" }, 1000, cursor);
    links.push(...page.items);
    cursor = page.next_cursor ?? "";
  } while (cursor);
  return links;
}
