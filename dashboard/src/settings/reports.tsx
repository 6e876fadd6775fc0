import { useQuery } from "@tanstack/react-query";
import { ExternalLink, Link2, Plus, Share2, Tag, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { CopyButton } from "@/ui/copy";
import { FormDialog } from "@/ui/dialog";
import { Field, Input, Select } from "@/ui/field";
import { MenuItem } from "@/ui/menu";
import { Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { Confirm, Reveal, useFormMutation } from "./forms";
import { LoadedRows, Row, RowIcon, RowMenu } from "./rows";
import { useCommonText } from "./text";

type Report = Schemas["SharedReport"];

const useText = messages(
  {
    title: "Shared reports",
    hint: "Anyone with a report’s address sees the statistics of its link or tag, and nothing else.",
    create: "Share a tag",
    createHint: "The report follows every link that carries the tag. To share one link, use Share in its analytics.",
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
    hint: "持有报告地址的人只能查看对应链接或标签的统计。",
    create: "共享标签",
    createHint: "报告涵盖带有该标签的所有链接。要共享单个链接，请在其分析页点击“共享”。",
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
  const format = useFormat();
  const reports = useQuery({ queryKey: queryKeys.reports, queryFn: () => body(api.GET("/api/v1/reports")) });
  const [creating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<Report>();
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      {t.create}
    </Button>
  );
  const row = (report: Report) => {
    const scope = report.tag ? t.tagged(report.tag) : (report.link?.short_url.split("://")[1] ?? t.purged);
    const name = report.name || report.link?.title || scope;
    return (
      <Row
        key={report.id}
        lead={<RowIcon icon={report.tag ? Tag : Link2} />}
        title={name}
        detail={
          <>
            {name !== scope && `${scope} · `}
            <span className="whitespace-nowrap">{t.shared(format.date(report.created_at))}</span>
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
      {creating && <ShareTag onClose={() => setCreating(false)} />}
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

function ShareTag({ onClose }: { onClose: () => void }) {
  const t = useText();
  const tags = useQuery({ queryKey: queryKeys.tags, queryFn: () => body(api.GET("/api/v1/tags")) });
  const [chosen, setChosen] = useState<string>();
  const [name, setName] = useState("");
  const tag = chosen ?? tags.data?.items[0]?.name;
  const create = useFormMutation(() => body(api.POST("/api/v1/reports", { body: { tag, name } })), [queryKeys.reports]);
  if (create.data) {
    return (
      <Reveal title={t.ready} description={t.readyHint} label={t.address} secret={create.data.url} onClose={onClose} />
    );
  }
  return (
    <FormDialog
      title={t.create}
      description={t.createHint}
      action={t.share}
      status={create}
      onSubmit={() => tag && create.mutate()}
      onClose={onClose}
    >
      <Loaded query={tags} rows={2}>
        {({ items }) =>
          items.length === 0 ? (
            <Notice>{t.noTags}</Notice>
          ) : (
            <>
              <Field label={t.tag}>
                <Select value={tag} onChange={(event) => setChosen(event.target.value)}>
                  {items.map((each) => (
                    <option key={each.name} value={each.name}>
                      {each.name}
                    </option>
                  ))}
                </Select>
              </Field>
              <Field label={t.heading} hint={t.headingHint}>
                <Input maxLength={100} value={name} onChange={(event) => setName(event.target.value)} />
              </Field>
            </>
          )
        }
      </Loaded>
    </FormDialog>
  );
}
