import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { createContext, use, useEffect, useMemo, useState, type ReactNode } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import type { Search } from "@/app/search";
import { Failed, Loading } from "@/ui/states";
import { filterParams, soleValue, versusParam, type Dimension } from "./filters";
import { useOpeningRange } from "./opening";
import { intervalsFor, isRunning, spanOf, type Span } from "./range";
import { parseView, searchOf, type View } from "./view";

/** Who looks at the page. The reader of a shared report is in no workspace. */
export interface Reader {
  workspace?: string;
  canEdit?: boolean;
  admin?: boolean;
}

function describe(view: View, span: Span, zone: string, now: number, reader: Reader) {
  const { choices, usual } = intervalsFor(span);
  const running = isRunning(span, zone, now);
  const period = view.compare === "none" || view.compare === "segment" ? undefined : view.compare;
  const against = period === "range" ? view.against : undefined;
  const rank = view.byChange && (period || view.versus.length > 0) ? ("change" as const) : undefined;
  const versus = view.versus.length > 0 ? versusParam(view.versus) : undefined;
  return {
    view,
    span,
    /** The view's zone, or UTC if this browser does not know it. */
    zone,
    now,
    running,
    reader,
    shows: (dimension: Dimension) => Boolean(reader.workspace) || !["tag", "folder", "destination"].includes(dimension),
    intervals: choices,
    interval: view.interval && choices.includes(view.interval) ? view.interval : usual,
    metric: view.traffic === "bot" ? "bots" : view.metric,
    /** The API's parameters for the view's clicks, and for what it compares them with. */
    selection: { ...span, tz: view.tz, traffic: view.traffic, ...filterParams(view.filters) },
    comparison: { compare: period, compare_from: against?.from, compare_to: against?.to, versus },
    /** Set while rows rank by their change. */
    rank,
    comparing: Boolean(period ?? versus),
  };
}

type Analytics = ReturnType<typeof describe> & {
  /** Changes the view, as a step that the browser's Back button undoes. */
  change: (patch: Partial<View>) => void;
};

const AnalyticsContext = createContext<Analytics | undefined>(undefined);

export function useAnalytics() {
  const analytics = use(AnalyticsContext);
  if (!analytics) throw new Error("useAnalytics was called outside an AnalyticsProvider.");
  return analytics;
}

/** Reads the view from the address, and gives it to the parts of the page. */
export function AnalyticsProvider({ reader, children }: { reader: Reader; children: ReactNode }) {
  const search: Search = useSearch({ strict: false });
  const navigate = useNavigate();
  const named = useMemo(() => parseView(search), [search]);
  const zone = useMemo(() => (isZone(named.tz) ? named.tz : "UTC"), [named.tz]);
  // The page's own addresses all have a zone, so one without was followed from elsewhere.
  const arriving = reader.workspace && !search.tz && !search.range && !search.from;
  const opening = useOpeningRange(arriving ? soleValue(named.filters, "link") : undefined, zone);
  const view = useMemo(
    () => ({ ...named, range: opening.range ?? named.range, workspace: reader.workspace }),
    [named, opening.range, reader.workspace],
  );

  const incomplete = !opening.isLoading && (!search.tz || search.workspace !== view.workspace);
  useEffect(() => {
    if (incomplete) void navigate({ to: ".", search: searchOf(view), replace: true, resetScroll: false });
  }, [incomplete, navigate, view]);

  if (opening.isLoading) return <Loading className="p-8" />;
  const change = (patch: Partial<View>) =>
    void navigate({ to: ".", search: searchOf({ ...view, ...patch }), resetScroll: false });
  return (
    <ViewProvider view={view} reader={reader} change={change}>
      {children}
    </ViewProvider>
  );
}

type ViewProviderProps = Pick<Analytics, "view" | "reader" | "change"> & { children: ReactNode };

/** Gives a view to the parts of a page, wherever that view is kept. */
export function ViewProvider({ view, reader, change, children }: ViewProviderProps) {
  const zone = useMemo(() => (isZone(view.tz) ? view.tz : "UTC"), [view.tz]);
  const now = useMinute();
  const query = { tz: zone, traffic: "all", ...filterParams(view.filters) } as const;
  const firstDay = useQuery({
    queryKey: queryKeys.stats("first-day", query),
    queryFn: ({ signal }) => body(api.GET("/api/v1/stats/first-day", { params: { query }, signal })),
    enabled: view.range === "all",
    placeholderData: (previous) => previous,
  });
  if (view.range === "all" && !firstDay.data) {
    return firstDay.error ? <Failed error={firstDay.error} retry={firstDay.refetch} /> : <Loading className="p-8" />;
  }

  const span = typeof view.range === "string" ? spanOf(view.range, zone, now, firstDay.data?.date) : view.range;
  return <AnalyticsContext value={{ ...describe(view, span, zone, now, reader), change }}>{children}</AnalyticsContext>;
}

function isZone(timeZone: string) {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

/** The time, renewed as each minute begins, so that "Last hour" and "Today" move on by themselves. */
function useMinute() {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setTimeout(() => setNow(Date.now()), 60_000 - (now % 60_000));
    return () => clearTimeout(timer);
  }, [now]);
  return now;
}
