import { CalendarDays, ChevronDown } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Popover } from "@/ui/popover";
import { Skeleton } from "@/ui/states";
import { useAnalytics } from "./context";
import { presets } from "./range";
import { useToolText } from "./text";
import { useTimes } from "./times";
import type { View } from "./view";

const Calendar = lazy(() => import("./calendar"));

export function RangePicker() {
  const t = useToolText();
  const times = useTimes();
  const { view, change } = useAnalytics();
  const [open, setOpen] = useState(false);
  const pick = (range: View["range"]) => {
    setOpen(false);
    change({ range, interval: undefined });
  };
  const shown = typeof view.range === "string" ? t.presets[view.range] : times.span(view.range);
  const trigger = (
    <Button icon={CalendarDays} aria-label={`${t.range}: ${shown}`} className="max-w-full max-sm:grow">
      <span className="grow truncate text-left">{shown}</span>
      <ChevronDown className="text-muted" />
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
        <Calendar onPick={pick} />
      </Suspense>
    </Popover>
  );
}
