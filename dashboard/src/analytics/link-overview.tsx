import { useNavigate } from "@tanstack/react-router";
import { useMemo, useState } from "react";
import { useSession } from "@/app/session";
import { localZone } from "@/i18n/format";
import { ErrorNotice } from "@/ui/notice";
import { Card } from "@/ui/page";
import { Failed, Skeleton } from "@/ui/states";
import { ViewProvider } from "./context";
import { useOpeningRange } from "./opening";
import { useSummary } from "./queries";
import { RangePicker } from "./range-picker";
import { Tiles } from "./tiles";
import { Trend } from "./trend";
import { parseView, searchOf, type View } from "./view";
import { useWarmUp } from "./warm-up";

/** One link's totals and chart, for its own page. Its view is kept out of the address, which is the editor's. */
export function LinkOverview({ id }: { id: string }) {
  const { workspace, canEdit } = useSession();
  const navigate = useNavigate();
  const opening = useOpeningRange(id, localZone);
  const [chosen, setChosen] = useState<Partial<View>>({});
  const view = useMemo(
    () => ({ ...parseView({ link: id, range: opening.range }), workspace: workspace.id, ...chosen }),
    [id, opening.range, workspace.id, chosen],
  );
  useWarmUp();
  const change = (patch: Partial<View>) => {
    const next = { ...view, ...patch };
    // Only the Analytics page can show a filter or a comparison, and take it back.
    const outgrown = next.compare !== "none" || JSON.stringify(next.filters) !== JSON.stringify(view.filters);
    if (outgrown) void navigate({ to: "/analytics", search: searchOf(next) });
    else setChosen({ ...chosen, ...patch });
  };
  if (opening.isLoading) return <Skeleton className="h-120 rounded-xl" />;
  return (
    <ViewProvider view={view} reader={{ workspace: workspace.id, canEdit }} change={change}>
      <Numbers />
    </ViewProvider>
  );
}

function Numbers() {
  const { data, error, refetch } = useSummary();
  return (
    <div className="flex flex-col gap-3">
      <div className="flex">
        <RangePicker />
      </div>
      {data && <ErrorNotice error={error} />}
      <Card className="overflow-hidden">
        {error && !data ? (
          <Failed error={error} retry={refetch} />
        ) : (
          <>
            <Tiles brief />
            <Trend />
          </>
        )}
      </Card>
    </div>
  );
}
