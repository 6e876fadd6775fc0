import { useQuery } from "@tanstack/react-query";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { spanOf, type Preset } from "./range";

/** The range that a link's analytics open with: the shortest that holds every click of a new link, or else 30 days. */
async function openingRange(id: string, tz: string, signal: AbortSignal): Promise<Preset> {
  const week = spanOf("7d", tz, Date.now());
  const link = await body(api.GET("/api/v1/links/{id}", { params: { path: { id } }, signal }));
  if (link.created_at < week.from) return "30d";
  // An import can give a new link old clicks.
  const query = { link: [id], tz, traffic: "all" as const };
  const { date } = await body(api.GET("/api/v1/stats/first-day", { params: { query }, signal }));
  if (!date || date >= week.to) return "today";
  return date >= week.from ? "7d" : "30d";
}

/** Finds the opening range of a link, if one is given. A failure is left for the page's own requests to report. */
export function useOpeningRange(link: string | undefined, zone: string) {
  const { data, isLoading } = useQuery({
    queryKey: queryKeys.stats("opening", { link, zone }),
    queryFn: ({ signal }) => openingRange(link!, zone, signal),
    enabled: link !== undefined,
    gcTime: 0,
  });
  return { range: data, isLoading };
}
