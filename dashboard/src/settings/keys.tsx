import { useQuery } from "@tanstack/react-query";
import { KeyRound, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Field, Input, Select } from "@/ui/field";
import { MenuItem } from "@/ui/menu";
import { Card, CardHeader } from "@/ui/page";
import { Empty } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { Confirm, Reveal, useFormMutation } from "./forms";
import { LoadedRows, Row, RowIcon, RowMenu } from "./rows";
import { useCommonText } from "./text";

type Key = Schemas["APIKey"];

const allRights = ["edit", "read_only", "conversions_only"] as const;
type Rights = (typeof allRights)[number];

const lifetimes = [7, 30, 90, 365];

const expired = ({ expires_at }: Key) => expires_at !== null && Date.parse(expires_at) <= Date.now();

/** A choice is days from now, "never", or "kept", which sends nothing. */
function expiryOf(choice: string) {
  if (choice === "kept") return undefined;
  return choice === "never" ? null : new Date(Date.now() + Number(choice) * 86_400_000).toISOString();
}

/** A first request that the key is allowed to make. */
function example({ key, conversions_only }: Schemas["NewAPIKey"]) {
  const start = `curl ${location.origin}/api/v1/${conversions_only ? "conversions" : "links"}`;
  const sale = conversions_only ? [`--json '{"click_id": "HOP_ID", "name": "sign-up"}'`] : [];
  return [start, `-H "Authorization: Bearer ${key}"`, ...sale].join(" \\\n  ");
}

const useText = messages(
  {
    title: "API keys",
    hint: "A key lets a program work with this workspace’s links and statistics.",
    reference: "API reference",
    create: "Create key",
    none: "No API keys yet",
    noneHint: "Create one for each program, so that you can revoke it alone.",
    mayDo: "Rights",
    rights: { edit: "Read and write", read_only: "Read-only", conversions_only: "Conversions only" },
    rightsHints: {
      edit: "It can do what an editor can.",
      read_only: "It can read links and statistics, and change nothing.",
      conversions_only: "It can report conversions and refunds, and nothing else. Give this one to your shop.",
    },
    full: "Full rights",
    used: (when: string) => `Last used ${when}`,
    unused: "Never used",
    rate: (count: string) => `${count} requests a minute`,
    expiry: "Expires",
    never: "Never",
    inDays: (days: number) => `In ${days} days`,
    expires: (day: string) => `Expires ${day}`,
    expired: "Expired",
    example: "Newsletter tool",
    limit: "Requests a minute",
    limitHint: "Past this, requests get status 429.",
    limitDefault: "Leave it empty for the default of 600,000.",
    editTitle: "Edit key",
    ready: "Copy your key",
    readyHint: "Hoptrail keeps only a hash of it, so it is not shown again.",
    key: "API key",
    tryIt: "Try it",
    revokeTitle: (name: string) => `Revoke ${name}?`,
    revokeHint: "Programs that use this key are refused at once. This cannot be undone.",
    revoked: "Key revoked.",
  },
  {
    title: "API 密钥",
    hint: "程序可通过密钥使用此工作区的链接和统计。",
    reference: "API 文档",
    create: "创建密钥",
    none: "还没有 API 密钥",
    noneHint: "建议为每个程序单独创建，以便单独撤销。",
    mayDo: "权限",
    rights: { edit: "读写", read_only: "只读", conversions_only: "仅上报转化" },
    rightsHints: {
      edit: "拥有编辑者的全部权限。",
      read_only: "只能读取链接和统计，不能做任何修改。",
      conversions_only: "只能上报转化和退款，适合交给你的商店使用。",
    },
    full: "完全权限",
    used: (when) => `最近使用：${when}`,
    unused: "从未使用",
    rate: (count) => `每分钟 ${count} 次请求`,
    expiry: "有效期",
    never: "永不过期",
    inDays: (days) => `${days} 天后`,
    expires: (day) => `${day} 到期`,
    expired: "已过期",
    example: "邮件营销工具",
    limit: "每分钟请求数",
    limitHint: "超出后请求将返回 429。",
    limitDefault: "留空则使用默认值 600,000。",
    editTitle: "编辑密钥",
    ready: "请复制密钥",
    readyHint: "Hoptrail 只保存它的哈希值，之后不再显示。",
    key: "API 密钥",
    tryIt: "试一试",
    revokeTitle: (name) => `撤销 ${name}？`,
    revokeHint: "使用此密钥的程序将立即被拒绝，且无法恢复。",
    revoked: "已撤销密钥。",
  },
);

