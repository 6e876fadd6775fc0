import { useMemo } from "react";
import { dateFormat, useFormat } from "@/i18n/format";
import { useAnalytics } from "./context";
import { isDate, type Interval, type Span } from "./range";

const monthDay = { month: "short", day: "numeric" } as const;
const clock = { hour: "numeric", minute: "2-digit" } as const;

const onAxis: Record<Interval, Intl.DateTimeFormatOptions> = {
  minute: clock,
  hour: clock,
  day: monthDay,
  week: monthDay,
  month: { year: "numeric", month: "short" },
};

const inFull: Record<Interval, Intl.DateTimeFormatOptions> = {
  minute: { ...monthDay, ...clock },
  hour: { weekday: "short", ...monthDay, ...clock },
  day: { weekday: "short", year: "numeric", ...monthDay },
  week: { year: "numeric", ...monthDay },
  month: { year: "numeric", month: "long" },
};

/** Writes buckets and ranges as the clocks of the view's zone show them. */
export function useTimes() {
  const { locale } = useFormat();
  const { zone } = useAnalytics();
  return useMemo(() => {
    const format = (options: Intl.DateTimeFormatOptions, timeZone = zone) =>
      dateFormat(locale, { ...options, timeZone });
    const dates = ({ from, to }: Span) => {
      const [start, end] = [Date.parse(from), Date.parse(to)];
      if (Number.isNaN(start + end)) return `${from} – ${to}`;
      const writer = isDate(from) ? format(inFull.week, "UTC") : format(inFull.minute);
      // The Chinese form of a range drops the words for year, month and day.
      if (locale !== "zh-CN" || start === end) return writer.formatRange(start, end);
      return `${writer.format(start)} – ${writer.format(end)}`;
    };
    return {
      span: dates,
      day: (date: string) => dates({ from: date, to: date }),
      /** The days of a period whose end is not included. */
      period: ({ from, to }: Span) =>
        format(inFull.week).formatRange(Date.parse(from), Math.max(Date.parse(from), Date.parse(to) - 1)),
      axis: (interval: Interval, manyDays: boolean) =>
        format(interval === "hour" && manyDays ? { ...monthDay, hour: "numeric" } : onAxis[interval]),
      bucket(time: string, interval: Interval) {
        if (interval !== "week") return format(inFull[interval]).format(Date.parse(time));
        const monday = time.slice(0, 10);
        return dates({ from: monday, to: new Date(Date.parse(monday) + 6 * 86_400_000).toISOString().slice(0, 10) });
      },
    };
  }, [locale, zone]);
}
