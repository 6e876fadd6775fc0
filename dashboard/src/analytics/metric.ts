import { useMemo } from "react";
import type { Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { useAnalytics } from "./context";
import { useSummary, type Measures } from "./queries";
import type { Metric, View } from "./view";

/** What the tiles show: people, and bots with them if the view has both. */
export function shownOf(totals: Schemas["PeriodTotals"], traffic: View["traffic"]) {
  return traffic === "all" ? { ...totals.selected, bots: totals.bots } : totals;
}

/** The currencies that the view has revenue in, the largest sum first, and the one that it shows. */
export function useCurrencies() {
  const { view } = useAnalytics();
  const summary = useSummary().data;
  const revenue: Record<string, number> = {
    ...(summary?.compared && shownOf(summary.compared, view.traffic).revenue),
    ...(summary && shownOf(summary, view.traffic).revenue),
  };
  const currencies = Object.keys(revenue).sort((a, b) => (revenue[b] ?? 0) - (revenue[a] ?? 0));
  return { currencies, currency: currencies.find((each) => each === view.currency) ?? currencies[0] };
}

/** Reads a metric from totals, a bucket or a row. Bots' buckets have their requests as clicks. */
export function amountOf(measures: Measures & { bots?: number }, metric: Metric, currency?: string) {
  if (metric === "revenue") return measures.revenue[currency ?? ""] ?? 0;
  return metric === "bots" ? (measures.bots ?? measures.clicks) : measures[metric];
}

/** Returns a function that writes a share with one decimal, so that a column of them lines up. */
export function useShareText() {
  const { locale } = useFormat();
  return useMemo(() => {
    const format = new Intl.NumberFormat(locale, { style: "percent", minimumFractionDigits: 1 });
    return (share: number) => format.format(share);
  }, [locale]);
}
