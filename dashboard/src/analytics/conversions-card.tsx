import { Maximize2, MousePointerClick } from "lucide-react";
import type { ReactNode } from "react";
import { useFormat } from "@/i18n/format";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Card } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { usePickRow } from "./bars";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { Dimmed } from "./dimmed";
import { Quiet } from "./empty";
import { valuesOf } from "./filters";
import { useCurrencies, useRevenueOf, useShareText } from "./metric";
import { useEvents, useSummary, type Row } from "./queries";
import { useRevenueText } from "./revenue-text";
import { useStale } from "./stale";
import { Value } from "./value";

const mostSteps = 8;

export const useFunnel = () => useEvents(mostSteps + 1);

/** Whether the view has anything to say about conversions. */
export function useConverts() {
  const { view } = useAnalytics();
  const totals = useSummary().data?.selected;
  const converts = totals && (totals.conversions > 0 || Object.keys(totals.revenue).length > 0);
  return converts || view.filters.some((filter) => filter.dimension === "event");
}

/** The funnel from clicks through each event. It takes no room in a view without conversions. */
export function ConversionsCard() {
  return useConverts() ? <Funnel /> : null;
}

function Funnel() {
  const t = useRevenueText();
  const card = useCardText();
  const { reader, change } = useAnalytics();
  const events = useFunnel();
  const stale = useStale(events);
  return (
    <Card aria-label={t.conversions}>
      <div className="flex h-11 items-center gap-2 border-b pr-2.5 pl-4 sm:pl-5">
        <h2 className="grow font-medium">{t.conversions}</h2>
        {(events.data?.items.length ?? 0) > mostSteps && (
          <Button size="sm" variant="ghost" onClick={() => change({ table: "event" })} className="h-7 text-xs">
            {card.viewAll}
          </Button>
        )}
        {reader.workspace && (
          <Button size="sm" variant="ghost" onClick={() => change({ table: "conversions" })} className="h-7 text-xs">
            {t.all}
            <Maximize2 className="size-3" />
          </Button>
        )}
      </div>
      <Loaded query={events} rows={3}>
        {({ items }) =>
          items.length > 0 ? <Steps rows={items.slice(0, mostSteps)} stale={stale} /> : <Quiet>{card.nothing}</Quiet>
        }
      </Loaded>
    </Card>
  );
}

const line = "flex min-h-8 w-full flex-wrap items-center gap-x-3 rounded-md text-left text-[13px]";

function Steps({ rows, stale }: { rows: Row[]; stale: boolean }) {
  const t = useRevenueText();
  const card = useCardText();
  const { view } = useAnalytics();
  const pick = usePickRow("event");
  const revenueOf = useRevenueOf(useCurrencies().totalPassedOver);
  const clicks = rows[0]!.clicks;
  // A breakdown by event always has its conversions.
  const steps = (rows as Required<Row>[]).toSorted((a, b) => b.conversion_rate - a.conversion_rate);
  return (
    <Dimmed stale={stale} className="px-3 py-2.5 sm:pr-5">
      <ol aria-label={t.funnel} className="flex flex-col gap-1">
        <li className={line}>
          <Step share={1} clicks={clicks}>
            <span className="flex items-center gap-2">
              <MousePointerClick className="text-muted" />
              {card.metrics.clicks}
            </span>
          </Step>
        </li>
        {steps.map((row) => (
          <li key={row.value}>
            <button
              type="button"
              aria-pressed={valuesOf(view.filters, "event").includes(row.value)}
              onClick={() => pick(row.value)}
              className={cn(line, "hover:bg-subtle/70")}
            >
              <Step
                share={row.conversion_rate}
                clicks={Math.round(row.conversion_rate * row.clicks)}
                note={[row.conversions > 0 ? t.count(row.conversions) : t.refundsOnly, revenueOf(row)]}
              >
                <Value dimension="event" row={row} />
              </Step>
            </button>
          </li>
        ))}
      </ol>
      <p className="px-2 pt-2 text-xs text-muted">{t.reachedHint}</p>
    </Dimmed>
  );
}

function Step(props: { share: number; clicks: number; note?: string[]; children: ReactNode }) {
  const f = useFormat();
  const writeShare = useShareText();
  return (
    <>
      <span className="relative flex h-8 min-w-0 grow basis-0 items-center px-2">
        <span
          className="absolute inset-y-0 left-0 rounded-md bg-chart-1/12"
          style={{ width: `${100 * props.share}%` }}
        />
        <span className="relative min-w-0">{props.children}</span>
      </span>
      <data value={props.clicks} className="w-16 text-right font-medium tabular-nums">
        {f.number(props.clicks)}
      </data>
      <span className="w-12 text-right text-xs text-muted tabular-nums">{writeShare(props.share)}</span>
      <span className="w-full text-xs text-muted tabular-nums max-sm:pl-2 sm:w-64 sm:text-right">
        {props.note?.filter(Boolean).join(" · ")}
      </span>
    </>
  );
}
