import { ArrowDown } from "lucide-react";
import { useState } from "react";
import { cn } from "@/ui/cn";
import { Dialog } from "@/ui/dialog";
import { SearchInput } from "@/ui/field";
import { Loaded } from "@/ui/states";
import { Table, Td, Th } from "@/ui/table";
import { Segmented } from "@/ui/tabs";
import { useUiText } from "@/ui/text";
import { useDebounced } from "@/ui/use-debounced";
import { ExcludeButton, usePickRow, useWhole } from "./bars";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { Dimmed } from "./dimmed";
import { Quiet } from "./empty";
import { ExportMenu } from "./export-menu";
import { isAboutBots, type Dimension } from "./filters";
import { useMeasureText, useShareText, useSizeOf } from "./metric";
import { useDimensionNames, useValueName } from "./names";
import { everyCountry } from "./places";
import { sortOf, useBreakdown, type Row, type Sort } from "./queries";
import { RowChange } from "./row-change";
import { useStale } from "./stale";
import { useTimes } from "./times";
import { Value } from "./value";

const limit = everyCountry;

// These have few values, and names in the user's language that the server does not know.
const searchedHere: Dimension[] = ["country", "language", "channel", "device", "trigger", "app", "bot_reason"];

/** A dimension's values with every measure, to search and sort. */
export function TableDialog({ dimension, onClose }: { dimension: Dimension; onClose: () => void }) {
  const t = useCardText();
  const ui = useUiText();
  const nameOf = useValueName();
  const [one, many] = useDimensionNames()[dimension];
  const { metric, span, view, rank } = useAnalytics();
  const [sort, setSort] = useState(isAboutBots(dimension) ? "clicks" : sortOf(metric));
  const [typed, setTyped] = useState("");
  const search = useDebounced(typed.trim().toLowerCase());
  const local = searchedHere.includes(dimension);
  const rows = useBreakdown(dimension, { limit, sort, rank, search: (!local && search) || undefined });
  const stale = useStale(rows);
  const sorts = ["clicks", "visitors", "conversions", "revenue"] as const;
  const matches = (row: Row) =>
    !local || `${nameOf(dimension, row.value)} ${row.label} ${row.value}`.toLowerCase().includes(search);
  return (
    <Dialog title={isAboutBots(dimension) ? one : many} description={useTimes().span(span)} size="xl" onClose={onClose}>
      <div className="flex flex-wrap gap-2">
        <SearchInput
          label={t.search}
          value={typed}
          maxLength={200}
          onChange={(event) => setTyped(event.target.value)}
          className="grow basis-48"
        />
        <ExportMenu by={dimension} />
        {view.traffic !== "bot" && !isAboutBots(dimension) && (
          <Segmented
            label={t.rankBy}
            value={sort}
            options={sorts.map((value) => ({ value, label: t.metrics[value] }))}
            onChange={setSort}
            className="w-full *:px-1 sm:hidden"
          />
        )}
      </div>
      <Dimmed stale={stale} className="-mx-5 -mb-5 h-[60dvh] *:max-h-full">
        <Loaded query={rows} rows={6}>
          {({ items }) =>
            items.some(matches) ? (
              <Rows {...{ dimension, sort }} rows={items.filter(matches)} onSort={setSort} />
            ) : (
              <Quiet>{search ? ui.noMatch : t.nothing}</Quiet>
            )
          }
        </Loaded>
      </Dimmed>
    </Dialog>
  );
}

function SortHeading({
  sorted,
  onSort,
  className,
  children,
}: {
  sorted: boolean;
  onSort: () => void;
  className?: string;
  children: string;
}) {
  return (
    <Th numeric aria-sort={sorted ? "descending" : undefined} className={className}>
      <button
        type="button"
        onClick={onSort}
        className={cn("inline-flex h-8 items-center gap-1 hover:text-ink", sorted && "text-ink")}
      >
        {sorted && <ArrowDown className="size-3" />}
        {children}
      </button>
    </Th>
  );
}

interface RowsProps {
  dimension: Dimension;
  rows: Row[];
  sort: Sort;
  onSort: (sort: Sort) => void;
}

