import { useQueries } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import type { ShortLink } from "../api";

/** The conversions and revenue of each link that has any, by id. Like its clicks, they cover the link's life. */
export function useSales(pages: ShortLink[][]) {
  const results = useQueries({
    queries: pages
      .map((page) => page.filter((link) => link.clicks > link.opening_clicks).map(({ id }) => id))
      .filter((link) => link.length > 0)
      .map((link) => {
        const omit = ["visitors" as const];
        const query = { link, by: "link", sort: "conversions" as const, from: "2000-01-01", limit: link.length, omit };
        return {
          queryKey: queryKeys.stats("breakdown", query),
          staleTime: 60_000,
          queryFn: ({ signal }: { signal: AbortSignal }) =>
            body(api.GET("/api/v1/stats/breakdown", { signal, params: { query } })),
        };
      }),
  });
  const rows = results.flatMap(({ data }) => data?.items ?? []);
  return new Map(rows.filter((row) => row.conversions).map((row) => [row.value, row]));
}
