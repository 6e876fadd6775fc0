import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, House, Maximize2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { language } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { Card } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Table, Td, Th } from "@/ui/table";
import { usePickRow } from "./bars";
import { useCardText } from "./card-text";
import { useAnalytics } from "./context";
import { Dimmed } from "./dimmed";
import { Quiet } from "./empty";
import { Evidence } from "./evidence";
import type { Dimension } from "./filters";
import { LiveDot } from "./freshness";
import { MarkVisitorButton } from "./mark";
import { localNetwork, useDimensionNames, useValueName } from "./names";
import { costed, ownPace } from "./pace";
import { todayIn } from "./range";
import { useStale } from "./stale";
import { Value, ValueIcon } from "./value";

type Click = Schemas["ListedClick"];

function useClicks(limit: number, cursor: string | undefined, live: boolean) {
  const query = { ...useAnalytics().selection, limit, cursor, evidence_in: language.useValue() };
  return useQuery({
    queryKey: queryKeys.stats("clicks", query),
    queryFn: (context) =>
      costed(context, api.GET("/api/v1/stats/clicks", { params: { query }, signal: context.signal })),
    placeholderData: keepPreviousData,
    refetchInterval: (self) => live && ownPace(self),
  });
}

export const useLatestClicks = () => useClicks(8, undefined, useAnalytics().running);

/** The view's newest clicks, renewed every few seconds while its period runs. */
export function LatestClicks() {
  const t = useCardText();
  const { running, change } = useAnalytics();
  const clicks = useLatestClicks();
  const stale = useStale(clicks);
  return (
    <Card aria-label={t.latest}>
      <div className="flex h-11 items-center gap-2 border-b pr-2.5 pl-4 sm:pl-5">
        <h2 className="font-medium">{t.latest}</h2>
        {running && clicks.data && !stale && <LiveDot />}
        <Button size="sm" variant="ghost" onClick={() => change({ table: "clicks" })} className="ml-auto h-7 text-xs">
          {t.allClicks}
          <Maximize2 className="size-3" />
        </Button>
      </div>
      <Dimmed stale={stale}>
        <Loaded query={clicks}>{({ items }) => <ClickTable label={t.latest} clicks={items} />}</Loaded>
      </Dimmed>
    </Card>
  );
}

/** Every click of the view, a page at a time. */
export function ClicksDialog({ onClose }: { onClose: () => void }) {
  const t = useCardText();
  const [cursors, setCursors] = useState<string[]>([]);
  const clicks = useClicks(50, cursors.at(-1), false);
  const stale = useStale(clicks);
  const next = clicks.isPlaceholderData ? undefined : clicks.data?.next_cursor;
  const footer = (
    <>
      <span className="mr-auto self-center text-muted">{t.page(cursors.length + 1)}</span>
      <Button icon={ChevronLeft} disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
        {t.newer}
      </Button>
      <Button disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
        {t.older}
        <ChevronRight />
      </Button>
    </>
  );
  return (
    <Dialog title={t.allClicks} size="xl" footer={footer} onClose={onClose}>
      <Dimmed stale={stale} className="-mx-5 -mb-5">
        <Loaded query={clicks}>{({ items }) => <ClickTable label={t.allClicks} clicks={items} />}</Loaded>
      </Dimmed>
    </Dialog>
  );
}

function ClickTable({ label, clicks }: { label: string; clicks: Click[] }) {
  const t = useCardText();
  const names = useDimensionNames();
  const { zone, now } = useAnalytics();
  const today = todayIn(zone, now);
  const isToday = (click: Click) => click.time.startsWith(today);
  if (clicks.length === 0) return <Quiet>{t.nothing}</Quiet>;
  return (
    <Table
      label={label}
      className="table-fixed text-[13px] sm:min-w-200 max-sm:[&_td]:p-0 sm:[&_td]:py-2 sm:[&_td]:pr-0 sm:[&_tr>:first-child]:pl-5"
    >
      <thead className="max-sm:hidden">
        <tr>
          <Th className={clicks.every(isToday) ? "w-28" : "w-46"}>{t.time}</Th>
          <Th className="w-1/4">{names.link[0]}</Th>
          <Th>{t.place}</Th>
          <Th className="w-1/5">{names.device[0]}</Th>
          <Th>{names.referrer[0]}</Th>
        </tr>
      </thead>
      <tbody>
        {clicks.map((click) => (
          <ClickRow key={`${click.link} ${click.time} ${click.id}`} click={click} today={isToday(click)} />
        ))}
      </tbody>
    </Table>
  );
}

function ClickRow({ click, today }: { click: Click; today: boolean }) {
  const t = useCardText();
  const f = useFormat();
  const nameOf = useValueName();
  const { zone } = useAnalytics();
  const { country = "", city, network, device = "", browser, app, os, bot, bot_reason = "" } = click.dimensions;
  const { referrer = "", trigger } = click.dimensions;

  const software = [app ? nameOf("app", app) : browser, os].filter(Boolean).join(" · ");
  return (
    <tr className="animate-appear grid-cols-2 gap-x-3 max-sm:grid max-sm:px-4 max-sm:py-2.5 max-sm:first:border-0 max-sm:*:nth-2:order-first max-sm:*:nth-2:col-span-2 max-sm:*:nth-2:font-medium">
      <Td className="content-center truncate text-muted tabular-nums">
        <time dateTime={click.time}>{today ? f.time(click.time, zone) : f.dateTime(click.time, zone)}</time>
      </Td>
      <Cell dimension="link" value={click.link}>
        <Value dimension="link" row={{ value: click.link, label: click.short_url, title: click.title }} />
      </Cell>
      {network === localNetwork && !country ? (
        <Td title={t.localClicks}>
          <Badge icon={House}>{t.local}</Badge>
        </Td>
      ) : (
        <Cell dimension={city ? "city" : "country"} value={city ?? country} />
      )}
      {bot ? (
        <Cell dimension="bot" value={bot} after={<Evidence click={click} />}>
          <Value dimension="bot" row={{ value: bot, title: nameOf("bot_reason", bot_reason) }} />
        </Cell>
      ) : (
        <Cell dimension="device" value={device} after={<Evidence click={click} />}>
          <ValueIcon dimension="device" value={device} />
          <span className="truncate">{software || nameOf("device", device)}</span>
        </Cell>
      )}
      <Cell
        dimension={trigger === "qr" ? "trigger" : "referrer"}
        value={trigger === "qr" ? trigger : referrer}
        after={<MarkVisitorButton click={click} />}
      />
    </tr>
  );
}

interface CellProps {
  dimension: Dimension;
  value: string;
  children?: ReactNode;
  /** Stands beside the value, outside its button. */
  after?: ReactNode;
}

function Cell({ dimension, value, children, after }: CellProps) {
  const pick = usePickRow(dimension);
  return (
    <Td>
      <div className="flex items-center gap-2">
        <button
          type="button"
          onClick={() => pick(value)}
          className="flex min-h-6 min-w-0 items-center gap-2 hover:text-accent"
        >
          {children ?? <Value dimension={dimension} row={{ value }} />}
        </button>
        {after}
      </div>
    </Td>
  );
}
