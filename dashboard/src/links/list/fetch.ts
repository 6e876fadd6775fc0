import { api, body } from "@/api/client";
import type { ShortLink } from "../api";
import type { ListView } from "../views";

/** A view's filters as the API names them. The router hands over parameters that it does not know too. */
function filtersOf({ search, tag, without, folder, created_by, domain, broken, status }: ListView) {
  return { search, tag, "tag.not": without, folder, created_by, domain, broken, status };
}

/** One page of a list. The first has an empty cursor. */
export function fetchLinks(view: ListView, limit: number, cursor: string, signal?: AbortSignal) {
  const query = { ...filtersOf(view), sort: view.sort, limit, cursor: cursor || undefined };
  return body(api.GET("/api/v1/links", { signal, params: { query } }));
}

export function fetchCount(view: ListView, signal: AbortSignal) {
  return body(api.GET("/api/v1/links/count", { signal, params: { query: filtersOf(view) } }));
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
