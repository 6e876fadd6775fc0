import { queryOptions } from "@tanstack/react-query";
import { useEffect } from "react";
import { queries } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { instanceQuery } from "@/app/session";

/** The chart's code. React's lazy() would keep the placeholder up for 300 ms, however soon the code is there. */
export const chartCode = queryOptions({
  queryKey: queryKeys.code("chart"),
  queryFn: () => import("./chart"),
  staleTime: Infinity,
  gcTime: Infinity,
  structuralSharing: false,
});

/** Fetches what drawing the numbers will need while the server is still counting them, and not after. */
export function useWarmUp() {
  useEffect(() => {
    void queries.prefetchQuery(chartCode);
    void queries.prefetchQuery(instanceQuery);
    // Without the font, flags are drawn by the system.
    document.fonts.load("1em Flags", "🇩🇪").catch(() => {});
  }, []);
}
