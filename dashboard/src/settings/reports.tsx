import { useQuery } from "@tanstack/react-query";
import { Bookmark, Building2, ExternalLink, Link2, Lock, Plus, Share2, Tag, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { CopyButton } from "@/ui/copy";
import { FormDialog } from "@/ui/dialog";
import { Field, Input, Select } from "@/ui/field";
import { MenuItem } from "@/ui/menu";
import { Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { Confirm, Reveal, useFormMutation } from "./forms";
import { EditProtection, ProtectionFields, protectionOf, unprotected, useProtectionText } from "./report-protection";
import { LoadedRows, Row, RowIcon, RowMenu } from "./rows";
import { useCommonText } from "./text";

type Report = Schemas["SharedReport"];

const useText = messages(
  {
    title: "Shared reports",
    hint: "Anyone with a report’s address sees the statistics that it covers, and nothing else.",
    create: "Share a report",
    createHint: "To share one link, use Share in its analytics.",
    subject: "What it covers",
    subjects: { tag: "A tag", view: "A saved view", whole: "The whole workspace" },
    subjectHints: {
      tag: "The report follows every link that carries the tag.",
      view: "Readers stay within the view’s filters, also after you change them. They can choose any dates.",
      whole: "Every link, apart from those in limited folders.",
    },
    view: "View",
    viewed: (name: string) => `View ${name}`,
    noViews: "There is no saved view yet. Save one in Analytics first.",
    locked: "Password",
    ended: "Ended",
    until: (when: string) => `Until ${when}`,
    none: "Nothing is shared",
    noneHint: "Give a client a read-only view of one campaign. They need no account.",
    tag: "Tag",
    tagged: (tag: string) => `Tag ${tag}`,
    noTags: "No link has a tag yet. Tag the links of a campaign first.",
    heading: "Heading",
    headingHint: "Optional. Readers see it at the top of the report.",
    share: "Create report",
    ready: "The report is shared",
    readyHint: "Anyone with this address can read it, until you revoke it.",
    lockedHint: "Readers also need its password, which is not shown again.",
    address: "Report address",
    copy: "Copy address",
    open: "Open",
    purged: "A link that was deleted for good",
    shared: (date: string) => `Shared ${date}`,
    revokeTitle: "Revoke this report?",
    revokeHint: "Its address stops working at once, for everyone who has it.",
    revoked: "Report revoked.",
  },
  {
    title: "共享报告",
    hint: "持有报告地址的人只能查看其涵盖的统计。",
    create: "共享报告",
    createHint: "要共享单个链接，请在其分析页点击“共享”。",
    subject: "涵盖范围",
    subjects: { tag: "一个标签", view: "一个已保存的视图", whole: "整个工作区" },
    subjectHints: {
      tag: "报告涵盖带有该标签的所有链接。",
      view: "读者只能查看该视图筛选条件内的数据，条件修改后随之更新。日期可以任选。",
      whole: "除受限文件夹之外的所有链接。",
    },
    view: "视图",
    viewed: (name) => `视图 ${name}`,
    noViews: "还没有已保存的视图，请先在分析页保存一个。",
    locked: "密码",
    ended: "已到期",
    until: (when) => `截至 ${when}`,
    none: "还没有共享报告",
    noneHint: "为客户提供某个活动的只读视图，对方无需账户。",
    tag: "标签",
    tagged: (tag) => `标签 ${tag}`,
    noTags: "还没有带标签的链接。请先为活动的链接添加标签。",
    heading: "标题",
    headingHint: "可选，显示在报告顶部。",
    share: "创建报告",
    ready: "报告已共享",
    readyHint: "在你撤销之前，任何持有此地址的人都可以查看。",
    lockedHint: "读者还需要密码，密码之后不再显示。",
    address: "报告地址",
    copy: "复制地址",
    open: "打开",
    purged: "已被永久删除的链接",
    shared: (date) => `共享于 ${date}`,
    revokeTitle: "撤销此报告？",
    revokeHint: "报告地址将立即对所有人失效。",
    revoked: "已撤销报告。",
  },
);

export function Reports() {
  const t = useText();
  const common = useCommonText();
  const words = useProtectionText();
  const format = useFormat();
  const reports = useQuery({ queryKey: queryKeys.reports, queryFn: () => body(api.GET("/api/v1/reports")) });
  const [creating, setCreating] = useState(false);
  const [editing, setEditing] = useState<Report>();
  const [revoking, setRevoking] = useState<Report>();
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      {t.create}
    </Button>
  );
  const subjectOf = ({ tag, view, whole_workspace, link }: Report) => {
    if (tag) return { scope: t.tagged(tag), icon: Tag };
    if (view) return { scope: t.viewed(view.name), icon: Bookmark };
    if (whole_workspace) return { scope: t.subjects.whole, icon: Building2 };
    return { scope: link?.short_url.split("://")[1] ?? t.purged, icon: Link2 };
  };
  const row = (report: Report) => {
    const { scope, icon } = subjectOf(report);
    const ended = report.expires_at && Date.parse(report.expires_at) <= reports.dataUpdatedAt;
    const name = report.name || report.link?.title || scope;
    return (
      <Row
        key={report.id}
        lead={<RowIcon icon={icon} />}
        title={name}
        badges={
          ended ? <Badge tone="warning">{t.ended}</Badge> : report.has_password && <Badge icon={Lock}>{t.locked}</Badge>
        }
        detail={
          <>
            {name !== scope && `${scope} · `}
            <span className="whitespace-nowrap">{t.shared(format.date(report.created_at))}</span>
            {report.expires_at && ` · ${t.until(format.dateTime(report.expires_at))}`}
          </>
        }
      >
        <CopyButton text={report.url} label={t.copy} />
        <RowMenu name={name}>
          <MenuItem asChild>
            <a href={report.url} target="_blank" rel="noreferrer">
              <ExternalLink />
              {t.open}
            </a>
          </MenuItem>
          <MenuItem icon={Lock} onSelect={() => setEditing(report)}>
            {words.edit}
          </MenuItem>
          <MenuItem danger icon={Trash2} onSelect={() => setRevoking(report)}>
            {common.revoke}
          </MenuItem>
        </RowMenu>
      </Row>
    );
  };
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} actions={create} />
      <LoadedRows
        query={reports}
        empty={
          <Empty icon={Share2} title={t.none}>
            {t.noneHint}
          </Empty>
        }
      >
        {row}
      </LoadedRows>
      {creating && <NewReport onClose={() => setCreating(false)} />}
      {editing && <EditProtection report={editing} onClose={() => setEditing(undefined)} />}
      {revoking && <RevokeReport id={revoking.id} onClose={() => setRevoking(undefined)} />}
    </Card>
  );
}

