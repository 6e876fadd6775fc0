import { useQuery } from "@tanstack/react-query";
import { useCallback, useMemo } from "react";
import type { Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { Failed, Skeleton } from "@/ui/states";
import { Table, Td, Th } from "@/ui/table";
import { useCardText } from "./card-text";
import { Change } from "./change";
import { useAnalytics } from "./context";
import { Key, useLineNames } from "./legend";
import { useMarks } from "./marks";
import { amountOf, useCurrencies } from "./metric";
import { NotePin, notesByBucket, type Note } from "./notes";
import { bucketSpan, type Interval, type Span } from "./range";
import { useTimes } from "./times";
import { chartCode } from "./warm-up";

const halfDay = 12 * 3_600_000;
/** By how much a chosen range may outlast the view before its rest is no point of the line. Months differ by 3 days. */
const chosenSlack: Record<Interval, number> = { minute: 0, hour: 0, day: halfDay, week: halfDay, month: 7 * halfDay };
const lengthOf = ({ from, to }: Span) => Date.parse(to) - Date.parse(from);

interface BucketsProps {
  items: Schemas["SeriesBucket"][];
  interval: Interval;
  summary: Schemas["StatsSummary"];
  asTable: boolean;
  notes?: Note[];
  onEditNote: (note: Note) => void;
}

/** A series as a chart or as a table. Picking a bucket narrows the range to it. */
export function Buckets({ items, interval, summary, asTable, notes = [], onEditNote }: BucketsProps) {
  const t = useCardText();
  const f = useFormat();
  const times = useTimes();
  const names = useLineNames();
  const { view, metric, now, change } = useAnalytics();
  const { currency, totalled } = useCurrencies();
  const chart = useQuery(chartCode);
  const code = metric === "revenue" ? currency : undefined;
  const write = (amount: number) => (code ? f.money(amount, code) : f.number(amount));
  const writeShort = useCallback(
    (amount: number) =>
      amount.toLocaleString(f.locale, { notation: "compact", style: code ? "currency" : "decimal", currency: code }),
    [f, code],
  );
  // The server's clock decides what is past, unless the pipeline lags behind this browser's.
  const present = Math.max(now, Date.parse(summary.as_of));
  // A chosen range counts whole, so its line runs on where the view's has not begun.
  const comparedWhole = view.compare === "range";
  const comparedTo = summary.compared?.to;
  const points = useMemo(() => {
    const axis = times.axis(interval, items.length > 25);
    return items.map((bucket, index) => {
      const [start, end] = [bucket.time, items[index + 1]?.time ?? summary.to];
      const begun = Date.parse(start) <= present || bucket.clicks > 0;
      // The last bucket's counterpart takes in the days by which the earlier month is longer, so it is no point of the line.
      const rest = index === items.length - 1 &&
        bucket.compared &&
        comparedTo && { from: bucket.compared.time, to: comparedTo };
      const slack = comparedWhole
        ? chosenSlack[interval]
        : interval === "hour" || interval === "day"
          ? halfDay
          : Infinity;
      const longer = rest && lengthOf(rest) > lengthOf({ from: start, to: end }) + slack;
      return {
        bucket,
        longer: longer ? times.period(rest) : undefined,
        span: bucketSpan(index === 0 ? summary.from : start, end, interval),
        label: axis.format(Date.parse(start)),
        value: begun ? amountOf(bucket, metric, currency, totalled) : undefined,
        compared:
          (begun || comparedWhole) && bucket.compared
            ? amountOf(bucket.compared, metric, currency, totalled)
            : undefined,
        unfinished: begun && Date.parse(end) > present,
      };
    });
  }, [
    items,
    interval,
    summary.from,
    summary.to,
    comparedTo,
    comparedWhole,
    present,
    metric,
    currency,
    totalled,
    times,
  ]);
  const plotted = useMemo(
    () => points.map((point) => (point.longer ? { ...point, compared: undefined } : point)),
    [points],
  );
  const noted = notesByBucket(notes, items);
  const pins = [...noted].map(([index, own]) => {
    const when =
      interval === "week" || interval === "month"
        ? times.bucket(items[index]!.time, interval)
        : times.day(own[0]!.date);
    return {
      index,
      key: `notes ${when}`,
      onAxis: true,
      content: <NotePin notes={own} when={when} onEdit={onEditNote} />,
    };
  });
  const marks = [...pins, ...useMarks(points, interval)];
  const notesOf = (index: number, className: string) =>
    noted.get(index)?.map((note) => (
      <span key={note.id} className={className}>
        {note.text}
      </span>
    ));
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
            {points.map(({ bucket, value, compared, unfinished, longer }, index) => {
              const time = times.bucket(bucket.time, interval);
              return value === undefined && !(comparedWhole && compared !== undefined) ? null : (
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
                    {notesOf(index, "block text-xs wrap-anywhere text-muted")}
                  </Td>
                  <Td numeric>{value === undefined ? "–" : write(value)}</Td>
                  {names.second && (
                    <Td numeric>
                      {longer && <span className="text-muted">{longer} · </span>}
                      {compared === undefined ? "–" : write(compared)}
                    </Td>
                  )}
                </tr>
              );
            })}
          </tbody>
        </Table>
      </div>
    );
  }

  const tooltip = (index: number) => {
    const { bucket, value, compared, unfinished, longer } = points[index]!;
    if (value === undefined) return null;
    const earlier = view.compare !== "segment" && bucket.compared && times.bucket(bucket.compared.time, interval);
    return (
      <div className="floating grid min-w-48 animate-none grid-cols-[1fr_auto] gap-x-6 gap-y-1.5 px-3 py-2.5 text-[13px] text-muted">
        <span className="font-medium text-ink">
          {times.bucket(bucket.time, interval)}
          {unfinished && <span className="font-normal text-muted"> · {t.soFar}</span>}
        </span>
        <span className="text-right">
          {compared !== undefined && !longer && <Change value={value} from={compared} neutral={metric === "bots"} />}
        </span>
        <Key>{names.main}</Key>
        <span className="text-right font-semibold text-ink tabular-nums">{write(value)}</span>
        {compared !== undefined && (
          <>
            <Key second>{longer || earlier || names.second}</Key>
            <span className="text-right text-ink tabular-nums">{write(compared)}</span>
          </>
        )}
        {notesOf(index, "col-span-2 line-clamp-2 max-w-64 whitespace-normal wrap-anywhere text-ink")}
        {zooms && <span className="col-span-2 text-xs pointer-coarse:hidden">{t.zoomHint}</span>}
      </div>
    );
  };
  // Reloading also mends a page whose scripts an upgrade has replaced.
  if (chart.error) return <Failed error={chart.error} retry={() => location.reload()} className="py-4" />;
  if (!chart.data) return <Skeleton className="h-full" />;
  return (
    <chart.data.default
      label={t.chart(names.main)}
      points={plotted}
      writeAmount={writeShort}
      tooltip={tooltip}
      marks={marks}
      onPick={zooms ? zoom : undefined}
    />
  );
}
