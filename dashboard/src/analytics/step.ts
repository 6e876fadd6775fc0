import {
  addDays,
  addMonths,
  differenceInCalendarDays,
  differenceInCalendarMonths,
  endOfMonth,
  isValid,
  parseISO,
} from "date-fns";
import { dateText, isDate, presets, spanOf, type Preset, type Span } from "./range";

/** A range as a span. "Last 12 months" ends today, but steps as the twelve whole months that it has begun. */
function whole(range: Preset | Span, zone: string, now: number) {
  if (typeof range !== "string") return range;
  const span = spanOf(range, zone, now);
  return range === "12m" ? { ...span, to: dateText(endOfMonth(parseISO(span.to))) } : span;
}

function moved(span: Span, by: number): Span | undefined {
  const [from, to] = [parseISO(span.from), parseISO(span.to)];
  if (!isValid(from) || !isValid(to) || isDate(span.from) !== isDate(span.to)) return undefined;
  if (!isDate(span.from)) {
    // A time without an offset is on the view's clocks, and not on this browser's.
    if (![span.from, span.to].every((bound) => /(Z|[+-]\d\d:\d\d)$/.test(bound))) return undefined;
    const shift = (time: Date) => new Date(time.getTime() + by * (to.getTime() - from.getTime())).toISOString();
    return { from: shift(from), to: shift(to) };
  }
  if (from.getDate() === 1 && addDays(to, 1).getDate() === 1) {
    const months = by * (differenceInCalendarMonths(to, from) + 1);
    return { from: dateText(addMonths(from, months)), to: dateText(endOfMonth(addMonths(to, months))) };
  }
  const days = by * (differenceInCalendarDays(to, from) + 1);
  return { from: dateText(addDays(from, days)), to: dateText(addDays(to, days)) };
}

/** The period before or after a range, as a preset if one has those very bounds. All time has neither. */
export function stepped(range: Preset | Span, by: -1 | 1, zone: string, now: number) {
  const span = range === "all" ? undefined : moved(whole(range, zone, now), by);
  const same = (other: Span) => other.from === span?.from && other.to === span.to;
  return presets.find((preset) => preset !== "all" && same(whole(preset, zone, now))) ?? span;
}
