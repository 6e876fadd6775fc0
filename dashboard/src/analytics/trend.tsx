import { ChartLine, ChevronDown, Table2 } from "lucide-react";
import { lazy, Suspense, useCallback, useMemo, useState, type ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { Button, IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Menu, MenuChoice } from "@/ui/menu";
import { InfoTip } from "@/ui/popover";
import { Failed, Skeleton } from "@/ui/states";
import { Table, Td, Th } from "@/ui/table";
import { Segmented } from "@/ui/tabs";
import { useCardText } from "./card-text";
import { Change } from "./change";
import { useAnalytics } from "./context";
import { NoClicks } from "./empty";
import { amountOf, useCurrencies } from "./metric";
import { useSeries, useSummary } from "./queries";
import { bucketSpan, type Interval } from "./range";
import { useToolText } from "./text";
import { useTimes } from "./times";
import { metrics } from "./view";

const Chart = lazy(() => import("./chart"));

/** The chosen metric over time, as a chart or a table, under its legend and controls. */
export function Trend() {
  const t = useCardText();
  const { view, metric, interval, intervals, change } = useAnalytics();
  const { currency, currencies } = useCurrencies();
  const series = useSeries();
  const summary = useSummary().data;
  const [asTable, setAsTable] = useState(false);
  const waiting = <Skeleton className="h-full" />;
  let content = series.error ? <Failed error={series.error} retry={series.refetch} /> : waiting;
  if (series.data && summary) {
    const empty = series.data.items.every((bucket) => bucket.clicks === 0 && !bucket.compared?.clicks);
    content = empty ? <NoClicks /> : <Buckets {...series.data} summary={summary} asTable={asTable} />;
  }
  return (
    <div className="px-3 pt-2.5 pb-3 sm:px-5">
      <div className="flex flex-wrap items-center gap-x-1">
        <Legend />
        {metric === "revenue" && currency && currencies.length > 1 && (
          <Segmented
            label={t.currency}
            value={currency}
            options={currencies.map((value) => ({ value, label: value }))}
            onChange={(next) => change({ currency: next })}
            className="h-8 max-w-full overflow-x-auto"
          />
        )}
        <Menu
          trigger={
            <Button size="sm" variant="ghost">
              {t.intervals[interval]}
              <ChevronDown />
            </Button>
          }
        >
          <MenuChoice
            label={t.interval}
            value={interval}
            options={intervals.map((value) => ({ value, label: t.intervals[value] }))}
            onChange={(next) => change({ interval: next === view.interval ? undefined : next })}
          />
        </Menu>
        <IconButton
          icon={asTable ? ChartLine : Table2}
          label={asTable ? t.showChart : t.showTable}
          onClick={() => setAsTable(!asTable)}
          className="-mr-1.5"
        />
      </div>
      <div className={cn("mt-1 h-64 transition-opacity", series.isPlaceholderData && "opacity-60")}>
        <Suspense fallback={waiting}>{content}</Suspense>
      </div>
    </div>
  );
}

/** The names of the chart's two lines. */
function useLineNames() {
  const t = useCardText();
  const tools = useToolText();
  const times = useTimes();
  const { view, metric, comparing } = useAnalytics();
  const compared = useSummary().data?.compared;
  const name = view.traffic === "all" && metric === "clicks" ? t.withBots(t.metrics.clicks) : t.metrics[metric];
  if (!comparing) return { main: name };
  if (view.compare === "segment") return { main: tools.segment("A"), second: tools.segment("B") };
  return { main: name, second: compared ? times.period(compared) : tools.comparisons[view.compare] };
}

function Key({ second, children }: { second?: boolean; children: ReactNode }) {
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      <span className={cn("size-2 rounded-full", second ? "bg-chart-2" : "bg-chart-1")} />
      {children}
    </span>
  );
}

function Legend() {
  const t = useCardText();
  const { main, second } = useLineNames();
  return (
    <div className="flex min-h-8 grow flex-wrap items-center gap-x-3 text-[13px] text-muted">
      <Key>{main}</Key>
      {second && <Key second>{second}</Key>}
      <InfoTip label={t.aboutMetrics}>
        <dl className="flex flex-col gap-2">
          {metrics.map((metric) => (
            <div key={metric}>
              <dt className="font-medium">{t.metrics[metric]}</dt>
              <dd className="text-muted">{t.meanings[metric]}</dd>
            </div>
          ))}
        </dl>
        <p className="mt-2 border-t pt-2 text-muted">{t.changeMeaning}</p>
      </InfoTip>
    </div>
  );
}

