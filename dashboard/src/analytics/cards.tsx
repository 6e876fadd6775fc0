import { ChevronDown, Maximize2 } from "lucide-react";
import { utmKeys, type UtmKey } from "@/links/utm";
import { Button } from "@/ui/button";
import { Menu, MenuChoice, MenuSeparator } from "@/ui/menu";
import { Card } from "@/ui/page";
import { Segmented, Tabs } from "@/ui/tabs";
import { Bars } from "./bars";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { soleValue, type Dimension } from "./filters";
import { useDimensionNames } from "./names";
import { PlaceCredits, Places } from "./places";
import { sortOf } from "./queries";

type Tab = Dimension | "map";

const cards = {
  links: ["link", "tag", "destination", "domain", "trigger"],
  sources: ["source", "referrer", "channel", ...utmKeys],
  places: ["map", "country", "region", "city", "language"],
  devices: ["device", "browser", "os", "app", "network"],
  bots: ["bot", "bot_reason"],
} satisfies Record<string, Tab[]>;

/** A ranking of one link says nothing, so its card shows where its clicks were sent and why. */
const oneLink: Tab[] = ["destination", "trigger", "variant", "rule"];

const isUtm = (tab: string): tab is UtmKey => tab.startsWith("utm_");

export type CardName = keyof typeof cards;

/** A card's tabs, the one that is open, and how many rows that has room for. */
export function useCardTab(name: CardName) {
  const { view, shows } = useAnalytics();
  const tabs: Tab[] = name === "links" && soleValue(view.filters, "link") ? oneLink : cards[name];
  const own = tabs.filter((tab) => tab === "map" || shows(tab));
  const tab = own.find((each) => view.tabs.includes(each)) ?? own[0]!;
  return { own, tab, rows: name === "bots" ? 6 : isUtm(tab) ? 7 : 8 };
}

/** One of the tabbed cards of ranked bars. */
export function BreakdownCard({ name }: { name: CardName }) {
  const t = useCardText();
  const names = useDimensionNames();
  const { view, change } = useAnalytics();
  const { own, tab, rows } = useCardTab(name);
  const open = (next: Tab) => {
    const others = view.tabs.filter((each) => !own.includes(each as Tab));
    change({ tabs: next === own[0] ? others : [...others, next] });
  };
  // The five UTM values share one tab.
  const options = own
    .filter((each) => !isUtm(each) || each === "utm_source")
    .map((value) => ({ value, label: value === "map" ? t.map : isUtm(value) ? t.utm : names[value][1] }));
  return (
    <Card aria-label={t.cards[name]} className="flex flex-col">
      <Tabs
        label={t.cards[name]}
        value={isUtm(tab) ? "utm_source" : tab}
        options={options}
        onChange={open}
        className="px-4 sm:px-5"
      >
        <div className={name === "bots" ? "flex h-full flex-col" : "flex h-full flex-col lg:min-h-76"}>
          {isUtm(tab) && (
            <Segmented
              label={t.utm}
              value={tab}
              options={utmKeys.map((value) => ({ value, label: t.utms[value] }))}
              onChange={open}
              className="mx-3 mt-2.5 -mb-1.5 h-8 overflow-x-auto *:px-1"
            />
          )}
          <div className="grow">{tab === "map" ? <Places /> : <Bars key={tab} dimension={tab} limit={rows} />}</div>
        </div>
      </Tabs>
      <div className="flex min-h-10 items-center gap-2 border-t px-2 sm:px-2.5">
        {name !== "bots" && <RankMenu />}
        <div className="min-w-0 grow">{name === "places" && <PlaceCredits />}</div>
        <Button
          size="sm"
          variant="ghost"
          onClick={() => change({ table: tab === "map" ? "country" : tab })}
          className="h-7 text-xs"
        >
          {t.viewAll}
          <Maximize2 className="size-3" />
        </Button>
      </div>
    </Card>
  );
}

function RankMenu() {
  const t = useCardText();
  const { view, metric, comparing, rank: byChange, change } = useAnalytics();
  const bots = view.traffic === "bot";
  if (bots && !comparing) return <span className="px-2.5 text-xs font-medium text-muted">{t.metrics.bots}</span>;
  const rank = sortOf(metric);
  const options = (["clicks", "visitors", "conversions", "revenue"] as const).map((value) => ({
    value,
    label: t.metrics[value],
  }));
  const name = byChange ? t.changeIn(t.metrics[metric]) : t.metrics[metric];
  const orders = (["value", "change"] as const).map((value) => ({ value, label: t.orders[value] }));
  const trigger = (
    <Button size="sm" variant="ghost" aria-label={`${t.rankBy}: ${name}`} className="h-7 gap-1 text-xs">
      {name}
      <ChevronDown className="size-3" />
    </Button>
  );
  return (
    <Menu align="start" trigger={trigger}>
      {!bots && (
        <MenuChoice label={t.rankBy} value={rank} options={options} onChange={(next) => change({ metric: next })} />
      )}
      {!bots && comparing && <MenuSeparator />}
      {comparing && (
        <MenuChoice
          label={t.order}
          value={byChange ?? "value"}
          options={orders}
          onChange={(next) => change({ byChange: next === "change" })}
        />
      )}
    </Menu>
  );
}