/** Asks first, because a new report would have another address. */
export function RevokeReport({ id, onClose }: { id: string; onClose: () => void }) {
  const t = useText();
  const common = useCommonText();
  return (
    <Confirm
      title={t.revokeTitle}
      description={t.revokeHint}
      action={common.revoke}
      call={() => api.DELETE("/api/v1/reports/{id}", { params: { path: { id } } })}
      stale={[queryKeys.reports]}
      done={t.revoked}
      onClose={onClose}
    />
  );
}

const subjects = ["tag", "view", "whole"] as const;

function NewReport({ onClose }: { onClose: () => void }) {
  const t = useText();
  const tags = useQuery({ queryKey: queryKeys.tags, queryFn: () => body(api.GET("/api/v1/tags")) });
  const views = useQuery({ queryKey: queryKeys.savedViews, queryFn: () => body(api.GET("/api/v1/views")) });
  const [subject, setSubject] = useState<(typeof subjects)[number]>("tag");
  const [chosen, setChosen] = useState<{ tag?: string; view?: string }>({});
  const [name, setName] = useState("");
  const [protection, setProtection] = useState(unprotected);
  const tag = chosen.tag ?? tags.data?.items[0]?.name;
  const view = chosen.view ?? views.data?.items[0]?.id;
  const scope = { tag: tag && { tag }, view: view && { view_id: view }, whole: { whole_workspace: true } }[subject];
  const create = useFormMutation(
    () => body(api.POST("/api/v1/reports", { body: { ...scope, name, ...protectionOf(protection) } })),
    [queryKeys.reports],
  );
  if (create.data) {
    const hint = create.data.has_password ? t.lockedHint : t.readyHint;
    return <Reveal title={t.ready} description={hint} label={t.address} secret={create.data.url} onClose={onClose} />;
  }
  const picker = (of: "tag" | "view", value: string | undefined, items: { id?: string; name: string }[]) =>
    items.length === 0 ? (
      <Notice>{of === "tag" ? t.noTags : t.noViews}</Notice>
    ) : (
      <Field label={t[of]}>
        <Select value={value} onChange={(event) => setChosen({ ...chosen, [of]: event.target.value })}>
          {items.map(({ name, id = name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
    );
  return (
    <FormDialog
      title={t.create}
      description={t.createHint}
      action={t.share}
      status={create}
      onSubmit={() => scope && create.mutate()}
      onClose={onClose}
    >
      <Field label={t.subject} hint={t.subjectHints[subject]}>
        <Select value={subject} onChange={(event) => setSubject(event.target.value as typeof subject)}>
          {subjects.map((each) => (
            <option key={each} value={each}>
              {t.subjects[each]}
            </option>
          ))}
        </Select>
      </Field>
      {subject === "tag" && (
        <Loaded query={tags} rows={1}>
          {({ items }) => picker("tag", tag, items)}
        </Loaded>
      )}
      {subject === "view" && (
        <Loaded query={views} rows={1}>
          {({ items }) => picker("view", view, items)}
        </Loaded>
      )}
      <Field label={t.heading} hint={t.headingHint}>
        <Input maxLength={100} value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <ProtectionFields value={protection} onChange={setProtection} />
    </FormDialog>
  );
}