interface BucketsProps {
  items: Schemas["SeriesBucket"][];
  interval: Interval;
  summary: Schemas["StatsSummary"];
  asTable: boolean;
}

function Buckets({ items, interval, summary, asTable }: BucketsProps) {
  const t = useCardText();
  const f = useFormat();
  const times = useTimes();
  const names = useLineNames();
  const { view, metric, now, change } = useAnalytics();
  const { currency } = useCurrencies();
  const code = metric === "revenue" ? currency : undefined;
  const write = (amount: number) => (code ? f.money(amount, code) : f.number(amount));
  const writeShort = useCallback(
    (amount: number) =>
      amount.toLocaleString(f.locale, { notation: "compact", style: code ? "currency" : "decimal", currency: code }),
    [f, code],
  );
  // The server's clock decides what is past, unless the pipeline lags behind this browser's.
  const present = Math.max(now, Date.parse(summary.as_of));
  const points = useMemo(() => {
    const axis = times.axis(interval, items.length > 25);
    return items.map((bucket, index) => {
      const [start, end] = [bucket.time, items[index + 1]?.time ?? summary.to];
      const begun = Date.parse(start) <= present || bucket.clicks > 0;
      return {
        bucket,
        span: bucketSpan(index === 0 ? summary.from : start, end, interval),
        label: axis.format(Date.parse(start)),
        value: begun ? amountOf(bucket, metric, currency) : undefined,
        compared: begun && bucket.compared ? amountOf(bucket.compared, metric, currency) : undefined,
        unfinished: begun && Date.parse(end) > present,
      };
    });
  }, [items, interval, summary.from, summary.to, present, metric, currency, times]);
  const zoom = (index: number) => change({ range: points[index]!.span, interval: undefined });
  const zooms = interval !== "minute";

  if (asTable) {
    return (
      <div className="h-full *:h-full">
        <Table label={t.chart(names.main)}>
          <thead className="sticky top-0 bg-surface">
            <tr>
              <Th>{t.time}</Th>
              <Th numeric>{names.main}</Th>
              {names.second && <Th numeric>{names.second}</Th>}
            </tr>
          </thead>
          <tbody className="[&_td]:py-1.5">
            {points.map(({ bucket, value, compared, unfinished }, index) => {
              const time = times.bucket(bucket.time, interval);
              return value === undefined ? null : (
                <tr key={bucket.time}>
                  <Td>
                    {zooms ? (
                      <button type="button" onClick={() => zoom(index)} className="hover:underline">
                        {time}
                      </button>
                    ) : (
                      time
                    )}
                    {unfinished && <span className="text-muted"> · {t.soFar}</span>}
                  </Td>
                  <Td numeric>{write(value)}</Td>
                  {names.second && <Td numeric>{compared === undefined ? "–" : write(compared)}</Td>}
                </tr>
              );
            })}
          </tbody>
        </Table>
      </div>
    );
  }

  const tooltip = (index: number) => {
    const { bucket, value, compared, unfinished } = points[index]!;
    if (value === undefined) return null;
    const earlier = view.compare !== "segment" && bucket.compared && times.bucket(bucket.compared.time, interval);
    return (
      <div className="floating grid min-w-48 animate-none grid-cols-[1fr_auto] gap-x-6 gap-y-1.5 px-3 py-2.5 text-[13px] text-muted">
        <span className="font-medium text-ink">
          {times.bucket(bucket.time, interval)}
          {unfinished && <span className="font-normal text-muted"> · {t.soFar}</span>}
        </span>
        <span className="text-right">
          {compared !== undefined && <Change value={value} from={compared} neutral={metric === "bots"} />}
        </span>
        <Key>{names.main}</Key>
        <span className="text-right font-semibold text-ink tabular-nums">{write(value)}</span>
        {compared !== undefined && (
          <>
            <Key second>{earlier || names.second}</Key>
            <span className="text-right text-ink tabular-nums">{write(compared)}</span>
          </>
        )}
        {zooms && <span className="col-span-2 text-xs pointer-coarse:hidden">{t.zoomHint}</span>}
      </div>
    );
  };
  return (
    <Chart
      label={t.chart(names.main)}
      points={points}
      writeAmount={writeShort}
      tooltip={tooltip}
      onPick={zooms ? zoom : undefined}
    />
  );
}
