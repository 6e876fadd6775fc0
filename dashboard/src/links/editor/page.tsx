import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { ChartLine, EllipsisVertical } from "lucide-react";
import { lazy, Suspense } from "react";
import { api, body, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { CopyButton, copyText } from "@/ui/copy";
import { Notice } from "@/ui/notice";
import { Card, CardHeader, Page } from "@/ui/page";
import { Loaded, Skeleton } from "@/ui/states";
import { Tabs } from "@/ui/tabs";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { LinkMenu } from "../actions";
import { readable, refreshLinks, useNewDomain, type ShortLink } from "../api";
import { BackToLinks } from "../back";
import { useCreatorName } from "../creators";
import { FolderBadge } from "../folders";
import { LinkLabels } from "../labels";
import { QrPanel } from "../qr";
import { editorTabs } from "../views";
import { useLinkText } from "../text";
import { useTrackingDefault } from "../tracking";
import { draftOf, isPermanent } from "./draft";
import { LinkForm } from "./form";
import { History } from "./history";
import { Results } from "./results";
import { useEditorText } from "./text";

const Overview = lazy(async () => ({ default: (await import("@/analytics/link-overview")).LinkOverview }));

export function NewLinkPage() {
  const { folder } = useSearch({ from: "/app/links/new" });
  const words = useLinkText();
  const navigate = useNavigate();
  const { domain, setDomain } = useNewDomain();
  const pass_click_id = useTrackingDefault();
  const { canEdit } = useSession();
  const create = async ({ add_tags: tags, add_aliases: aliases, ...changes }: Schemas["LinkEdit"]) => {
    const { data, response } = await api.POST("/api/v1/links", {
      body: { url: "", domain, tags, aliases, folder_id: folder, inherit_utm: true, ...changes },
    });
    const link = data as ShortLink;
    toast((response.status === 201 ? words.made : words.reused)(await copyText(link.short_url)));
    queries.setQueryData(queryKeys.link(link.id), link);
    void refreshLinks();
    return link;
  };
  const open = async (link: ShortLink) => {
    await navigate({ to: "/links/$id", params: { id: link.id }, replace: true, ignoreBlocker: true });
    setDomain(link.domain);
  };
  return (
    <Page title={words.newLink} above={<BackToLinks />} className="max-w-3xl">
      {!canEdit && <Notice>{words.viewer}</Notice>}
      <LinkForm
        start={{ ...draftOf(), domain, pass_click_id, folder_id: folder ?? "" }}
        readOnly={!canEdit}
        save={create}
        onSaved={open}
      />
    </Page>
  );
}

export function LinkPage() {
  const { id } = useParams({ from: "/app/links/$id" });
  const link = useQuery({
    queryKey: queryKeys.link(id),
    queryFn: ({ signal }) => body(api.GET("/api/v1/links/{id}", { signal, params: { path: { id } } })),
    // The heading's count keeps up with the A/B results below it.
    refetchInterval: ({ state }) => (state.error ? false : 10_000),
  });
  return (
    <Loaded query={link} rows={6}>
      {(data) => <Details key={id} link={data} />}
    </Loaded>
  );
}

/** Whether the link has an A/B test, or the results of one that has ended. */
function useTested({ id, variants }: ShortLink) {
  const past = useQuery({
    queryKey: queryKeys.linkVariants(id),
    enabled: variants.length === 0,
    queryFn: ({ signal }) => body(api.GET("/api/v1/stats/variants", { signal, params: { query: { link: [id] } } })),
  });
  return variants.length > 0 || Boolean(past.data?.test ?? past.error);
}

function Details({ link }: { link: ShortLink }) {
  const t = useEditorText();
  const words = useLinkText();
  const { canEdit } = useSession();
  const { tab = "settings" } = useSearch({ from: "/app/links/$id" });
  const navigate = useNavigate({ from: "/links/$id" });
  const tested = useTested(link);
  const tabs = editorTabs.filter((each) => each !== "results" || tested || each === tab);
  const readOnly = !canEdit || Boolean(link.deleted_at);
  const update = async (changes: Schemas["LinkEdit"]) => {
    const saved = await body(api.PATCH("/api/v1/links/{id}", { params: { path: { id: link.id } }, body: changes }));
    queries.setQueryData(queryKeys.link(link.id), saved);
    toast(isPermanent(link.redirect_status) ? t.savedPermanent : t.saved);
    void refreshLinks();
    return saved;
  };
  const qr = (
    <Card>
      <CardHeader title={words.qr} />
      <div className="p-4">
        <QrPanel link={link} />
      </div>
    </Card>
  );
  return (
    <Page
      title={readable(link.short_url)}
      above={<BackToLinks />}
      description={<Facts link={link} />}
      actions={<Actions link={link} />}
    >
      {link.deleted_at && <Notice tone="warning">{t.inBin}</Notice>}
      {link.taken_down && <Notice tone="danger">{t.takenDown}</Notice>}
      {link.counting && <Notice tone="warning">{t.counting}</Notice>}
      {link.clicks > link.opening_clicks && (
        <Suspense fallback={<Skeleton className="h-120 rounded-xl" />}>
          <Overview id={link.id} />
        </Suspense>
      )}
      <Tabs
        label={t.sections}
        value={tab}
        options={tabs.map((value) => ({ value, label: t.tabs[value] }))}
        onChange={(next) => void navigate({ search: { tab: next }, replace: true })}
        className="-mt-2 mb-5"
      >
        {tab === "settings" && (
          <LinkForm link={link} start={draftOf(link)} readOnly={readOnly} save={update} aside={qr} />
        )}
        {tab === "results" && <Results link={link} readOnly={readOnly} />}
        {tab === "history" && <History id={link.id} />}
      </Tabs>
    </Page>
  );
}

function Facts({ link }: { link: ShortLink }) {
  const t = useEditorText();
  const words = useLinkText();
  const format = useFormat();
  const creator = useCreatorName(link.created_by);
  return (
    <div className="flex flex-wrap items-center gap-1.5 text-[13px]">
      <span className="mr-1">
        {format.number(link.clicks)} {words.clicks(link.clicks)} · {t.created(format.date(link.created_at))}
      </span>
      {creator && (
        <Link
          to="/links"
          search={{ created_by: link.created_by! }}
          className="mr-1 truncate underline decoration-line-strong underline-offset-2 hover:text-ink"
        >
          {t.by(creator)}
        </Link>
      )}
      {link.folder_id && <FolderBadge id={link.folder_id} />}
      {link.opening_clicks > 0 && (
        <Badge title={words.openingHint}>{words.opening(format.number(link.opening_clicks))}</Badge>
      )}
      {link.archived && <Badge>{words.labels.archived}</Badge>}
      <LinkLabels link={link} />
    </div>
  );
}

function Actions({ link }: { link: ShortLink }) {
  const t = useEditorText();
  const words = useLinkText();
  const ui = useUiText();
  const { canEdit } = useSession();
  const navigate = useNavigate();
  return (
    <>
      <CopyButton text={link.short_url}>{ui.copy}</CopyButton>
      <Button asChild icon={ChartLine}>
        <Link to="/analytics" search={{ link: link.id }}>
          {words.analytics}
        </Link>
      </Button>
      {canEdit && (
        <LinkMenu
          link={link}
          onOwnPage
          trigger={<IconButton icon={EllipsisVertical} label={t.more} variant="secondary" size="md" />}
          onDone={({ action }) => (action === "purge" ? navigate({ to: "/links", ignoreBlocker: true }) : undefined)}
        />
      )}
    </>
  );
}
