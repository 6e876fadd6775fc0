import { cn } from "@/ui/cn";
import { Segmented } from "@/ui/tabs";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { useCurrencies } from "./metric";

/** Picks the currency whose revenue is shown, when there is more than one. */
export function CurrencyPicker({ className }: { className?: string }) {
  const t = useCardText();
  const { change } = useAnalytics();
  const { currency, currencies } = useCurrencies();
  if (!currency || currencies.length < 2) return null;
  return (
    <Segmented
      label={t.currency}
      value={currency}
      options={currencies.map((value) => ({ value, label: value }))}
      onChange={(next) => change({ currency: next })}
      className={cn("max-w-full overflow-x-auto", className)}
    />
  );
}
