import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { InfoTip } from "@/ui/popover";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { useSummary } from "./queries";
import { useToolText } from "./text";
import { useTimes } from "./times";
import { metrics } from "./view";

/** The names of the chart's two lines. */
export function useLineNames() {
  const t = useCardText();
  const tools = useToolText();
  const times = useTimes();
  const { view, metric, comparing } = useAnalytics();
  const compared = useSummary().data?.compared;
  const name = view.traffic === "all" ? t.withBots(t.metrics[metric]) : t.metrics[metric];
  if (!comparing) return { main: name };
  if (view.compare === "segment") return { main: tools.segment("A"), second: tools.segment("B") };
  return { main: name, second: compared ? times.period(compared) : tools.comparisons[view.compare] };
}

export function Key({ second, children }: { second?: boolean; children: ReactNode }) {
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      <span className={cn("size-2 rounded-full", second ? "bg-chart-2" : "bg-chart-1")} />
      {children}
    </span>
  );
}

export function Legend() {
  const t = useCardText();
  const { main, second } = useLineNames();
  return (
    <div className="flex min-h-8 grow flex-wrap items-center gap-x-3 text-[13px] text-muted">
      <Key>{main}</Key>
      {second && <Key second>{second}</Key>}
      <InfoTip label={t.aboutMetrics}>
        <dl className="flex flex-col gap-2">
          {metrics.map((metric) => (
            <div key={metric}>
              <dt className="font-medium">{t.metrics[metric]}</dt>
              <dd className="text-muted">{t.meanings[metric]}</dd>
            </div>
          ))}
        </dl>
        <p className="mt-2 border-t pt-2 text-muted">{t.changeMeaning}</p>
      </InfoTip>
    </div>
  );
}
