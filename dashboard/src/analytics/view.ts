import { allValues, oneValue, type Search } from "@/app/search";
import { localZone } from "@/i18n/format";
import {
  dimensions,
  filterParams,
  parseFilters,
  parseVersus,
  versusParam,
  type Dimension,
  type Filter,
} from "./filters";
import { intervals, presets, type Interval, type Preset, type Span } from "./range";

export const metrics = ["clicks", "visitors", "bots", "conversions", "revenue"] as const;
export type Metric = (typeof metrics)[number];

export const comparisons = ["none", "previous", "weekday", "year", "range", "segment"] as const;
export const traffics = ["human", "bot", "all"] as const;

/** Everything that the page shows. It lives in the address, so a copied address is the same view. */
export interface View {
  workspace?: string;
  range: Preset | Span;
  tz: string;
  traffic: (typeof traffics)[number];
  filters: Filter[];
  compare: (typeof comparisons)[number];
  /** The range to compare with, while compare is "range". */
  against?: Span;
  /** The second segment's own filters. It has the first one's on all other dimensions. */
  versus: Filter[];
  metric: Metric;
  /** Whether the rows of a comparison rank by their change. */
  byChange: boolean;
  currency?: string;
  /** Keeps to the revenue in that currency even if there is a total, as a view that an explanation opens must. */
  unconverted: boolean;
  interval?: Interval;
  /** The tabs that differ from each card's first. */
  tabs: string[];
  /** The table that is open over the page. */
  table?: Dimension | "clicks" | "conversions";
}

function among<T extends string>(choices: readonly T[], value: unknown) {
  return choices.find((choice) => choice === oneValue(value));
}

export function parseView(search: Search): View {
  const [from, to] = [oneValue(search.from), oneValue(search.to)];
  const versus = parseVersus(allValues(search.versus));
  const metric = among(metrics, search.metric) ?? "clicks";
  const [otherFrom, otherTo] = [oneValue(search.compare_from), oneValue(search.compare_to)];
  const against = otherFrom && otherTo ? { from: otherFrom, to: otherTo } : undefined;
  const named = oneValue(search.compare) === "range" ? undefined : among(comparisons, search.compare);
  return {
    workspace: oneValue(search.workspace),
    range: from && to ? { from, to } : (among(presets, search.range) ?? "30d"),
    tz: oneValue(search.tz) || localZone,
    // Bots are a kind of traffic, so that the chart, the cards and the exports all show them.
    traffic: metric === "bots" ? "bot" : (among(traffics, search.traffic) ?? "human"),
    filters: parseFilters(search),
    compare: versus.length > 0 ? "segment" : against ? "range" : (named ?? "none"),
    against,
    versus,
    metric: metric === "bots" ? "clicks" : metric,
    byChange: oneValue(search.rank) === "change",
    currency: oneValue(search.currency)?.match(/^[A-Z]{3}$/)?.[0],
    unconverted: oneValue(search.revenue) === "unconverted",
    interval: among(intervals, search.interval),
    tabs: allValues(search.tab),
    table: among([...dimensions, "clicks", "conversions"], search.table),
  };
}

/** The inverse of parseView. Defaults are left out, except the zone, which is another in another browser. */
export function searchOf(view: View): Search {
  const unless = (value: string, usual: string) => (value === usual ? undefined : value);
  const versus = view.compare === "segment" ? versusParam(view.versus) : [];
  const against = view.compare === "range" ? view.against : undefined;
  return {
    ...(typeof view.range === "string" ? { range: unless(view.range, "30d") } : view.range),
    tz: view.tz,
    ...filterParams(view.filters),
    traffic: unless(view.traffic, "human"),
    compare: versus.length > 0 || against ? undefined : unless(view.compare, "none"),
    compare_from: against?.from,
    compare_to: against?.to,
    versus,
    metric: unless(view.metric, "clicks"),
    rank: view.byChange && view.compare !== "none" ? "change" : undefined,
    currency: view.currency,
    revenue: view.unconverted ? "unconverted" : undefined,
    interval: view.interval,
    tab: view.tabs,
    table: view.table,
    workspace: view.workspace,
  };
}
