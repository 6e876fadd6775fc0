import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { ArrowRight, Bot, Check, ExternalLink, X } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { localNetwork } from "@/analytics/names";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useInstance } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Notice } from "@/ui/notice";
import { Card } from "@/ui/page";
import { readable, refreshLinks, type ShortLink } from "../api";
import { useLinkText } from "../text";
import { useListText } from "./text";

const isPerson = (click: Schemas["ListedClick"]) => !click.dimensions.bot;

function useClicksOf(link: ShortLink | undefined) {
  const { data } = useQuery({
    queryKey: queryKeys.firstClicks(link?.id),
    enabled: Boolean(link),
    queryFn: ({ signal }) =>
      body(
        api.GET("/api/v1/stats/clicks", {
          signal,
          params: { query: { link: [link?.id ?? ""], traffic: "all", limit: 20 } },
        }),
      ),
    refetchInterval: ({ state }) => (state.data?.items.some(isPerson) ? 5000 : 1000),
  });
  const clicks = data?.items ?? [];
  const person = clicks.find(isPerson);
  // The link's total is worked out a moment after its clicks are stored.
  const stale = Boolean(person) && link?.clicks === 0;
  useEffect(() => {
    if (!stale) return;
    const timer = setInterval(() => void refreshLinks(), 1500);
    return () => clearInterval(timer);
  }, [stale]);
  return { person, bot: clicks.find((click) => click.dimensions.bot) };
}

/** The first run: make a link, click it, and see the click. */
export function Guide({ link, onHide }: { link?: ShortLink; onHide: () => void }) {
  const t = useListText().guide;
  const words = useLinkText();
  const instance = useInstance();
  const { person, bot } = useClicksOf(link);
  return (
    <Card aria-label={t.title} className="bg-canvas/60">
      <div className="flex min-h-13 items-center justify-between gap-3 border-b py-2 pr-2.5 pl-5">
        <h2 className="font-semibold">{person ? t.done : t.title}</h2>
        {link && <IconButton icon={X} label={t.hide} onClick={onHide} />}
      </div>
      <ol className="grid max-lg:divide-y lg:grid-cols-3 lg:divide-x">
        <Step number={1} title={t.paste} state={link ? "done" : "now"}>
          <p>{link ? <span className="line-clamp-2">{readable(link.url)}</span> : t.pasteHint}</p>
          {!link && (
            <p>
              {t.moving}{" "}
              <Link to="/import" className="link">
                {t.import}
              </Link>
            </p>
          )}
        </Step>
        <Step number={2} title={t.open} state={person ? "done" : link ? "now" : "later"}>
          <p>{link ? readable(link.short_url) : t.openHint}</p>
          {link && (
            <Button
              asChild
              icon={ExternalLink}
              size="sm"
              variant={person ? "secondary" : "primary"}
              className={cn(person && "text-ink")}
            >
              <a href={link.short_url} target="_blank" rel="noreferrer">
                {t.openLink}
              </a>
            </Button>
          )}
        </Step>
        <Step number={3} title={t.watch} state={person ? "done" : "later"}>
          <div aria-live="polite" className="flex w-full flex-col gap-3">
            {person ? <Arrived click={person} /> : link ? <Waiting /> : <p>{t.watchHint}</p>}
            {bot && (
              <div>
                <Badge icon={Bot} tone="warning">
                  {t.bot(bot.dimensions.bot ?? "")}
                </Badge>
                <p className="mt-1 text-xs/normal">{t.botHint}</p>
              </div>
            )}
          </div>
          {link && person && (
            <Button asChild size="sm" variant="primary">
              <Link to="/analytics" search={{ link: link.id }}>
                {words.analytics}
                <ArrowRight />
              </Link>
            </Button>
          )}
        </Step>
      </ol>
      {instance?.loopback && (
        <FlagHint kind="loopback" className="rounded-t-none rounded-b-xl border-t bg-transparent px-5" />
      )}
    </Card>
  );
}

const flags = { loopback: "--base-url", forwarding: "--trusted-proxies" };

/** A hint about a setting of the server, which names its flag. */
export function FlagHint({ kind, className }: { kind: keyof typeof flags; className?: string }) {
  const t = useListText();
  return (
    <Notice tone={kind === "forwarding" ? "warning" : "neutral"} className={className}>
      {t[kind]} <code className="font-semibold whitespace-nowrap">{flags[kind]}</code>
    </Notice>
  );
}

function Step(props: { number: number; title: string; state: "done" | "now" | "later"; children: ReactNode }) {
  const looks = {
    done: "bg-accent text-surface",
    now: "bg-ink text-surface",
    later: "border border-line-strong text-muted",
  };
  return (
    <li aria-current={props.state === "now" ? "step" : undefined} className="flex min-w-0 gap-3 p-5">
      <span
        className={cn("grid size-6 shrink-0 place-items-center rounded-full text-xs font-semibold", looks[props.state])}
      >
        {props.state === "done" ? <Check className="size-3.5 stroke-3" /> : props.number}
      </span>
      <div className="flex min-w-0 grow flex-col items-start gap-2.5 text-[13px] wrap-anywhere text-muted">
        <h3 className="-mb-1.5 text-sm/6 font-medium text-ink">{props.title}</h3>
        {props.children}
      </div>
    </li>
  );
}

function Waiting() {
  const t = useListText().guide;
  return (
    <p className="flex items-center gap-2.5">
      <span className="relative size-2 rounded-full bg-chart-1 after:absolute after:inset-0 after:rounded-full after:bg-chart-1 motion-safe:after:animate-ping" />
      {t.waiting}
    </p>
  );
}

function Arrived({ click }: { click: Schemas["ListedClick"] }) {
  const t = useListText().guide;
  const format = useFormat();
  const { browser, os, country, network } = click.dimensions;
  const local = network === localNetwork;
  return (
    <div className="animate-appear">
      <p className="flex flex-wrap items-center gap-x-2">
        <span className="font-medium text-ink">
          {[browser, os, country && format.country(country)].filter(Boolean).join(" · ")}
        </span>
        {local && <Badge tone="accent">{t.local}</Badge>}
        {format.time(click.time)}
      </p>
      {local && <p className="mt-1 text-xs/normal">{t.localHint}</p>}
    </div>
  );
}
