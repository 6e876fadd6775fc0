import { FlaskConical, X } from "lucide-react";
import { preference } from "@/app/preference";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Notice } from "@/ui/notice";
import { useUiText } from "@/ui/text";
import { useAnalytics } from "./context";
import { useStatus, useSummary } from "./queries";
import { todayIn } from "./range";
import { useStale } from "./stale";
import { useToolText } from "./text";

/** A healthy pipeline is a few seconds behind. */
const worryingLag = 60;

/** The count of lost clicks never falls, so its warning can be closed until the count changes. */
const acknowledged = preference<string>("lost-clicks", "0");

function useTrouble() {
  const status = useStatus();
  const lost = status ? status.dropped + status.set_aside : 0;
  return {
    lag: status && status.lag_seconds > worryingLag ? status.lag_seconds : 0,
    lost: acknowledged.useValue() === String(lost) ? 0 : lost,
  };
}

export function LiveDot() {
  const t = useToolText();
  return (
    <Badge tone="success">
      <span className="mr-1 mb-px inline-block size-1.5 animate-pulse rounded-full bg-current" />
      {t.live}
    </Badge>
  );
}

/** Says up to when the numbers on the page are complete, and whether they are made up. */
export function AsOf() {
  const t = useToolText();
  const f = useFormat();
  const { zone, now } = useAnalytics();
  const status = useStatus();
  const summary = useSummary();
  const asOf = summary.data?.as_of;
  const stale = useStale(summary);
  const write = asOf && todayIn(zone, Date.parse(asOf)) === todayIn(zone, now) ? f.time : f.dateTime;
  const { lag, lost } = useTrouble();
  return (
    <span className="flex min-h-5.5 flex-wrap items-center gap-2 text-[13px] text-muted">
      {asOf && (
        <>
          <span
            className={cn(
              "size-1.5 rounded-full",
              lag + lost > 0 ? "bg-chart-3" : "bg-chart-1",
              stale && "bg-line-strong",
            )}
          />
          {t.fresh(write(asOf, zone))}
        </>
      )}
      {status?.sample && (
        <Badge tone="warning" icon={FlaskConical} title={t.sampleHint}>
          {t.sample}
        </Badge>
      )}
    </span>
  );
}

/** Warns when the pipeline lags or has lost clicks. */
export function PipelineWarnings() {
  const t = useToolText();
  const f = useFormat();
  const ui = useUiText();
  const { lag, lost } = useTrouble();
  const close = <IconButton icon={X} label={ui.close} onClick={() => acknowledged.set(String(lost))} />;
  return (
    <div role="status" className="flex flex-col gap-2 empty:hidden">
      {lag > 0 && <Notice tone="warning">{t.lagging(f.ago(0, lag * 1000))}</Notice>}
      {lost > 0 && (
        <Notice tone="warning" action={close}>
          {t.dropped(lost)}
        </Notice>
      )}
    </div>
  );
}
