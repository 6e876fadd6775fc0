import type { Dimension } from "./filters";
import { useValueName } from "./names";
import type { Rank, Row } from "./queries";

/** A few rows as parts of a whole. It repeats the bars above it, so screen readers skip it. */
export function Ring({ dimension, rows, rank }: { dimension: Dimension; rows: Row[]; rank: Rank }) {
  const nameOf = useValueName();
  const sum = (some: Row[]) => some.reduce((total, row) => total + row[rank], 0);
  const parts = rows
    .filter((row) => row[rank] > 0)
    .map((row, index) => ({
      value: row.value,
      colour: `var(--chart-${index + 1})`,
      start: sum(rows.slice(0, index)) / sum(rows),
      share: row[rank] / sum(rows),
    }));
  const gap = parts.length > 1 ? 0.008 : 0;
  return (
    <div aria-hidden className="flex grow items-center justify-center gap-8 pb-4 max-lg:hidden">
      <svg viewBox="-20 -20 40 40" className="size-32 -rotate-90 fill-none stroke-5">
        {parts.map(({ value, colour, start, share }) => (
          <circle
            key={value}
            r={17}
            pathLength={1}
            strokeDasharray={`${Math.max(share - gap, share / 2)} 1`}
            strokeDashoffset={-start}
            style={{ stroke: colour }}
          />
        ))}
      </svg>
      <div className="flex flex-col gap-2 text-[13px] text-muted">
        {parts.map(({ value, colour }) => (
          <span key={value} className="flex items-center gap-2">
            <span className="size-2 rounded-full" style={{ background: colour }} />
            {nameOf(dimension, value)}
          </span>
        ))}
      </div>
    </div>
  );
}
