import { TZDate } from "@date-fns/tz";
import {
  addDays,
  addMonths,
  endOfMonth,
  endOfYear,
  format,
  parseISO,
  startOfMonth,
  startOfWeek,
  startOfYear,
} from "date-fns";

export const presets = [
  "hour",
  "24h",
  "today",
  "yesterday",
  "7d",
  "30d",
  "90d",
  "last_week",
  "month",
  "last_month",
  "year",
  "12m",
  "all",
] as const;
export type Preset = (typeof presets)[number];

export const intervals = ["minute", "hour", "day", "week", "month"] as const;
export type Interval = (typeof intervals)[number];

/** Two dates, both included, or two instants, of which the second is not. */
export interface Span {
  from: string;
  to: string;
}

const minute = 60_000;
const hour = 60 * minute;
const day = 24 * hour;
const widths: Record<Interval, number> = { minute, hour, day, week: 7 * day, month: 30 * day };

export const dateText = (date: Date) => format(date, "yyyy-MM-dd");
export const isDate = (text: string) => text.length === "yyyy-MM-dd".length;
export const todayIn = (zone: string, now: number) => dateText(new TZDate(now, zone));

/** What a preset means now. All time starts on the first day that has a click. */
export function spanOf(preset: Preset, zone: string, now: number, firstDay?: string | null): Span {
  const today = parseISO(todayIn(zone, now));
  const dates = (from: Date, to = today) => ({ from: dateText(from), to: dateText(to) });
  const latest = (count: number, width: number) => {
    // Hours are those of the zone's clocks, which may be 45 minutes off UTC's.
    const local = now - new TZDate(now, zone).getTimezoneOffset() * minute;
    const end = now - (local % width) + width;
    return { from: new Date(end - count * width).toISOString(), to: new Date(end).toISOString() };
  };
  switch (preset) {
    case "hour":
      return latest(60, minute);
    case "24h":
      return latest(24, hour);
    case "today":
      return dates(today);
    case "yesterday":
      return dates(addDays(today, -1), addDays(today, -1));
    case "7d":
    case "30d":
    case "90d":
      return dates(addDays(today, 1 - parseInt(preset)));
    case "last_week": {
      const monday = startOfWeek(today, { weekStartsOn: 1 });
      return dates(addDays(monday, -7), addDays(monday, -1));
    }
    case "month":
      return dates(startOfMonth(today), endOfMonth(today));
    case "last_month":
      return dates(startOfMonth(addMonths(today, -1)), endOfMonth(addMonths(today, -1)));
    case "year":
      return dates(startOfYear(today), endOfYear(today));
    case "12m":
      return dates(startOfMonth(addMonths(today, -11)));
    case "all":
      return dates(firstDay ? parseISO(firstDay) : today);
  }
}

/** The first and the last date that a span touches. A bound that is no time is left for the server to refuse. */
export function datesOf({ from, to }: Span, zone: string): Span {
  const dateOf = (bound: string, less: number) => {
    const instant = /(Z|[+-]\d\d:\d\d)$/.test(bound) ? Date.parse(bound) : NaN;
    return Number.isNaN(instant) ? bound.slice(0, 10) : todayIn(zone, instant - less);
  };
  return { from: dateOf(from, 0), to: dateOf(to, 1) };
}

/** The weekdays that a span has reached, with Monday as 0. */
export function weekdaysOf(span: Span, zone: string, now: number) {
  const { from, to } = datesOf(span, zone);
  const last = Math.min(Date.parse(to), Math.max(Date.parse(from), Date.parse(todayIn(zone, now))));
  const first = (new Date(from).getUTCDay() + 6) % 7;
  return [0, 1, 2, 3, 4, 5, 6].filter((weekday) => Date.parse(from) + ((weekday - first + 7) % 7) * day <= last);
}

const lengthOf = ({ from, to }: Span) => Date.parse(to) - Date.parse(from) + (isDate(to) ? day : 0);

/** The intervals that cut a span into a readable number of buckets, and the one to start with. */
export function intervalsFor(span: Span): { choices: Interval[]; usual: Interval } {
  const buckets = (interval: Interval) => lengthOf(span) / widths[interval];
  const usual = intervals.find((interval) => buckets(interval) <= (interval === "hour" ? 72 : 180)) ?? "month";
  return { usual, choices: intervals.filter((each) => each === usual || (buckets(each) > 1 && buckets(each) <= 1500)) };
}

/** Whether clicks can still arrive in a span. */
export function isRunning({ to }: Span, zone: string, now: number) {
  return isDate(to) ? to >= todayIn(zone, now) : Date.parse(to) > now;
}

/** The span of one bucket, within the range that runs from start to just before end. */
export function bucketSpan(start: string, end: string, interval: Interval): Span {
  if (widths[interval] < day) return { from: start, to: end };
  return { from: start.slice(0, 10), to: dateText(addDays(parseISO(end.slice(0, 10)), isMidnight(end) ? -1 : 0)) };
}

// Where the clocks skip midnight, a day starts at one.
const isMidnight = (instant: string) => /T0[01]:00:00/.test(instant);