function Rows({ dimension, rows, sort, onSort }: RowsProps) {
  const t = useCardText();
  const [name] = useDimensionNames()[dimension];
  const writeShare = useShareText();
  const write = useMeasureText();
  const sizeOf = useSizeOf(sort);
  const pick = usePickRow(dimension);
  const whole = useWhole(dimension, sort);
  const { view, rank: byChange, change } = useAnalytics();
  const bots = view.traffic === "bot" || isAboutBots(dimension);
  const compared = rows.some((row) => row.compared);
  const converts = sort === "conversions" || rows.some((row) => row.conversions);
  const earns = sort === "revenue" || rows.some((row) => Object.keys(row.revenue ?? {}).length > 0);
  const ranks: Sort[] = bots ? ["clicks"] : converts ? ["clicks", "visitors", "conversions"] : ["clicks", "visitors"];
  const trend = (row: Row) => {
    if (row.compared) return <RowChange row={row} sort={sort} bots={bots} />;
    const value = sizeOf(row);
    return value !== undefined && whole > 0 && writeShare(value / whole);
  };
  // A phone has room for the picked measure alone.
  const room = (rank?: Sort) => (rank === sort ? "font-medium" : "max-sm:hidden");
  // Revenue in unlike currencies has no change to show there.
  const changeRoom = rows.some((row) => row.compared && sizeOf(row) !== undefined) ? undefined : "max-sm:hidden";
  const rankBy = (rank: Sort) => {
    onSort(rank);
    if (byChange) change({ byChange: false });
  };
  const heading = (rank: Sort) => (
    <SortHeading key={rank} sorted={rank === sort && !byChange} onSort={() => rankBy(rank)} className={room(rank)}>
      {t.metrics[bots && rank === "clicks" ? "bots" : rank]}
    </SortHeading>
  );
  return (
    <Table label={name} className="text-[13px] whitespace-nowrap [&_td]:py-1 max-sm:[&_tr>:not(:first-child)]:px-1.5">
      <thead className="sticky top-0 z-1 bg-surface shadow-[0_1px_var(--line)]">
        <tr>
          <Th className="pl-5">{name}</Th>
          {ranks.map(heading)}
          {converts && (
            <Th numeric className={room()}>
              {t.rate}
            </Th>
          )}
          {earns && heading("revenue")}
          {compared && (
            <Th numeric className={room()}>
              {t.compared}
            </Th>
          )}
          {compared ? (
            <SortHeading sorted={Boolean(byChange)} onSort={() => change({ byChange: true })} className={changeRoom}>
              {t.change}
            </SortHeading>
          ) : (
            <Th numeric className={room()}>
              {t.share}
            </Th>
          )}
          <td />
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.value} className="group hover:bg-subtle/70">
            <Td className="w-full max-w-0 pl-5 max-sm:pr-1 sm:min-w-48">
              <button type="button" onClick={() => pick(row.value)} className="flex h-7 w-full items-center">
                <Value dimension={dimension} row={row} />
              </button>
            </Td>
            {ranks.map((rank) => (
              <Td key={rank} numeric className={room(rank)}>
                {write(row, rank)}
              </Td>
            ))}
            {converts && (
              <Td numeric className={room()}>
                {writeShare(row.conversion_rate)}
              </Td>
            )}
            {earns && (
              <Td numeric className={cn(room("revenue"), "max-sm:min-w-28 max-sm:whitespace-normal")}>
                {write(row, "revenue")}
              </Td>
            )}
            {row.compared && (
              <Td numeric className={room()}>
                {write(row.compared, sort)}
              </Td>
            )}
            <Td numeric className={cn("text-muted", compared ? changeRoom : room())}>
              {trend(row)}
            </Td>
            <Td className="pr-3 pl-0">
              <ExcludeButton dimension={dimension} row={row} />
            </Td>
          </tr>
        ))}
      </tbody>
      {rows.length >= limit && <caption className="caption-bottom p-3 text-xs text-muted">{t.topOnly(limit)}</caption>}
    </Table>
  );
}
