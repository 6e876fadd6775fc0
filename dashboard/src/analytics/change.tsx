import { ArrowDownRight, ArrowUpRight } from "lucide-react";
import { useFormat } from "@/i18n/format";
import { cn } from "@/ui/cn";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";

interface ChangeProps {
  value: number;
  from: number;
  /** A neutral change is neither good nor bad news. */
  neutral?: boolean;
  /** Writes the change as an amount, in place of a percentage. */
  write?: (amount: number) => string;
}

/** How a number differs from the one it is compared with. */
export function Change({ value, from, neutral, write }: ChangeProps) {
  const t = useCardText();
  const { locale } = useFormat();
  // One segment is no earlier state of the other, so neither is new and neither lead is good news.
  const segments = useAnalytics().view.versus.length > 0;
  if (from === 0 && (value === 0 || (segments && !write))) return null;
  const share = (value - from) / Math.abs(from);
  const digits = Math.abs(share) < 0.1 ? 1 : 0;
  const Arrow = share > 0 ? ArrowUpRight : ArrowDownRight;
  const colour = share > 0 ? "text-success" : "text-danger";
  return (
    <span
      className={cn(
        "inline-flex items-center align-middle text-xs font-medium whitespace-nowrap tabular-nums",
        neutral || segments || share === 0 ? "text-muted" : colour,
      )}
    >
      {from === 0 && !write ? (
        t.isNew
      ) : (
        <>
          {share !== 0 && <Arrow className="size-3.5" />}
          <span className="sr-only">{share < 0 ? "−" : "+"}</span>
          {write?.(Math.abs(value - from)) ??
            Math.abs(share).toLocaleString(locale, { style: "percent", maximumFractionDigits: digits })}
        </>
      )}
    </span>
  );
}
