import { useMemo } from "react";
import type { Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { useAnalytics } from "./context";
import { useSummary, type Measures, type Sort } from "./queries";
import type { Metric, View } from "./view";

/** What the tiles show: people, and bots with them if the view has both. */
export function shownOf(totals: Schemas["PeriodTotals"], traffic: View["traffic"]) {
  return traffic === "all" ? { ...totals.selected, bots: totals.bots } : totals;
}

/** The currencies in which some measures have revenue, the largest sum first. */
export function currenciesOf({ revenue = {} }: Measures) {
  const size = (code: string) => Math.abs(revenue[code] ?? 0);
  return Object.keys(revenue).sort((a, b) => size(b) - size(a));
}

/**
 * How the view shows revenue: totalled in the workspace's currency if all rates are known, or else one currency at a
 * time. The period's own currencies come before those that only the compared one has. `totalPassedOver` is set while
 * there is a total, and the view asks for one currency instead.
 */
export function useCurrencies() {
  const { view } = useAnalytics();
  const summary = useSummary().data;
  const periods = [summary, summary?.compared].flatMap((each) => (each ? [shownOf(each, view.traffic)] : []));
  const missing = [...new Set(periods.flatMap((each) => each.missing_rates ?? []))];
  const own = periods[0]?.currency;
  const codes = [...new Set(periods.flatMap(currenciesOf))];
  const hasTotal = own !== undefined && periods[0]?.revenue_total !== null;
  const totalPassedOver = hasTotal && view.unconverted && codes.some((code) => code !== own);
  const totalled = hasTotal && !totalPassedOver;
  const currencies = totalled ? [own] : codes;
  const currency = currencies.find((each) => each === view.currency) ?? currencies[0];
  return { currencies, currency, totalled, totalPassedOver, missing };
}

/**
 * Reads a metric from totals, a bucket or a row. Bots' buckets have their requests as clicks. Totalled revenue is
 * undefined where a rate is missing, and so is a measure that was omitted.
 */
export function amountOf(measures: Measures & { bots?: number }, metric: Metric, currency?: string, totalled = false) {
  if (metric === "revenue")
    return totalled
      ? (measures.revenue_total ?? undefined)
      : measures.revenue && (measures.revenue[currency ?? ""] ?? 0);
  return metric === "bots" ? (measures.bots ?? measures.clicks) : measures[metric];
}

/** Returns a function that writes all of a row's revenue: its total, or else each currency. It is empty for none. */
export function useRevenueOf(unconverted = false) {
  const f = useFormat();
  return (measures: Measures) => {
    const { revenue = {}, revenue_total: total, currency } = measures;
    const codes = currenciesOf(measures);
    if (!unconverted && codes.length > 0 && currency && total !== null) return f.money(total, currency);
    return codes.map((code) => f.money(revenue[code] ?? 0, code)).join(" + ");
  };
}

/** Returns a function that writes one of a row's measures, or a dash if it has none. */
export function useMeasureText() {
  const f = useFormat();
  const revenueOf = useRevenueOf(useCurrencies().totalPassedOver);
  return (measures: Measures, sort: Sort) => {
    if (sort === "revenue") return revenueOf(measures) || "–";
    const count = measures[sort];
    return count === undefined ? "–" : f.number(count);
  };
}

/** Returns a function that gives the number to draw and compare a row by. Revenue in unlike currencies has none. */
export function useSizeOf(sort: Sort) {
  const { currency, currencies, totalled } = useCurrencies();
  return (measures: Measures) =>
    sort === "revenue" && currencies.length > 1 ? undefined : amountOf(measures, sort, currency, totalled);
}

/** Returns a function that writes a share with one decimal, so that a column of them lines up. */
export function useShareText() {
  const { locale } = useFormat();
  return useMemo(() => {
    const format = new Intl.NumberFormat(locale, { style: "percent", minimumFractionDigits: 1 });
    return (share?: number) => (share === undefined ? "–" : format.format(share));
  }, [locale]);
}
