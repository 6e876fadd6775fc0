import { ChevronDown, GitCompareArrows } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { Menu, MenuChoice } from "@/ui/menu";
import { Skeleton } from "@/ui/states";
import { useAnalytics } from "./context";
import type { Span } from "./range";
import { useToolText } from "./text";
import { useTimes } from "./times";
import { comparisons } from "./view";

const Calendar = lazy(() => import("./calendar"));

/** Chooses what the view is compared with. */
export function CompareMenu() {
  const t = useToolText();
  const times = useTimes();
  const { view, span, change } = useAnalytics();
  const [picking, setPicking] = useState(false);
  const chosen = view.compare === "range" ? view.against : undefined;
  const named = view.compare === "none" ? t.compare : t.versus(t.comparisons[view.compare]);
  const pick = (against: Span) => {
    setPicking(false);
    change({ compare: "range", against });
  };
  const trigger = (
    <Button icon={GitCompareArrows} className="max-w-full">
      <span className="truncate">{chosen ? t.versusDates(times.span(chosen)) : named}</span>
      <ChevronDown className="text-muted" />
    </Button>
  );
  return (
    <>
      <Menu align="start" trigger={trigger}>
        <MenuChoice
          value={view.compare}
          options={comparisons.map((value) => ({ value, label: t.comparisons[value] }))}
          onChange={(compare) => (compare === "range" ? setPicking(true) : change({ compare }))}
        />
      </Menu>
      {picking && (
        <Dialog title={t.compareWith} size="md" onClose={() => setPicking(false)}>
          <Suspense fallback={<Skeleton className="h-80" />}>
            <div className="-m-3">
              <Calendar span={chosen ?? span} onPick={pick} />
            </div>
          </Suspense>
        </Dialog>
      )}
    </>
  );
}
