import { CircleAlert } from "lucide-react";
import { memo } from "react";
import { useProblemText } from "@/api/problem";
import { Button } from "@/ui/button";
import { Card } from "@/ui/page";
import { ErrorNotice } from "@/ui/notice";
import { Empty, Failed } from "@/ui/states";
import { BreakdownCard } from "./cards";
import { ClicksDialog, LatestClicks } from "./clicks";
import { useAnalytics } from "./context";
import { ConversionsDialog } from "./conversion-list";
import { ConversionsCard } from "./conversions-card";
import { FilterBar } from "./filter-bar";
import { PipelineWarnings } from "./freshness";
import { HeadStart } from "./head-start";
import { HeatmapCard } from "./heatmap";
import { isRefusal, useSummary } from "./queries";
import { RatesNotice } from "./rates-notice";
import { TableDialog } from "./table-dialog";
import { useToolText } from "./text";
import { Tiles } from "./tiles";
import { Toolbar } from "./toolbar";
import { Trend } from "./trend";
import { parseView } from "./view";
import { useWarmUp } from "./warm-up";

/** Everything below the heading, for members and for the readers of a report alike. */
export function Board() {
  const { data, error, refetch } = useSummary();
  useWarmUp();
  return (
    <div className="flex flex-col gap-4">
      <div className="flex flex-col gap-2.5">
        <Toolbar />
        <FilterBar />
        <PipelineWarnings />
        {data && <ErrorNotice error={error} />}
      </div>
      {error && !data ? (
        <Trouble error={error} retry={refetch} />
      ) : (
        <HeadStart>
          <Numbers />
        </HeadStart>
      )}
    </div>
  );
}

// Each renewal of the totals draws Board again, and need not draw every card.
const Numbers = memo(function Numbers() {
  const { view, reader, change } = useAnalytics();
  const close = () => change({ table: undefined });
  return (
    <>
      <Card className="overflow-hidden">
        <Tiles />
        <Trend />
      </Card>
      <RatesNotice />
      <ConversionsCard />
      <div className="grid gap-4 lg:grid-cols-2">
        <BreakdownCard name="links" />
        <BreakdownCard name="places" />
        <BreakdownCard name="sources" />
        <BreakdownCard name="devices" />
        <HeatmapCard />
        <BreakdownCard name="bots" />
      </div>
      {reader.workspace && <LatestClicks />}
      {view.table === "clicks" && reader.workspace && <ClicksDialog onClose={close} />}
      {view.table === "conversions" && reader.workspace && <ConversionsDialog onClose={close} />}
      {view.table && view.table !== "clicks" && view.table !== "conversions" && (
        <TableDialog key={view.table} dimension={view.table} onClose={close} />
      )}
    </>
  );
});

function Trouble({ error, retry }: { error: Error; retry: () => unknown }) {
  const t = useToolText();
  const explain = useProblemText();
  const { view, change } = useAnalytics();

  const reset = <Button onClick={() => change({ ...parseView({}), workspace: view.workspace })}>{t.resetView}</Button>;
  return (
    <Card>
      {isRefusal(error) ? (
        <Empty icon={CircleAlert} title={t.cannotShow} action={reset}>
          {explain(error)}
        </Empty>
      ) : (
        <Failed error={error} retry={retry} />
      )}
    </Card>
  );
}
