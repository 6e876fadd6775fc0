import { useQuery } from "@tanstack/react-query";
import { ChevronLeft } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { IconButton } from "@/ui/button";
import { OptionList, toggled } from "@/ui/combobox";
import { Popover } from "@/ui/popover";
import { Loaded } from "@/ui/states";
import { Segmented } from "@/ui/tabs";
import { useAnalytics } from "./context";
import {
  dimensions,
  filterParams,
  isAboutBots,
  valuesOf,
  without,
  withValues,
  type Dimension,
  type Filter,
  type FilterKey,
} from "./filters";
import { useDimensionNames, useValueName } from "./names";
import { useToolText } from "./text";

export interface Editable {
  filters: Filter[];
  onChange: (filters: Filter[]) => void;
}

/** Picks a dimension and then its values, or goes straight to the values of the filter given as editing. */
export function FilterPicker({ trigger, editing, ...list }: Editable & { trigger: ReactNode; editing?: FilterKey }) {
  const t = useToolText();
  const names = useDimensionNames();
  const { shows } = useAnalytics();
  const [key, setKey] = useState(editing);
  const options = dimensions.filter(shows).map((value) => ({ value, label: names[value][0] }));
  return (
    <Popover trigger={trigger} label={t.filter} onOpenChange={(open) => open && setKey(editing)} className="w-80 p-0">
      {/* The focus follows from one step's search box to the next one's. */}
      <div key={key?.dimension} ref={focusSearch}>
        {key ? (
          <Values {...list} filterKey={key} onKey={setKey} />
        ) : (
          <OptionList
            label={t.filterBy}
            options={options}
            selected={list.filters.map((filter) => filter.dimension)}
            onPick={(dimension) => setKey({ dimension: dimension as Dimension, exclude: false })}
          />
        )}
      </div>
    </Popover>
  );
}

function focusSearch(element: HTMLElement | null) {
  element?.querySelector("input")?.focus({ preventScroll: true });
}

// Typing a value that the list lacks makes sense only where values are free text.
const closedLists: Dimension[] = ["link", "folder", "domain", "country", "device", "trigger", "channel", "bot_reason"];

function Values(props: Editable & { filterKey: FilterKey; onKey: (key?: FilterKey) => void }) {
  const { filters, onChange, filterKey: key, onKey } = props;
  const t = useToolText();
  const f = useFormat();
  const nameOf = useValueName();
  const [name] = useDimensionNames()[key.dimension];
  const { view, span } = useAnalytics();
  const selected = valuesOf(filters, key.dimension, key.exclude);
  const query = {
    ...span,
    tz: view.tz,
    traffic: isAboutBots(key.dimension) ? "bot" : view.traffic,
    ...filterParams(without(view.filters, key.dimension)),
    by: key.dimension,
    sort: key.dimension === "event" ? ("conversions" as const) : undefined,
    limit: 1000,
  };
  const values = useQuery({
    queryKey: queryKeys.stats("breakdown", query),
    queryFn: ({ signal }) => body(api.GET("/api/v1/stats/breakdown", { params: { query }, signal })),
  });
  const flip = (exclude: boolean) => {
    const flipped = { ...key, exclude };
    onKey(flipped);
    if (selected.length === 0) return;
    onChange(withValues(filters, flipped, [...valuesOf(filters, key.dimension, exclude), ...selected]));
  };
  return (
    <>
      <div className="flex items-center gap-1 border-b p-1.5">
        <IconButton icon={ChevronLeft} label={t.back} onClick={() => onKey(undefined)} />
        <span className="grow truncate font-medium">{name}</span>
        <Segmented
          label={t.keepOrExclude}
          value={key.exclude ? "not" : "is"}
          options={[
            { value: "is", label: t.is },
            { value: "not", label: t.isNot },
          ]}
          onChange={(choice) => flip(choice === "not")}
          className="h-8"
        />
      </div>
      <Loaded query={values}>
        {({ items }) => (
          <div ref={focusSearch}>
            <OptionList
              label={name}
              options={[
                ...items.map((row) => ({
                  value: row.value,
                  label: [nameOf(key.dimension, row.value, row.label), row.title].filter(Boolean).join(" · "),
                  note: f.compact(key.dimension === "event" ? row.conversions! : row.clicks),
                })),
                ...selected
                  .filter((value) => !items.some((row) => row.value === value))
                  .map((value) => ({ value, label: nameOf(key.dimension, value), note: "0" })),
              ]}
              selected={selected}
              creatable={!closedLists.includes(key.dimension)}
              onPick={(value) => onChange(withValues(filters, key, toggled(selected, value)))}
            />
          </div>
        )}
      </Loaded>
    </>
  );
}
