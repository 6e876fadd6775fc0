import { ChevronDown, Clock, GitCompareArrows, ListFilter } from "lucide-react";
import { Button } from "@/ui/button";
import { Menu, MenuChoice } from "@/ui/menu";
import { Segmented } from "@/ui/tabs";
import { ZonePicker } from "@/ui/zone-picker";
import { useAnalytics } from "./context";
import { useMainFilters } from "./filter-bar";
import { FilterPicker } from "./filter-picker";
import { without } from "./filters";
import { RangePicker } from "./range-picker";
import { useToolText } from "./text";
import { comparisons, traffics, type View } from "./view";

export function Toolbar() {
  const t = useToolText();
  const { view, change } = useAnalytics();
  const compared = view.compare === "none" ? t.compare : t.versus(t.comparisons[view.compare]);
  const showTraffic = (traffic: View["traffic"]) =>
    change({ traffic, filters: traffic === "human" ? without(view.filters, "bot", "bot_reason") : view.filters });
  return (
    <div className="flex flex-wrap items-center gap-2">
      <RangePicker />
      <FilterPicker trigger={<Button icon={ListFilter}>{t.filter}</Button>} {...useMainFilters()} />
      <Menu
        align="start"
        trigger={
          <Button icon={GitCompareArrows}>
            {compared}
            <ChevronDown className="text-muted" />
          </Button>
        }
      >
        <MenuChoice
          value={view.compare}
          options={comparisons.map((value) => ({ value, label: t.comparisons[value] }))}
          onChange={(compare) => change({ compare })}
        />
      </Menu>
      <ZonePicker
        value={view.tz}
        onChange={(tz) => change({ tz })}
        trigger={
          <Button
            variant="ghost"
            icon={Clock}
            aria-label={`${t.timeZone}: ${view.tz}`}
            className="px-2.5 max-sm:min-w-0 max-sm:grow max-sm:basis-28 lg:ml-auto"
          >
            <span className="max-w-44 truncate">{view.tz.replaceAll("_", " ")}</span>
          </Button>
        }
      />
      <Segmented
        label={t.traffic}
        value={view.traffic}
        options={traffics.map((value) => ({ value, label: t.traffics[value] }))}
        onChange={showTraffic}
        className="max-sm:w-full"
      />
    </div>
  );
}
