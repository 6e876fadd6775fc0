import { useFormat } from "@/i18n/format";
import { useCardText } from "./card-text";
import { Change } from "./change";
import { useAnalytics } from "./context";
import { useCurrencies, useMeasureText, useSizeOf } from "./metric";
import type { Row, Sort } from "./queries";

/** A row's change from its comparison: a percentage, or the amount while that is what the rows rank by. */
export function RowChange({ row, sort, bots }: { row: Row; sort: Sort; bots: boolean }) {
  const t = useCardText();
  const f = useFormat();
  const textOf = useMeasureText();
  const sizeOf = useSizeOf(sort);
  const { currency } = useCurrencies();
  const { view, rank } = useAnalytics();
  if (!row.compared) return null;
  const versus = t.versus(textOf(row.compared, sort));
  const [value, from] = [sizeOf(row), sizeOf(row.compared)];
  // Revenue in unlike currencies has no one change.
  if (value === undefined || from === undefined) return <span className="max-sm:hidden">{versus}</span>;
  const write = (amount: number) => (sort === "revenue" && currency ? f.money(amount, currency) : f.number(amount));
  return (
    <span title={versus}>
      <Change value={value} from={from} neutral={bots || view.traffic === "bot"} write={rank && write} />
      <span className="sr-only"> {versus}</span>
    </span>
  );
}
