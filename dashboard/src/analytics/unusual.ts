/** How many days on each side make up a day's surroundings, and the fewest that say what is usual. */
const reach = 14;
const fewestDays = 4;
/** A day must be this many deviations from the usual. */
const bar = 3.5;
const mostMarks = 6;

function median(numbers: number[]) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}

export interface Day {
  /** Missing for a day that has not begun. */
  value?: number;
  unfinished: boolean;
}

/**
 * Finds the days that stand far from the days around them, and from the same weekday in other weeks. An explanation
 * compares a day with the one before, so a day must also be a step away from that one: the second day of a spike is
 * not marked. unit is the amount of one click or order.
 */
export function unusualDays(days: Day[], unit = 1) {
  const finished = (at: number) => (days[at]?.unfinished ? undefined : days[at]?.value);
  const found = days.flatMap(({ value, unfinished }, index) => {
    const before = finished(index - 1);
    const around = (step: number, count: number) =>
      Array.from({ length: count }, (_, n) => (n + 1) * step).flatMap((by) =>
        [finished(index - by), finished(index + by)].filter((each) => each !== undefined),
      );
    const near = around(1, reach);
    if (value === undefined || before === undefined || near.length < fewestDays) return [];
    const usual = median(near);
    const rise = value > usual;
    // The median deviation of a normal distribution is two thirds of its standard one. Calm days do not make any
    // small step unusual, since counts vary by their square root and traffic by a tenth.
    const deviation = Math.max(
      1.5 * median(near.map((each) => Math.abs(each - usual))),
      Math.sqrt(unit * (Math.abs(value) + Math.abs(usual) + unit)),
      Math.abs(usual) / 10,
    );
    const distance = (from: number) => (rise ? value - from : from - value) / deviation;
    const weekdays = around(7, 4);
    const weekly = weekdays.length > 1 && distance(median(weekdays)) < bar;
    // A day that is still running is low only because it is not over.
    if (distance(usual) < bar || distance(before) < bar / 2 || weekly || (unfinished && !rise)) return [];
    return [{ index, rise, distance: distance(usual) }];
  });
  return found
    .sort((a, b) => b.distance - a.distance)
    .slice(0, mostMarks)
    .sort((a, b) => a.index - b.index)
    .map(({ index, rise }) => ({ index, rise }));
}
