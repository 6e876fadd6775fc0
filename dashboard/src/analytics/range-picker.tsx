import { CalendarDays, ChevronDown, ChevronLeft, ChevronRight } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Button, IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Popover } from "@/ui/popover";
import { Skeleton } from "@/ui/states";
import { useAnalytics } from "./context";
import { presets } from "./range";
import { stepped } from "./step";
import { useToolText } from "./text";
import { useTimes } from "./times";
import type { View } from "./view";

const Calendar = lazy(() => import("./calendar"));

/** The range, between arrows to the periods before and after it. */
export function RangePicker() {
  const t = useToolText();
  const { view, zone, now, running, change } = useAnalytics();
  const step = (by: -1 | 1) => change({ range: stepped(view.range, by, zone, now) ?? view.range });
  const fixed = view.range === "all" || (typeof view.range !== "string" && !stepped(view.range, -1, zone, now));
  const arrow = { variant: "secondary", size: "md", className: "aspect-auto w-8" } as const;
  return (
    <div className="flex min-w-0 -space-x-px *:not-first:rounded-l-none *:not-last:rounded-r-none *:focus-visible:z-1 max-sm:flex-1">
      <IconButton {...arrow} icon={ChevronLeft} label={t.earlier} disabled={fixed} onClick={() => step(-1)} />
      <Ranges />
      <IconButton {...arrow} icon={ChevronRight} label={t.later} disabled={fixed || running} onClick={() => step(1)} />
    </div>
  );
}

function Ranges() {
  const t = useToolText();
  const times = useTimes();
  const { view, span, change } = useAnalytics();
  const [open, setOpen] = useState(false);
  const pick = (range: View["range"]) => {
    setOpen(false);
    change({ range, interval: undefined });
  };
  const shown = typeof view.range === "string" ? t.presets[view.range] : times.span(view.range);
  const trigger = (
    <Button icon={CalendarDays} aria-label={`${t.range}: ${shown}`} className="min-w-0 shrink grow max-sm:px-2.5">
      <span className="grow truncate text-left">{shown}</span>
      <ChevronDown className="text-muted max-sm:hidden" />
    </Button>
  );
  return (
    <Popover trigger={trigger} label={t.range} open={open} onOpenChange={setOpen} className="flex p-0 max-sm:flex-col">
      <div className="grid content-start gap-px p-1.5 max-sm:grid-cols-3 max-sm:border-b sm:w-36 sm:border-r">
        {presets.map((preset) => (
          <button
            key={preset}
            type="button"
            aria-pressed={view.range === preset}
            onClick={() => pick(preset)}
            className={cn(
              "h-7 rounded-md px-2 text-left text-[13px] whitespace-nowrap -outline-offset-2 hover:bg-subtle max-sm:h-8",
              "aria-pressed:bg-accent-soft aria-pressed:font-medium aria-pressed:text-accent",
            )}
          >
            {t.presets[preset]}
          </button>
        ))}
      </div>
      <Suspense fallback={<Skeleton className="m-3 h-80 w-63 lg:w-132" />}>
        <Calendar span={span} onPick={pick} />
      </Suspense>
    </Popover>
  );
}
