import type { Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { cn } from "@/ui/cn";
import { Skeleton } from "@/ui/states";
import { useCardText } from "./card-text";
import { Change } from "./change";
import { useAnalytics } from "./context";
import { Dimmed } from "./dimmed";
import { without } from "./filters";
import { amountOf, shownOf, useCurrencies } from "./metric";
import { useSummary } from "./queries";
import { useRevenueText } from "./revenue-text";
import { useStale } from "./stale";
import { metrics, type Metric } from "./view";

/**
 * The five totals. Each is a button that picks what the chart plots and the cards rank by. With brief, conversions and
 * revenue are left out while there are none.
 */
export function Tiles({ brief }: { brief?: boolean }) {
  const t = useCardText();
  const { view, metric: chosen, change } = useAnalytics();
  const totals = useSummary();
  const summary = totals.data;
  const stale = useStale(totals);
  const sales = !brief || chosen === "conversions" || chosen === "revenue" || Boolean(summary?.conversions);
  const pick = (metric: Metric) => {
    if (metric === "bots") change({ traffic: "bot" });
    else if (view.traffic !== "bot") change({ metric });
    else change({ metric, traffic: "human", filters: without(view.filters, "bot", "bot_reason") });
  };
  return (
    <Dimmed
      stale={stale}
      role="group"
      aria-label={t.totals}
      className={cn("grid grid-cols-6 gap-px border-b bg-line", sales ? "lg:grid-cols-5" : "lg:grid-cols-3")}
    >
      {metrics.slice(0, sales ? undefined : 3).map((metric, index) => (
        <button
          key={metric}
          type="button"
          aria-pressed={metric === chosen}
          onClick={() => pick(metric)}
          className={cn(
            "group relative grid min-w-0 grid-cols-[1fr_auto] content-start gap-y-1 bg-surface px-2.5 py-3 text-left -outline-offset-2 transition-colors hover:bg-canvas sm:px-5 sm:py-4 lg:col-span-1",
            "after:absolute after:inset-x-0 after:-bottom-px after:z-1 after:h-0.5 aria-pressed:after:bg-chart-1",
            index < 3 ? "col-span-2" : "col-span-3",
          )}
        >
          <span className="truncate text-[13px] font-medium text-muted group-aria-pressed:text-ink">
            {t.metrics[metric]}
          </span>
          {summary ? <Total metric={metric} summary={summary} /> : <Skeleton className="col-span-2 mt-1 h-12 w-3/4" />}
        </button>
      ))}
    </Dimmed>
  );
}

function Total({ metric, summary }: { metric: Metric; summary: Schemas["StatsSummary"] }) {
  const t = useCardText();
  const f = useFormat();
  const { view, comparing } = useAnalytics();
  const { currency, currencies, totalled, missing } = useCurrencies();
  const words = useRevenueText();
  const money = (amount: number, code: string) =>
    amount.toLocaleString(f.locale, { style: "currency", currency: code, trailingZeroDisplay: "stripIfInteger" });
  const write = (amount: number) => {
    if (metric !== "revenue") return f.number(amount);
    return currency ? money(amount, currency) : "–";
  };
  const totals = shownOf(summary, view.traffic);
  const value = amountOf(totals, metric, currency, totalled) ?? 0;
  // One currency of several says nothing about how revenue has changed.
  const partial = metric === "revenue" && currencies.length > 1;
  const compared = partial ? undefined : summary.compared && shownOf(summary.compared, view.traffic);
  const before = compared && amountOf(compared, metric, currency, totalled);
  const { clicks, visitors, bots } = totals;
  const others = currencies
    .filter((code) => code !== currency && totals.revenue[code])
    .map((code) => `+ ${money(totals.revenue[code] ?? 0, code)}`);
  const notes = {
    clicks: before !== undefined && clicks + before > 0 && t.before(write(before)),
    visitors: visitors > 0 && t.perVisitor((clicks / visitors).toLocaleString(f.locale, { maximumFractionDigits: 1 })),
    bots: bots > 0 && t.ofRequests(f.percent(bots / (bots + summary.clicks))),
    conversions: value > 0 && t.ofClicks(f.percent(totals.conversion_rate)),
    revenue: [others.join(" "), missing.length > 0 && words.noRate(missing)].filter(Boolean).join(" · "),
  };
  const note = (comparing && before !== undefined && (value || before) ? t.versus(write(before)) : notes[metric]) || "";
  const size = write(value).length > 8 ? "text-base/7 sm:text-[22px]/8" : "text-xl/7 sm:text-[26px]/8";
  return (
    <>
      <data value={value} className={cn("col-span-2 font-semibold tracking-tight wrap-anywhere", size)}>
        {write(value)}
      </data>
      <span className="col-start-2 row-start-1 flex items-center">
        {before !== undefined && <Change value={value} from={before} neutral={metric === "bots"} />}
      </span>
      <span className="col-span-2 text-xs text-muted sm:h-4 sm:truncate" title={note}>
        {note}
      </span>
    </>
  );
}
