import { useState } from "react";
import { dateFormat, useFormat } from "@/i18n/format";
import { Card } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { Dimmed } from "./dimmed";
import { useHeatmap } from "./queries";
import { weekdaysOf } from "./range";
import { useStale } from "./stale";

const hours = Array.from({ length: 24 }, (_, hour) => hour);

/** The view's clicks by weekday and hour. The heading names the busiest hour, or the one pointed at or tapped. */
export function HeatmapCard() {
  const t = useCardText();
  const f = useFormat();
  const { view, span, zone, now } = useAnalytics();
  const title = view.traffic === "human" ? t.heatmap : t.heatmapOfBots;
  const heat = useHeatmap();
  const stale = useStale(heat);
  const [pointed, setPointed] = useState<number>();
  const inRange = weekdaysOf(span, zone, now);
  // The numbers may still be those of the last range.
  const weekdays =
    heat.data?.clicks.flatMap((day, weekday) => (inRange.includes(weekday) || day.some(Boolean) ? [weekday] : [])) ??
    [];
  const hovered = pointed !== undefined && weekdays.includes(Math.floor(pointed / 24)) ? pointed : undefined;
  // 1 January 2024 was a Monday.
  const write = (options: Intl.DateTimeFormatOptions, weekday: number, hour = 0) =>
    dateFormat(f.locale, { ...options, timeZone: "UTC" }).format(Date.UTC(2024, 0, 1 + weekday, hour));
  const cells = heat.data?.clicks.flat() ?? [];
  const most = Math.max(0, ...cells);
  const least = Math.min(most, ...weekdays.flatMap((weekday) => heat.data?.clicks[weekday] ?? []));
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
          <Dimmed stale={stale} className="my-auto p-3 sm:px-4">
            <table
              aria-label={title}
              // A finger leaves as soon as it has tapped.
              onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPointed(undefined)}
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
                {weekdays.map((weekday) => (
                  <tr key={weekday}>
                    <th scope="row" className="text-left font-normal">
                      {write({ weekday: "short" }, weekday)}
                    </th>
                    {clicks[weekday]?.map((count, hour) => (
                      <td
                        key={hour}
                        onPointerEnter={() => setPointed(weekday * 24 + hour)}
                        data-pointed={hovered === weekday * 24 + hour || undefined}
                        style={{ background: shade(count, least, most) }}
                        className="relative h-5 rounded-[3px] outline-ink data-pointed:outline sm:h-7"
                      >
                        <span className="sr-only text-ink">{count}</span>
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
            {most > 0 && <Scale least={least} most={most} />}
          </Dimmed>
        )}
      </Loaded>
    </Card>
  );
}

function Scale({ least, most }: { least: number; most: number }) {
  const f = useFormat();
  const label = useCardText().scale(f.number(least), f.number(most));
  return (
    <div
      role="img"
      aria-label={label}
      className="mt-2 flex items-center justify-end gap-0.5 pr-1 text-[11px] text-muted tabular-nums"
    >
      <span className="mr-1">{f.number(least)}</span>
      {[0, 0.25, 0.5, 0.75, 1].map((step) => (
        <span
          key={step}
          className="size-3 rounded-[3px]"
          style={{ background: shade(least + step * (most - least), least, most) }}
        />
      ))}
      <span className="ml-1">{f.number(most)}</span>
    </div>
  );
}

/** The scale starts at the quietest hour, or a busy workspace would be one flat colour. */
function shade(count: number, least: number, most: number) {
  const strength = count > 0 ? 8 + (92 * (count - least)) / Math.max(1, most - least) : 0;
  return `color-mix(in oklab, var(--chart-1) ${strength.toFixed(0)}%, var(--subtle))`;
}
