import { cn } from "@/ui/cn";
import { Segmented } from "@/ui/tabs";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { useCurrencies } from "./metric";

const total = "total";

/** Picks the currency whose revenue is shown, when there is more than one, or leads back to their total. */
export function CurrencyPicker({ className }: { className?: string }) {
  const t = useCardText();
  const { change } = useAnalytics();
  const { currency, currencies, totalPassedOver } = useCurrencies();
  const options = currencies.map((value) => ({ value, label: value }));
  if (totalPassedOver) options.push({ value: total, label: t.allCurrencies });
  if (!currency || options.length < 2) return null;
  return (
    <Segmented
      label={t.currency}
      value={currency}
      options={options}
      onChange={(next) => change(next === total ? { currency: undefined, unconverted: false } : { currency: next })}
      className={cn("max-w-full overflow-x-auto", className)}
    />
  );
}
