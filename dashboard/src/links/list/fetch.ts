import { api, body } from "@/api/client";
import type { ShortLink } from "../api";
import type { ListView } from "../views";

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

/** The first of the other two lists that has a link. */
export async function fetchOtherShelf(signal: AbortSignal) {
  const shelves = ["archived", "deleted"] as const;
  const pages = await Promise.all(shelves.map((status) => fetchLinks({ status }, 1, "", signal)));
  return shelves.find((_, place) => pages[place]?.items.length);
}

/** The page holds every selected link, so it stops here. */
const mostSelected = 20_000;

/** The links of a list, newest first since arriving clicks do not change that order, and whether it has more. */
export async function fetchAllLinks(view: ListView) {
  const links: ShortLink[] = [];
  let cursor = "";
  do {
    const page = await fetchLinks({ ...view, sort: "newest" }, 1000, cursor);
    links.push(...page.items);
    cursor = page.next_cursor ?? "";
  } while (cursor && links.length < mostSelected);
  return { links, cut: cursor !== "" };
}
