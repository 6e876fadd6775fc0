import { Link } from "@tanstack/react-router";
import { Button } from "@/ui/button";
import { Notice } from "@/ui/notice";
import { useAnalytics } from "./context";
import { useCurrencies } from "./metric";
import { useRevenueText } from "./revenue-text";

/** Says why revenue is not one number, while revenue is what the page shows. */
export function RatesNotice() {
  const t = useRevenueText();
  const { metric, reader } = useAnalytics();
  const { currencies, missing, totalled, totalPassedOver } = useCurrencies();
  const needsCurrency = !totalled && !totalPassedOver && currencies.length > 1 && reader.workspace;
  if (metric !== "revenue" || (missing.length === 0 && !needsCurrency)) return null;
  const settings = (
    <Button asChild size="sm">
      <Link to="/settings/$section" params={{ section: "workspace" }}>
        {t.setRates}
      </Link>
    </Button>
  );
  return (
    <Notice tone={missing.length > 0 ? "warning" : "neutral"} action={reader.workspace && settings}>
      {missing.length > 0 ? t.needsRate(missing) : t.needsCurrency}
    </Notice>
  );
}
