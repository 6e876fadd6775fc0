import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, body, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { useAnalytics } from "./context";
import { isAboutBots, type Dimension } from "./filters";
import type { Metric } from "./view";

export type Measures = Schemas["Measures"];
export type Row = Schemas["BreakdownRow"];
export type Rank = "clicks" | "visitors" | "conversions";
export type Sort = Rank | "revenue";

/** What the cards rank by. */
export function sortOf(metric: Metric): Sort {
  return metric === "bots" ? "clicks" : metric;
}

/** Milliseconds between renewals. A view of few clicks is cheap and shows each new one; a large one is neither. */
function paceOf(summary?: Schemas["StatsSummary"]) {
  const requests = summary ? summary.clicks + summary.bots : 0;
  if (requests < 10_000) return 4000;
  return requests < 1_000_000 ? 30_000 : 300_000;
}

type Load<T> = (signal: AbortSignal) => Promise<{ data?: T }>;

/** The old numbers stay on screen until the new ones are there, and are renewed while the period runs. */
function useRenewed<T>(route: string, query: object, load: Load<T>, pace: (data?: T) => number) {
  const { running } = useAnalytics();
  return useQuery({
    queryKey: queryKeys.stats(route, query),
    queryFn: ({ signal }) => body(load(signal)),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => running && !isRefusal(state.error) && pace(state.data),
    staleTime: 1000,
  });
}

function useStats<T>(route: string, query: object, load: Load<T>) {
  const summary = useSummary().data;
  return useRenewed(route, query, load, () => paceOf(summary));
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
  return useRenewed<Schemas["StatsSummary"]>("summary", query, load, paceOf);
}

export function useSeries() {
  const { selection, comparison, interval, metric } = useAnalytics();
  const query = { ...selection, ...comparison, interval, traffic: metric === "bots" ? "bot" : selection.traffic };
  return useStats("timeseries", query, async (signal) => {
    const { data } = await api.GET("/api/v1/stats/timeseries", { params: { query }, signal });
    // Kept with its interval, so that the old buckets are not labelled as the new ones while those load.
    return { data: data && { items: data.items, interval } };
  });
}

export function useBreakdown(by: Dimension, options: { limit: number; sort?: Sort; rank?: "change"; search?: string }) {
  const { selection, comparison, metric } = useAnalytics();
  const bots = isAboutBots(by) && ({ traffic: "bot", sort: "clicks" } as const);
  const query = { ...selection, ...comparison, by, sort: sortOf(metric), ...options, ...bots };
  return useStats("breakdown", query, (signal) => api.GET("/api/v1/stats/breakdown", { params: { query }, signal }));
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
