import { useQuery, useQueryClient } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { useAnalytics } from "./context";
import { isAboutBots, type Dimension } from "./filters";
import { costed, viewPace } from "./pace";
import type { Metric } from "./view";

export type Measures = Schemas["CountedMeasures"];
export type Row = Schemas["BreakdownRow"];
export type Rank = "clicks" | "visitors" | "conversions";
export type Sort = Rank | "revenue";

/** What the cards rank by. */
export function sortOf(metric: Metric): Sort {
  return metric === "bots" ? "clicks" : metric;
}

type Omitted = ("visitors" | "conversions")[];

/** The measures that the server need not count for something that shows only one. They are missing from its answer. */
function allBut(shown: Sort): Omitted {
  if (shown === "clicks") return ["visitors", "conversions"];
  return shown === "visitors" ? ["conversions"] : ["visitors"];
}

type Load<T> = (signal: AbortSignal) => Promise<{ data?: T; response: Response }>;

/** The old numbers stay on screen until the new ones are there, and are renewed while the period runs. */
function useStats<T>(route: string, query: object, load: Load<T>, omit: Omitted = []) {
  const { running } = useAnalytics();
  const client = useQueryClient();
  return useQuery<T>({
    queryKey: queryKeys.stats(route, query),
    queryFn: (context) => costed(context, load(context.signal)),
    meta: { omit },
    // Old numbers that lack what is now shown are of no use.
    placeholderData: (old, from) =>
      (from?.meta?.omit as Omitted | undefined)?.every((measure) => omit.includes(measure)) ? old : undefined,
    refetchInterval: ({ state }) => running && !isRefusal(state.error) && viewPace(client),
    staleTime: 1000,
  });
}

/** Whether asking again would only be refused again, as with a mistyped zone or a revoked report. */
export function isRefusal(error: Error | null) {
  return error instanceof ApiError && [401, 403, 404, 422].includes(error.status);
}

/** The tiles always show a change: from the period before, unless the view compares with something else. */
export function useSummary() {
  const { selection, comparison, comparing, view, span } = useAnalytics();
  const nothingBefore = view.range === "all" || span.from < "2000";
  const query = { ...selection, ...(comparing || nothingBefore ? comparison : { compare: "previous" as const }) };
  const load = (signal: AbortSignal) => api.GET("/api/v1/stats/summary", { params: { query }, signal });
  return useStats<Schemas["StatsSummary"]>("summary", query, load);
}

export function useSeries() {
  const { selection, comparison, interval, metric } = useAnalytics();
  const omit = allBut(sortOf(metric));
  const traffic = metric === "bots" ? "bot" : selection.traffic;
  const query = { ...selection, ...comparison, interval, traffic, omit };
  const load = async (signal: AbortSignal) => {
    const { data, response } = await api.GET("/api/v1/stats/timeseries", { params: { query }, signal });
    // Kept with its interval, so that the old buckets are not labelled as the new ones while those load.
    return { data: data && { items: data.items, interval }, response };
  };
  return useStats("timeseries", query, load, omit);
}

/** A card's rows have only the view's metric. A table names its own sort, and gets every measure. */
export function useBreakdown(by: Dimension, options: { limit: number; sort?: Sort; rank?: "change"; search?: string }) {
  const { selection, comparison, metric } = useAnalytics();
  const bots = isAboutBots(by) && ({ traffic: "bot", sort: "clicks" } as const);
  const omit = options.sort ? [] : allBut(bots ? "clicks" : sortOf(metric));
  const query = { ...selection, ...comparison, by, sort: sortOf(metric), omit, ...options, ...bots };
  const load = (signal: AbortSignal) => api.GET("/api/v1/stats/breakdown", { params: { query }, signal });
  return useStats("breakdown", query, load, omit);
}

/** The steps of the funnel, which shows no visitors. */
export function useEvents(limit: number) {
  const { selection } = useAnalytics();
  const omit = allBut("conversions");
  const query = { ...selection, by: "event", sort: "conversions" as const, limit, omit };
  const load = (signal: AbortSignal) => api.GET("/api/v1/stats/breakdown", { params: { query }, signal });
  return useStats("breakdown", query, load, omit);
}

export function useHeatmap() {
  const { selection: query } = useAnalytics();
  return useStats("heatmap", query, (signal) => api.GET("/api/v1/stats/heatmap", { params: { query }, signal }));
}

export function useStatus() {
  return useQuery({
    queryKey: queryKeys.statsStatus,
    queryFn: ({ signal }) => body(api.GET("/api/v1/stats/status", { signal })),
    refetchInterval: 15_000,
  }).data;
}

export function useGeoIP() {
  return useQuery({
    queryKey: queryKeys.geoip,
    queryFn: ({ signal }) => body(api.GET("/api/v1/geoip", { signal })),
    staleTime: 60_000,
  }).data;
}
