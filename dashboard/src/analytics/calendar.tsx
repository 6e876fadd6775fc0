import { addMonths, isValid, max, min, parseISO } from "date-fns";
import { useState } from "react";
import { DayPicker } from "react-day-picker";
import { enUS, zhCN } from "react-day-picker/locale";
import { language } from "@/i18n/language";
import { useAnalytics } from "./context";
import { dateText, isDate, todayIn, type Span } from "./range";
import { useToolText } from "./text";

const arrow = "grid size-8 place-items-center rounded-md hover:bg-subtle aria-disabled:opacity-30";
const end = "bg-accent-soft *:bg-accent! *:font-semibold *:text-surface";
const classNames = {
  months: "relative flex justify-center gap-6",
  nav: "absolute inset-x-0 top-0 flex justify-between",
  button_previous: arrow,
  button_next: arrow,
  chevron: "size-4 fill-muted",
  month_caption: "flex h-8 items-center justify-center font-medium",
  weekday: "h-9 text-xs font-normal text-muted",
  day: "p-0 text-[13px] tabular-nums",
  day_button: "size-9 rounded-lg -outline-offset-2 enabled:hover:bg-subtle disabled:text-faint",
  today: "font-semibold text-accent",
  range_start: `rounded-l-lg ${end}`,
  range_end: `rounded-r-lg ${end}`,
  range_middle: "bg-accent-soft first:rounded-l-lg last:rounded-r-lg",
  hidden: "invisible",
  footer: "pt-2 text-center text-xs text-muted",
};

/** Picks a range with two clicks: its first day and its last, in either order. */
export default function Calendar({ span, onPick }: { span: Span; onPick: (span: Span) => void }) {
  const t = useToolText();
  const { zone, now } = useAnalytics();
  const [first, setFirst] = useState<Date>();
  const [hovered, setHovered] = useState<Date>();
  const today = parseISO(todayIn(zone, now));
  const [from, to] = [span.from, span.to].map((bound) => {
    const date = parseISO(bound);
    if (!isValid(date)) return today;
    return min([today, isDate(bound) ? date : parseISO(todayIn(zone, date.getTime()))]);
  });
  const between = (a: Date, b: Date) => ({ from: min([a, b]), to: max([a, b]) });
  const months = matchMedia("(min-width: 64rem)").matches ? 2 : 1;
  const pick = (day: Date) => {
    if (!first) return setFirst(day);
    const range = between(first, day);
    onPick({ from: dateText(range.from), to: dateText(range.to) });
  };
  return (
    <DayPicker
      mode="range"
      selected={first ? between(first, hovered ?? first) : { from, to }}
      onSelect={(_range, day) => pick(day)}
      onDayMouseEnter={setHovered}
      onDayFocus={setHovered}
      today={today}
      disabled={{ after: today }}
      endMonth={today}
      defaultMonth={addMonths(to ?? today, 1 - months)}
      numberOfMonths={months}
      weekStartsOn={1}
      locale={language.useValue() === "zh" ? zhCN : enUS}
      footer={first ? t.pickLast : t.pickFirst}
      className="p-3"
      classNames={classNames}
    />
  );
}
