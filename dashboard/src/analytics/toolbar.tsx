import { Clock, ListFilter, SlidersHorizontal } from "lucide-react";
import { useId, useState } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Segmented } from "@/ui/tabs";
import { ZonePicker } from "@/ui/zone-picker";
import { CompareMenu } from "./compare-menu";
import { useAnalytics } from "./context";
import { useMainFilters } from "./filter-bar";
import { FilterPicker } from "./filter-picker";
import { without } from "./filters";
import { RangePicker } from "./range-picker";
import { SavedViews } from "./saved-views";
import { useToolText } from "./text";
import { traffics, type View } from "./view";

/** The view's controls. A phone shows one row of them, and folds the rest away so that the numbers come first. */
export function Toolbar() {
  const t = useToolText();
  const { view, reader, change } = useAnalytics();
  const [unfolded, setUnfolded] = useState(false);
  const rest = useId();
  const showTraffic = (traffic: View["traffic"]) =>
    change({ traffic, filters: traffic === "human" ? without(view.filters, "bot", "bot_reason") : view.filters });
  const filter = (
    <Button icon={ListFilter} className="max-sm:px-2.5">
      <span className="max-sm:sr-only">{t.filter}</span>
    </Button>
  );
  return (
    <div className="flex flex-wrap items-center gap-2">
      <RangePicker />
      <FilterPicker trigger={filter} {...useMainFilters()} />
      <Button
        icon={SlidersHorizontal}
        aria-label={t.moreControls}
        aria-expanded={unfolded}
        aria-controls={rest}
        onClick={() => setUnfolded(!unfolded)}
        className="relative px-2.5 aria-expanded:bg-subtle sm:hidden"
      >
        {(view.compare !== "none" || view.traffic !== "human") && (
          <span className="absolute -top-0.5 -right-0.5 size-2 rounded-full bg-accent" />
        )}
      </Button>
      <div id={rest} className={cn("w-full flex-wrap gap-2 sm:contents", unfolded ? "flex" : "hidden")}>
        <CompareMenu />
        {reader.workspace && <SavedViews />}
        <ZonePicker
          value={view.tz}
          onChange={(tz) => change({ tz })}
          trigger={
            <Button variant="ghost" icon={Clock} aria-label={`${t.timeZone}: ${view.tz}`} className="px-2.5 lg:ml-auto">
              <span className="max-w-44 truncate">{view.tz.replaceAll("_", " ")}</span>
            </Button>
          }
        />
        <Segmented
          label={t.traffic}
          value={view.traffic}
          options={traffics.map((value) => ({ value, label: t.traffics[value] }))}
          onChange={showTraffic}
          className="max-sm:grow"
        />
      </div>
    </div>
  );
}
