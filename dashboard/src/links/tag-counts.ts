import { useInfiniteQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";

/** Pages of tags with the number of links that each has. Counting costs the server, so it waits until enabled. */
export function useTagCounts(enabled = true) {
  return useInfiniteQuery({
    queryKey: queryKeys.tagCounts,
    enabled,
    initialPageParam: "",
    queryFn: ({ signal, pageParam }) =>
      body(api.GET("/api/v1/tags", { signal, params: { query: { counts: true, cursor: pageParam || undefined } } })),
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}
