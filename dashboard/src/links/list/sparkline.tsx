const width = 96;
const height = 28;

/** The shape of a link's recent clicks, scaled to its own best day. */
export function Sparkline({ values }: { values: number[] }) {
  const top = Math.max(...values);
  const points = values
    .map(
      (value, day) =>
        `${((day / (values.length - 1)) * width).toFixed(1)},${(height - 1 - (value / (top || 1)) * (height - 3)).toFixed(1)}`,
    )
    .join(" ");
  return (
    <svg aria-hidden width={width} height={height} className={top > 0 ? "text-chart-1" : "text-line-strong"}>
      <polygon points={`0,${height} ${points} ${width},${height}`} fill="currentColor" opacity={0.12} />
      <polyline points={points} fill="none" stroke="currentColor" strokeWidth={1.5} strokeLinejoin="round" />
    </svg>
  );
}
