import { useIsFetching, usePrefetchQuery } from "@tanstack/react-query";
import { memo, useEffect, useState, type ReactNode } from "react";
import { queryKeys } from "@/api/query-keys";
import { useCardTab, type CardName } from "./cards";
import { useLatestClicks } from "./clicks";
import { useAnalytics } from "./context";
import { useConverts, useFunnel } from "./conversions-card";
import type { Dimension } from "./filters";
import { everyCountry } from "./places";
import { useBreakdown, useHeatmap, useSeries, useSummary } from "./queries";
import { atlasQuery } from "./world-map";

/** How many milliseconds the cards wait for their answers before they are drawn as placeholders. */
const patience = 250;

/**
 * Asks for the view's numbers before its cards are drawn. Drawing them empty takes as long as a quick server needs to
 * answer, and they would ask only after that.
 */
export function HeadStart({ children }: { children: ReactNode }) {
  const [started, setStarted] = useState(false);
  return (
    <>
      <Questions />
      {started ? children : <Wait onEnd={setStarted} />}
    </>
  );
}

function Wait({ onEnd }: { onEnd: (ended: true) => void }) {
  const unanswered = useIsFetching({
    queryKey: queryKeys.allStats,
    predicate: ({ state }) => state.data === undefined,
  });
  const { data } = useSummary();
  const answered = data !== undefined && unanswered === 0;
  useEffect(() => {
    const timer = setTimeout(() => onEnd(true), answered ? 0 : patience);
    return () => clearTimeout(timer);
  }, [answered, onEnd]);
  return <div className="h-dvh" />;
}

/** It calls the cards' own hooks, so it shares their requests. It stays, since leaving would cancel them. */
const Questions = memo(function Questions() {
  const { reader } = useAnalytics();
  const converts = useConverts();
  return (
    <>
      <AskChart />
      {converts && <AskFunnel />}
      <AskCard name="links" />
      <AskCard name="places" />
      <AskCard name="sources" />
      <AskCard name="devices" />
      <AskHeatmap />
      <AskCard name="bots" />
      {reader.workspace && <AskClicks />}
    </>
  );
});

function AskChart() {
  useSummary();
  useSeries();
  return null;
}

function AskFunnel() {
  useFunnel();
  return null;
}

function AskHeatmap() {
  useHeatmap();
  return null;
}

function AskClicks() {
  useLatestClicks();
  return null;
}

function AskCard({ name }: { name: CardName }) {
  const { tab, rows } = useCardTab(name);
  const { rank } = useAnalytics();
  return tab === "map" ? <AskMap /> : <AskRows key={tab} by={tab} limit={rows} rank={rank} />;
}

function AskRows({ by, ...options }: { by: Dimension; limit: number; rank?: "change" }) {
  useBreakdown(by, options);
  return null;
}

function AskMap() {
  usePrefetchQuery(atlasQuery(false));
  return <AskRows by="country" limit={everyCountry} />;
}
