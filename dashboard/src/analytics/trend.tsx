import { ChartLine, ChevronDown, Table2 } from "lucide-react";
import { Suspense, useState } from "react";
import { Button, IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Menu, MenuChoice } from "@/ui/menu";
import { Failed, Skeleton } from "@/ui/states";
import { Buckets } from "./buckets";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { CurrencyPicker } from "./currency-picker";
import { NoClicks } from "./empty";
import { Legend } from "./legend";
import { useSeries, useSummary } from "./queries";

/** The chosen metric over time, as a chart or a table, under its legend and controls. */
export function Trend() {
  const t = useCardText();
  const { view, metric, interval, intervals, change } = useAnalytics();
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
        {metric === "revenue" && <CurrencyPicker className="h-8" />}
        <div className="ml-auto flex items-center gap-1">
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
      </div>
      <div className={cn("mt-1 h-64 transition-opacity", series.isPlaceholderData && "opacity-60")}>
        <Suspense fallback={waiting}>{content}</Suspense>
      </div>
    </div>
  );
}
