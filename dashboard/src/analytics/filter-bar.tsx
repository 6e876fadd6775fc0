import { useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { readable } from "@/links/api";
import { useFolders } from "@/links/folders";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { useAnalytics } from "./context";
import { FilterPicker, type Editable } from "./filter-picker";
import { isAboutBots, paramOf, withValues, type Filter } from "./filters";
import { MarkViewButton } from "./mark";
import { useDimensionNames, useValueName } from "./names";
import { useToolText } from "./text";

/** The view's filters, to change. A filter on bots would match no person, so it also turns the view to bots. */
export function useMainFilters(): Editable {
  const { view, change } = useAnalytics();
  const onBots = (filters: Filter[]) => filters.some((filter) => isAboutBots(filter.dimension) && !filter.exclude);
  return {
    filters: view.filters,
    onChange: (filters) =>
      change({ filters, traffic: onBots(filters) && !onBots(view.filters) ? "bot" : view.traffic, table: undefined }),
  };
}

/** The filters in force, as chips: one row, or one for each of two compared segments. */
export function FilterBar() {
  const t = useToolText();
  const { view, change } = useAnalytics();
  const main = useMainFilters();
  if (view.compare !== "segment") {
    if (view.filters.length === 0) return null;
    return (
      <Chips label={t.filters} {...main}>
        <Button size="sm" variant="ghost" onClick={() => main.onChange([])}>
          {t.clear}
        </Button>
        <MarkViewButton />
      </Chips>
    );
  }
  const second: Editable = { filters: view.versus, onChange: (versus) => change({ versus }) };
  const add = (label: string) => (
    <Button size="sm" variant="ghost" icon={Plus}>
      {label}
    </Button>
  );
  return (
    <div className="flex flex-col gap-2 rounded-xl border p-2.5">
      <Chips label={t.segment("A")} lead={<SegmentMark name="A" />} {...main}>
        {view.filters.length === 0 && <span className="px-1 text-[13px]">{t.allClicks}</span>}
        <FilterPicker trigger={add(t.filter)} {...main} />
      </Chips>
      <Chips label={t.segment("B")} lead={<SegmentMark name="B" />} {...second}>
        <FilterPicker trigger={add(view.versus.length > 0 ? t.filter : t.chooseSegment)} {...second} />
        <span className="text-xs text-muted">{t.segmentHint}</span>
      </Chips>
    </div>
  );
}

function SegmentMark({ name }: { name: "A" | "B" }) {
  const colour = name === "A" ? "bg-chart-1/20" : "bg-chart-2/20";
  return <span className={cn("grid size-8 place-items-center rounded-lg text-xs font-semibold", colour)}>{name}</span>;
}

function Chips({
  label,
  lead,
  children,
  ...list
}: Editable & { label: string; lead?: ReactNode; children: ReactNode }) {
  // Keyed by dimension where that is enough, so that a chip's open menu outlives a turn from "is" to "is not".
  const keyOf = (filter: Filter) =>
    list.filters.find((other) => other.dimension === filter.dimension) === filter ? filter.dimension : paramOf(filter);
  return (
    <div role="group" aria-label={label} className="flex flex-wrap items-center gap-2">
      {lead}
      {list.filters.map((filter) => (
        <Chip key={keyOf(filter)} filter={filter} {...list} />
      ))}
      {children}
    </div>
  );
}

const namedValues = 2;

function Chip({ filter, ...list }: Editable & { filter: Filter }) {
  const t = useToolText();
  const nameOf = useValueName();
  const [name] = useDimensionNames()[filter.dimension];
  const trigger = (
    <button type="button" className="flex min-w-0 items-center gap-1.5 rounded-l-lg pr-1.5 pl-2.5 hover:bg-subtle">
      <span className="shrink-0 text-muted">{name}</span>{" "}
      <span className={cn("shrink-0", filter.exclude ? "text-danger" : "text-muted")}>
        {filter.exclude ? t.isNot : t.is}
      </span>{" "}
      <span className="max-w-72 truncate font-medium">
        {filter.values.slice(0, namedValues).map((value, index) => (
          <span key={value}>
            {index > 0 && ", "}
            {filter.dimension === "link" ? (
              <LinkName id={value} />
            ) : filter.dimension === "folder" && value !== "" ? (
              <FolderName id={value} />
            ) : (
              nameOf(filter.dimension, value)
            )}
          </span>
        ))}
      </span>
      {filter.values.length > namedValues && t.andMore(filter.values.length - namedValues)}
    </button>
  );
  return (
    <span className="flex h-8 max-w-full rounded-lg border border-line-strong/70 bg-surface text-[13px]">
      <FilterPicker trigger={trigger} editing={filter} {...list} />
      <button
        type="button"
        aria-label={t.removeFilter(name)}
        onClick={() => list.onChange(withValues(list.filters, filter, []))}
        className="grid w-7 shrink-0 place-items-center rounded-r-lg text-muted hover:bg-subtle hover:text-ink"
      >
        <X className="size-3.5" />
      </button>
    </span>
  );
}

function FolderName({ id }: { id: string }) {
  const { data, isPending } = useFolders();
  return isPending ? "…" : (data?.find((folder) => folder.id === id)?.name ?? id);
}

/** The reader of a report may not fetch a link, and knows it only by its row in the statistics. */
export function LinkName({ id }: { id: string }) {
  const { reader } = useAnalytics();
  const { data, isError } = useQuery({
    queryKey: queryKeys.linkName(id),
    staleTime: 60_000,
    async queryFn({ signal }) {
      if (reader.workspace) {
        return (await body(api.GET("/api/v1/links/{id}", { params: { path: { id } }, signal }))).short_url;
      }
      const query = { by: "link", link: [id], from: "1970-01-01" };
      return (await body(api.GET("/api/v1/stats/breakdown", { params: { query }, signal }))).items[0]?.label ?? id;
    },
  });
  if (data) return readable(data);
  return isError ? id : "…";
}