export function Keys() {
  const t = useText();
  const common = useCommonText();
  const format = useFormat();
  const keys = useQuery({ queryKey: queryKeys.apiKeys, queryFn: () => body(api.GET("/api/v1/keys")) });
  const [editing, setEditing] = useState<Key | "new">();
  const [revoking, setRevoking] = useState<Key>();
  const description = (
    <>
      {t.hint}{" "}
      <a href="/api/docs" target="_blank" className="link whitespace-nowrap">
        {t.reference}
      </a>
    </>
  );
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
      {t.create}
    </Button>
  );
  const row = (key: Key) => (
    <Row
      key={key.id}
      lead={<RowIcon icon={KeyRound} />}
      title={key.name}
      badges={
        expired(key) ? (
          <Badge tone="danger">{t.expired}</Badge>
        ) : key.admin ? (
          <Badge tone="warning">{t.full}</Badge>
        ) : (
          (key.read_only || key.conversions_only) && (
            <Badge>{t.rights[key.read_only ? "read_only" : "conversions_only"]}</Badge>
          )
        )
      }
      detail={
        <>
          {key.hint && <code className="text-xs">{key.hint}…</code>}
          {key.hint && " · "}
          {key.last_used_at ? t.used(format.ago(key.last_used_at)) : t.unused} · {t.rate(format.number(key.rate_limit))}
          {key.expires_at && !expired(key) && ` · ${t.expires(format.date(key.expires_at))}`}
        </>
      }
    >
      <RowMenu name={key.name}>
        <MenuItem icon={Pencil} onSelect={() => setEditing(key)}>
          {common.edit}
        </MenuItem>
        <MenuItem danger icon={Trash2} onSelect={() => setRevoking(key)}>
          {common.revoke}
        </MenuItem>
      </RowMenu>
    </Row>
  );
  return (
    <Card>
      <CardHeader title={t.title} description={description} actions={create} />
      <LoadedRows
        query={keys}
        empty={
          <Empty icon={KeyRound} title={t.none}>
            {t.noneHint}
          </Empty>
        }
      >
        {row}
      </LoadedRows>
      {editing && <KeyForm old={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />}
      {revoking && (
        <Confirm
          title={t.revokeTitle(revoking.name)}
          description={t.revokeHint}
          action={common.revoke}
          call={() => api.DELETE("/api/v1/keys/{id}", { params: { path: { id: revoking.id } } })}
          stale={[queryKeys.apiKeys]}
          done={t.revoked}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </Card>
  );
}

function KeyForm({ old, onClose }: { old?: Key; onClose: () => void }) {
  const t = useText();
  const ui = useUiText();
  const common = useCommonText();
  const [name, setName] = useState(old?.name ?? "");
  const [rights, setRights] = useState<Rights>("edit");
  const [limit, setLimit] = useState(old ? String(old.rate_limit) : "");
  const format = useFormat();
  const [expiry, setExpiry] = useState(old?.expires_at ? "kept" : "never");
  const fields = () => ({ name, rate_limit: limit ? Number(limit) : undefined, expires_at: expiryOf(expiry) });
  const create = useFormMutation(
    () =>
      body(
        api.POST("/api/v1/keys", {
          body: { ...fields(), read_only: rights === "read_only", conversions_only: rights === "conversions_only" },
        }),
      ),
    [queryKeys.apiKeys],
  );
  const update = useFormMutation(
    () => api.PATCH("/api/v1/keys/{id}", { params: { path: { id: old?.id ?? "" } }, body: fields() }),
    [queryKeys.apiKeys],
    onClose,
  );
  if (create.data) {
    return (
      <Reveal title={t.ready} description={t.readyHint} label={t.key} secret={create.data.key} onClose={onClose}>
        <div>
          <p className="mb-1.5 text-[13px] font-medium">{t.tryIt}</p>
          <pre className="rounded-lg bg-subtle px-3 py-2.5 text-xs/5 whitespace-pre-wrap wrap-anywhere">
            {example(create.data)}
          </pre>
        </div>
      </Reveal>
    );
  }
  const save = old ? update : create;
  return (
    <FormDialog
      title={old ? t.editTitle : t.create}
      action={old ? ui.save : t.create}
      status={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <Field label={common.name}>
        <Input
          required
          maxLength={100}
          placeholder={t.example}
          value={name}
          onChange={(e) => setName(e.target.value)}
        />
      </Field>
      <Field label={t.limit} hint={old ? t.limitHint : `${t.limitHint} ${t.limitDefault}`}>
        <Input type="number" min={1} required={Boolean(old)} value={limit} onChange={(e) => setLimit(e.target.value)} />
      </Field>
      <Field label={t.expiry}>
        <Select value={expiry} onChange={(e) => setExpiry(e.target.value)}>
          {old?.expires_at && <option value="kept">{format.dateTime(old.expires_at)}</option>}
          <option value="never">{t.never}</option>
          {lifetimes.map((days) => (
            <option key={days} value={days}>
              {t.inDays(days)}
            </option>
          ))}
        </Select>
      </Field>
      {!old && (
        <Field label={t.mayDo} hint={t.rightsHints[rights]}>
          <Select value={rights} onChange={(e) => setRights(e.target.value as Rights)}>
            {allRights.map((each) => (
              <option key={each} value={each}>
                {t.rights[each]}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </FormDialog>
  );
}
