import { useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, ChevronRight, ScanSearch } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useInstance } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { readable } from "@/links/api";
import { Button } from "@/ui/button";
import { Popover } from "@/ui/popover";
import { Loaded } from "@/ui/states";
import { Segmented } from "@/ui/tabs";
import { useAnalytics } from "./context";
import { useExplanationText } from "./explanation-text";
import { dimensions, withValues, type Dimension } from "./filters";
import { useCurrencies } from "./metric";
import { useDimensionNames, useValueName } from "./names";
import { isRunning, type Span } from "./range";
import { useTimes } from "./times";
import type { View } from "./view";

type Cause = Schemas["ChangeCause"];

/** The mark on an unusual day. It asks for the explanation only once it is opened. */
export function UnusualDay({ day, rise }: { day: Span; rise: boolean }) {
  const question = useExplanationText().ask(useTimes().span(day), rise);
  const Arrow = rise ? ArrowUp : ArrowDown;
  const trigger = (
    <button
      type="button"
      aria-label={question}
      title={question}
      className="group grid size-8 place-items-center rounded-full"
    >
      <span className="grid size-5 place-items-center rounded-full border-2 border-chart-1 bg-surface text-ink shadow-xs transition-transform group-hover:scale-115">
        <Arrow className="size-3" strokeWidth={2.5} />
      </span>
    </button>
  );
  return (
    <Popover trigger={trigger} label={question} align="center" className="w-88">
      <p className="font-semibold">{question}</p>
      <DayExplanation day={day} />
    </Popover>
  );
}

const baselines = ["previous", "weekday"] as const;

function DayExplanation({ day }: { day: Span }) {
  const t = useExplanationText();
  const { view, zone, now } = useAnalytics();
  const [compare, setCompare] = useState(baselines.find((each) => each === view.compare) ?? "previous");
  const options = baselines.map((value) => ({ value, label: t.baselines[value] }));
  const totals = compare === "weekday" ? t.weekTotals : t.totals;
  return (
    <>
      <Explanation
        of={{ ...day, compare }}
        opens={{ range: day, compare, versus: [], interval: undefined }}
        totals={(value, before) => totals(value, before, isRunning(day, zone, now))}
      />
      <Segmented
        label={t.comparedWith}
        value={compare}
        options={options}
        onChange={setCompare}
        className="mt-3 h-8 w-full"
      />
    </>
  );
}

/** Explains the whole view against whatever it is compared with. */
export function WhyButton() {
  const t = useExplanationText();
  const { view, comparison } = useAnalytics();
  const [open, setOpen] = useState(false);
  const question = view.compare === "segment" ? t.whyDifferent : t.whyChanged;
  const trigger = (
    <Button size="sm" variant="ghost" icon={ScanSearch}>
      {t.why}
    </Button>
  );
  return (
    <Popover trigger={trigger} label={question} open={open} onOpenChange={setOpen} align="end" className="w-88">
      <p className="font-semibold">{question}</p>
      <Explanation of={comparison} totals={t.viewTotals} onOpened={() => setOpen(false)} />
    </Popover>
  );
}

interface ExplanationProps {
  /** The API's parameters for the comparison, and for the range if it is not the view's. */
  of: Partial<Span & ReturnType<typeof useAnalytics>["comparison"]>;
  /** What a sentence changes in the view, beside adding its filters. */
  opens?: Partial<View>;
  totals: (value: string, compared: string) => string;
  onOpened?: () => void;
}

function Explanation({ of, opens, totals, onOpened }: ExplanationProps) {
  const t = useExplanationText();
  const f = useFormat();
  const nameOf = useCauseName();
  const { selection, view, metric, change } = useAnalytics();
  const { currency, totalled } = useCurrencies();
  const query = {
    ...selection,
    ...of,
    metric: metric === "conversions" || metric === "revenue" ? metric : ("clicks" as const),
    currency: metric === "revenue" && !totalled ? currency : undefined,
  };
  const answer = useQuery({
    queryKey: queryKeys.stats("explain", query),
    queryFn: ({ signal }) => body(api.GET("/api/v1/stats/explain", { params: { query }, signal })),
    staleTime: 60_000,
  });
  const open = (cause: Cause) => {
    const filters = termsOf(cause).reduce(
      (kept, { dimension, value }) => withValues(kept, { dimension, exclude: false }, [value]),
      view.filters,
    );
    // The narrower view would otherwise show its own largest currency, or a total if it lacks no rate.
    change({ ...opens, filters, ...(query.currency && { currency: query.currency, unconverted: true }) });
    onOpened?.();
  };
  return (
    <div aria-live="polite">
      <Loaded query={answer} rows={2}>
        {({ value, compared, items, currency: code }) => {
          const write = (amount: number) => (code ? f.money(amount, code) : f.number(amount));
          const sentence = (cause: Cause) => {
            const [who, percent, rise] = [nameOf(cause), Math.round(cause.share * 100), cause.change > 0];
            if (of.versus)
              return cause.share < 0
                ? t.otherWay(who)
                : percent > 100
                  ? t.wholeGap(who)
                  : t.gap(who, f.percent(percent / 100));
            if (cause.share < 0) return t.against(who, rise);
            return percent > 100 ? t.more(who, rise) : t.part(who, f.percent(percent / 100), rise);
          };
          return (
            <>
              <p className="text-[13px] text-muted">{totals(write(value), write(compared))}</p>
              {items.length === 0 && <p className="mt-2">{t.nothing}</p>}
              {items.map((cause) => (
                <button
                  key={JSON.stringify(cause.filters)}
                  type="button"
                  onClick={() => open(cause)}
                  className="mt-2 flex w-full items-center gap-2 rounded-lg border px-2.5 py-2 text-left hover:bg-subtle"
                >
                  <span className="min-w-0 flex-1 wrap-anywhere">{sentence(cause)}</span>
                  <span className="font-medium tabular-nums">
                    {cause.change > 0 ? "+" : "−"}
                    {write(Math.abs(cause.change))}
                  </span>
                  <ChevronRight className="size-4 shrink-0 text-muted" />
                </button>
              ))}
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function termsOf({ filters, labels }: Cause) {
  return dimensions.flatMap((dimension) => {
    const value = filters[dimension];
    return value === undefined ? [] : [{ dimension, value, label: labels[dimension] }];
  });
}

const places: Dimension[] = ["country", "region", "city"];
/** The dimensions whose values are understood without the dimension's name. */
const plain: Dimension[] = [...places, "link", "source", "referrer", "device", "browser", "os", "app", "trigger"];

/** Returns a function that names a segment, such as "WeChat on /new-pack". */
function useCauseName() {
  const t = useExplanationText();
  const valueName = useValueName();
  const dimensionNames = useDimensionNames();
  const home = `${readable(useInstance()?.base_url ?? "")}/`;
  return (cause: Cause) => {
    const [first, second] = termsOf(cause).map(({ dimension, value, label }) => {
      const name = valueName(dimension, value, label);
      if (dimension === "link" && name.startsWith(home)) return { dimension, name: name.slice(home.length - 1) };
      return { dimension, name: plain.includes(dimension) ? name : t.named(dimensionNames[dimension][0], name) };
    });
    if (!first || !second) return first?.name ?? "";
    if (first.dimension === "link") return t.onLink(second.name, first.name);
    if (places.includes(second.dimension)) return t.inPlace(first.name, second.name);
    return places.includes(first.dimension) ? t.inPlace(second.name, first.name) : t.both(first.name, second.name);
  };
}
