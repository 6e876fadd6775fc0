import { CircleMinus } from "lucide-react";
import { cn } from "@/ui/cn";
import { toggled } from "@/ui/combobox";
import { Loaded } from "@/ui/states";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { Dimmed } from "./dimmed";
import { NeedsCities, Quiet } from "./empty";
import { isAboutBots, valuesOf, withValues, type Dimension } from "./filters";
import { useMeasureText, useShareText, useSizeOf } from "./metric";
import { useValueName } from "./names";
import { sortOf, useBreakdown, useGeoIP, useSummary, type Measures, type Row, type Sort } from "./queries";
import { RowChange } from "./row-change";
import { useStale } from "./stale";
import { Value } from "./value";

const finerPlace: Partial<Record<Dimension, Dimension>> = { country: "region", region: "city" };

/** Returns what a click on a row does: it filters the page by the row, or leaves the row out, or undoes either. */
export function usePickRow(dimension: Dimension) {
  const { view, change } = useAnalytics();
  const cities = useGeoIP()?.cities;
  return (value: string, exclude = false) => {
    const values = toggled(valuesOf(view.filters, dimension, exclude), value);
    const narrows = !exclude && values.includes(value);
    // A list of one country has nothing more to say, so the card moves on to its regions.
    const next = (narrows && cities && value !== "" && finerPlace[dimension]) || dimension;
    change({
      filters: withValues(view.filters, { dimension, exclude }, values),
      traffic: narrows && isAboutBots(dimension) ? "bot" : view.traffic,
      tabs: view.tabs.map((tab) => (tab === dimension ? next : tab)),
      table: undefined,
    });
  };
}

/** The number that a dimension's rows are shares of. */
export function useWhole(dimension: Dimension, rank: Sort) {
  const sizeOf = useSizeOf(rank);
  const summary = useSummary().data;
  if (!summary) return 0;
  return isAboutBots(dimension) ? summary.bots : (sizeOf(summary.selected) ?? 0);
}

export function ExcludeButton({ dimension, row }: { dimension: Dimension; row: Row }) {
  const pick = usePickRow(dimension);
  const label = useCardText().exclude(useValueName()(dimension, row.value, row.label));
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      onClick={() => pick(row.value, true)}
      className="grid size-7 shrink-0 place-items-center rounded-md text-muted opacity-0 -outline-offset-2 group-hover:opacity-100 hover:text-danger focus-visible:opacity-100 pointer-coarse:opacity-60"
    >
      <CircleMinus className="size-3.5" />
    </button>
  );
}

/** A dimension's top values as ranked bars. */
export function Bars({ dimension, limit, narrow }: { dimension: Dimension; limit: number; narrow?: boolean }) {
  const t = useCardText();
  const { reader, rank } = useAnalytics();
  const rows = useBreakdown(dimension, { limit, rank });
  const stale = useStale(rows);
  const geoip = useGeoIP();
  const needsCities = (dimension === "region" || dimension === "city") && reader.workspace && geoip?.cities === false;
  return (
    <Dimmed stale={stale} className="h-full">
      <Loaded query={rows} rows={5}>
        {({ items }) => {
          if (needsCities && items.every((row) => row.value === "")) return <NeedsCities />;
          if (items.length > 0) return <Ranked {...{ dimension, narrow }} rows={items} />;
          if (dimension === "tag") return <Quiet>{t.noTags}</Quiet>;
          return <Quiet>{isAboutBots(dimension) ? t.noBots : t.nothing}</Quiet>;
        }}
      </Loaded>
    </Dimmed>
  );
}

function Ranked({ dimension, rows, narrow }: { dimension: Dimension; rows: Row[]; narrow?: boolean }) {
  const { view, metric } = useAnalytics();
  const write = useMeasureText();
  const writeShare = useShareText();
  const pick = usePickRow(dimension);
  const rank = isAboutBots(dimension) ? "clicks" : sortOf(metric);
  const whole = useWhole(dimension, rank);
  const sizeOf = useSizeOf(rank);
  const size = (measures?: Measures) => Math.max(0, (measures && sizeOf(measures)) ?? 0);
  const longest = Math.max(...rows.flatMap((row) => [size(row), size(row.compared)])) || 1;
  const width = (measures: Measures) => ({ width: `${(100 * size(measures)) / longest}%` });
  const aside = (row: Row) => {
    if (rank === "conversions") return writeShare(row.conversion_rate);
    return whole > 0 ? writeShare((sizeOf(row) ?? 0) / whole) : "";
  };
  // A comparison needs room for a change such as "+12,345".
  const asideWidth = rows.some((row) => row.compared) ? (rank === "revenue" ? "min-w-18" : "min-w-13") : "min-w-10";
  return (
    <ol className="flex flex-col gap-1 py-2.5 pr-1 pl-3">
      {rows.map((row) => (
        <li key={row.value} className="group flex items-center">
          <button
            type="button"
            aria-pressed={valuesOf(view.filters, dimension).includes(row.value)}
            onClick={() => pick(row.value)}
            className="flex h-8 min-w-0 grow items-center gap-3 rounded-md text-left text-[13px] hover:bg-subtle/70"
          >
            <span className="relative flex h-full min-w-0 grow items-center px-2">
              <span className="absolute inset-y-0 left-0 rounded-md bg-chart-1/12" style={width(row)} />
              {row.compared && (
                <span
                  className="absolute bottom-0 left-0 h-0.5 rounded-full bg-chart-2/70"
                  style={width(row.compared)}
                />
              )}
              <span className="relative min-w-0">
                <Value dimension={dimension} row={row} brief={narrow} />
              </span>
            </span>
            <data
              value={sizeOf(row)}
              className="max-w-1/2 min-w-10 shrink-0 leading-4 text-right font-medium tabular-nums"
            >
              {write(row, rank)}
            </data>
            {(!narrow || row.compared) && (
              <span
                className={cn(
                  "shrink-0 text-right text-xs whitespace-nowrap text-muted tabular-nums",
                  !row.compared && "max-sm:hidden",
                  asideWidth,
                )}
              >
                {row.compared ? <RowChange row={row} sort={rank} bots={isAboutBots(dimension)} /> : aside(row)}
              </span>
            )}
          </button>
          <ExcludeButton dimension={dimension} row={row} />
        </li>
      ))}
    </ol>
  );
}
