import { useInfiniteQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useBrandText } from "@/brand/text";
import { useFormat } from "@/i18n/format";
import { Avatar } from "@/ui/avatar";
import { Button } from "@/ui/button";
import { Card } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { useFolderName, useFolderText } from "../folders";
import { useBrokenText } from "../broken";
import { useLinkText } from "../text";
import { useAppText } from "./app-text";
import { useOwnDataText } from "./own-data";
import { useReportText } from "./report-text";
import { useRuleText } from "./rule-text";
import { useEditorText } from "./text";

/** Who changed what on a link, newest first. */
export function History({ id }: { id: string }) {
  const t = useReportText();
  const ui = useUiText();
  const history = useInfiniteQuery({
    queryKey: queryKeys.linkHistory(id),
    initialPageParam: "",
    queryFn: ({ signal, pageParam }) =>
      body(
        api.GET("/api/v1/links/{id}/history", {
          signal,
          params: { path: { id }, query: { cursor: pageParam || undefined } },
        }),
      ),
    getNextPageParam: (page) => page.next_cursor,
  });
  const entries = history.data?.pages.flatMap((page) => page.items) ?? [];
  return (
    <div className="flex flex-col gap-3">
      <Card>
        <Loaded query={history}>
          {() =>
            entries.length === 0 ? (
              <Empty icon={ScrollText} title={t.noHistory} />
            ) : (
              <ol className="divide-y">
                {entries.map((entry) => (
                  <Entry key={entry.id} entry={entry} />
                ))}
              </ol>
            )
          }
        </Loaded>
      </Card>
      {history.hasNextPage && (
        <Button busy={history.isFetchingNextPage} onClick={() => void history.fetchNextPage()} className="self-center">
          {ui.loadMore}
        </Button>
      )}
    </div>
  );
}

function Entry({ entry }: { entry: Schemas["HistoryEntry"] }) {
  const t = useReportText();
  const format = useFormat();
  const describe = useDescribe();
  return (
    <li className="flex gap-3 p-4">
      <Avatar name={entry.actor} />
      <div className="min-w-0 grow">
        <p className="flex min-h-7 flex-wrap items-center justify-between gap-x-4">
          <span className="wrap-anywhere">
            <span className="font-medium">{entry.actor}</span>{" "}
            <span className="text-muted">{t.actions[entry.action]}</span>
          </span>
          <time dateTime={entry.at} className="text-[13px] text-muted">
            {format.dateTime(entry.at)}
          </time>
        </p>
        {entry.edits.map(describe).map(({ name, from, to }) => (
          <div key={name} className="mt-2 grid gap-x-3 gap-y-1 text-[13px] sm:grid-cols-[9rem_minmax(0,1fr)]">
            <span className="py-0.5 text-muted">{name}</span>
            <p className="flex flex-wrap items-start gap-1 wrap-anywhere whitespace-pre-line *:rounded-md *:px-1.5 *:py-0.5">
              {from && <del className="bg-subtle text-muted">{from}</del>}
              <ins className="bg-success-soft text-success no-underline">{to || t.none}</ins>
            </p>
          </div>
        ))}
      </div>
    </li>
  );
}

/** Returns a function that puts an edit into the editor's words. */
function useDescribe() {
  const t = useEditorText();
  const report = useReportText();
  const words = useLinkText();
  const broken = useBrokenText();
  const ruleText = useRuleText();
  const brandText = useBrandText();
  const appText = useAppText();
  const ownData = useOwnDataText();
  const folderText = useFolderText();
  const folderName = useFolderName();
  const format = useFormat();
  const onOff = (value: string) => (value === "false" ? t.off : t.on);
  const lines =
    <T,>(show: (item: T) => string, between = "\n") =>
    (value: string) =>
      (JSON.parse(value) as T[]).map(show).join(between);
  const rule = ({
    name,
    url,
    os,
    devices,
    apps,
    languages,
    countries,
    regions,
    query,
    from,
    until,
  }: Schemas["Rule"]) => {
    const times = [from && t.from(format.dateTime(from)), until && t.until(format.dateTime(until))];
    const params = query?.map(({ key, value }) => `${key}=${value ?? "*"}`);
    const conditions = [
      os,
      devices,
      apps,
      languages?.map(format.language),
      countries?.map(format.country),
      regions,
      params,
      times,
    ];
    return `${name} (${conditions.flat().filter(Boolean).join(", ")}) → ${url}`;
  };
  const openApp = (value: string) =>
    Object.entries(JSON.parse(value) as Record<string, Schemas["AppTarget"]>)
      .map(([system, app]) => `${system === "ios" ? "iOS" : "Android"}: ${Object.values(app).join(" · ")}`)
      .join("\n");
  const fields: Record<string, [name: string, show?: (value: string) => string]> = {
    url: [t.url],
    reason: [report.reason],
    slug: [t.slug],
    domain: [words.domain],
    title: [t.title],
    folder_id: [folderText.folder, folderName],
    external_id: [ownData.externalId],
    metadata: [ownData.metadata],
    tags: [words.tags, lines(String, ", ")],
    archived: [words.labels.archived, onOff],
    starts_at: [t.starts, format.dateTime],
    expires_at: [t.ends, format.dateTime],
    expired_url: [t.fallback],
    fallback_url: [broken.fallback],
    max_clicks: [t.limit],
    opening_clicks: [words.openingBalance],
    password: [t.password, () => "••••••"],
    forward_query: [t.forward, onOff],
    aliases: [appText.aliases, lines(String, ", ")],
    forward_path: [appText.forwardPath, onOff],
    inherit_utm: [appText.inheritName, onOff],
    preview: [brandText.preview, (value) => Object.values(JSON.parse(value) as object).filter(Boolean).join("\n")],
    open_app: [appText.openApp, openApp],
    redirect_status: [t.status],
    pass_click_id: [t.clickId, onOff],
    winner: [report.winner],
    rules: [ruleText.rules, lines(rule)],
    variants: [t.test, lines(({ name, weight, url }: Schemas["Variant"]) => `${name} (${weight}) → ${url}`)],
  };
  return ({ field, from, to }: Schemas["Edit"]) => {
    const [name, show = String] = fields[field] ?? [field];
    return { name, from: from && show(from), to: to && show(to) };
  };
}
