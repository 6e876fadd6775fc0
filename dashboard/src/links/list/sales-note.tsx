import { useRevenueOf } from "@/analytics/metric";
import type { Schemas } from "@/api/client";
import { useListText } from "./text";

/** A link's conversions and revenue. */
export default function SalesNote({ sales }: { sales: Schemas["BreakdownRow"] }) {
  const t = useListText();
  const revenue = useRevenueOf()(sales);
  return (
    <span className="flex shrink-0 gap-x-2 text-xs whitespace-nowrap tabular-nums max-lg:flex-wrap lg:flex-col lg:items-end">
      {revenue && <span className="font-semibold text-success">{revenue}</span>}{" "}
      <span className="text-muted">{t.conversions(sales.conversions ?? 0)}</span>
    </span>
  );
}
