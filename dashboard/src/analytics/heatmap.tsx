import { useState } from "react";
import { useFormat } from "@/i18n/format";
import { cn } from "@/ui/cn";
import { Card } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { useHeatmap } from "./queries";

const hours = Array.from({ length: 24 }, (_, hour) => hour);

/** The view's clicks by weekday and hour. The heading names the busiest hour, or the one under the pointer. */
export function HeatmapCard() {
  const t = useCardText();
  const f = useFormat();
  const title = useAnalytics().view.traffic === "human" ? t.heatmap : t.heatmapOfBots;
  const heat = useHeatmap();
  const [hovered, setHovered] = useState<number>();
  // 1 January 2024 was a Monday.
  const write = (options: Intl.DateTimeFormatOptions, weekday: number, hour = 0) =>
    new Date(Date.UTC(2024, 0, 1 + weekday, hour)).toLocaleString(f.locale, { ...options, timeZone: "UTC" });
  const cells = heat.data?.clicks.flat() ?? [];
  const most = Math.max(0, ...cells);
  const least = Math.min(...cells);
  const when = (cell: number) => write({ weekday: "long", hour: "numeric", minute: "2-digit" }, 0, cell);
  return (
    <Card aria-label={title} className="flex flex-col">
      <div className="flex h-11 shrink-0 items-center justify-between gap-3 border-b px-4 sm:px-5">
        <h2 className="shrink-0 font-medium">{title}</h2>
        <p className="truncate text-xs text-muted">
          {hovered !== undefined
            ? `${when(hovered)} · ${t.clickCount(cells[hovered] ?? 0)}`
            : most > 0 && t.busiest(when(cells.indexOf(most)))}
        </p>
      </div>
      <Loaded query={heat} rows={5}>
        {({ clicks }) => (
          <div className={cn("my-auto p-3 transition-opacity sm:px-4", heat.isPlaceholderData && "opacity-60")}>
            <table
              aria-label={title}
              onPointerLeave={() => setHovered(undefined)}
              className="w-full table-fixed border-separate border-spacing-0.5 text-[11px] text-muted sm:border-spacing-[3px]"
            >
              <thead>
                <tr>
                  <th scope="col" className="w-8">
                    <span className="sr-only">{t.weekday}</span>
                  </th>
                  {hours.map((hour) => (
                    <th key={hour} scope="col" className="relative h-5 text-left font-normal whitespace-nowrap">
                      <span className={hour % 6 === 0 ? undefined : "sr-only"}>
                        {write({ hour: "numeric" }, 0, hour)}
                      </span>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {clicks.map((day, weekday) => (
                  <tr key={weekday}>
                    <th scope="row" className="text-left font-normal">
                      {write({ weekday: "short" }, weekday)}
                    </th>
                    {day.map((count, hour) => (
                      <td
                        key={hour}
                        onPointerEnter={() => setHovered(weekday * 24 + hour)}
                        style={{ background: shade(count, least, most) }}
                        className="relative h-5 rounded-[3px] outline-ink hover:outline sm:h-7"
                      >
                        <span className="sr-only text-ink">{count}</span>
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Loaded>
    </Card>
  );
}

/** The scale starts at the quietest hour, or a busy workspace would be one flat colour. */
function shade(count: number, least: number, most: number) {
  const strength = count > 0 ? 8 + (92 * (count - least)) / Math.max(1, most - least) : 0;
  return `color-mix(in oklab, var(--chart-1) ${strength.toFixed(0)}%, var(--subtle))`;
}
