import { useQuery } from "@tanstack/react-query";
import { FileCheck, Globe, LayoutDashboard, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { useInstance, useSession } from "@/app/session";
import { messages, plural } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { MenuItem } from "@/ui/menu";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { useUiText } from "@/ui/text";
import { DomainFiles, useFilesText } from "./domain-files";
import { ClaimDomain, DomainState, useDomainStatuses } from "./domain-state";
import { useStateText } from "./domain-text";
import { Confirm, useFormMutation } from "./forms";
import { LoadedRows, Row, RowIcon, RowMenu, Rows } from "./rows";
import { useCommonText } from "./text";

type Domain = Schemas["Domain"];

const useText = messages(
  {
    title: "Domains",
    hint: "Put your brand on short links. Each domain has its own slugs.",
    add: "Add domain",
    default: "Default",
    shared: "Shared by all workspaces",
    plain: "No redirects for the home page or unknown links",
    rootTo: (url: string) => `Home page → ${url}`,
    missingTo: (url: string) => `Unknown links → ${url}`,
    host: "Domain",
    dns: (host: string) => `In your DNS, point it at the same server as ${host}, for example with a CNAME record.`,
    local: "This install answers only on its own machine, so a domain will work once it runs on a public server.",
    root: "Home page destination",
    rootHint: "Optional. Where people go who open the bare domain.",
    missing: "Destination for unknown links",
    missingHint: "Optional. Without one they see a “not found” page.",
    removeTitle: (host: string) => `Remove ${host}?`,
    removeHint: "Only a domain without links can be removed. Deleted links count until they are deleted for good.",
    removed: "Domain removed.",
    waiting: (count: number, host: string) => `${plural(count, "imported link")} used to be on ${host}.`,
    move: "Move here",
    moveTitle: (count: number, host: string) => `Move ${plural(count, "link")} to ${host}?`,
    moveHint: "They keep their slugs and statistics, and stop answering at the address that the import gave them.",
    moved: (moved: number, stuck: number) =>
      `Moved ${plural(moved, "link")}.${stuck ? ` ${stuck} stayed, because the slug is taken there.` : ""}`,
  },
  {
    title: "域名",
    hint: "让短链接带上你的品牌。每个域名的短码相互独立。",
    add: "添加域名",
    default: "默认",
    shared: "所有工作区共用",
    plain: "未设置首页和未知链接的跳转",
    rootTo: (url) => `首页 → ${url}`,
    missingTo: (url) => `未知链接 → ${url}`,
    host: "域名",
    dns: (host) => `请在 DNS 中将它指向 ${host} 所在的服务器，例如添加一条 CNAME 记录。`,
    local: "此实例目前仅在本机可访问，部署到公网服务器后域名才能生效。",
    root: "首页跳转地址",
    rootHint: "可选。直接打开域名的访客将跳转到这里。",
    missing: "未知链接跳转地址",
    missingHint: "可选。不设置则显示“未找到”页面。",
    removeTitle: (host) => `移除 ${host}？`,
    removeHint: "只能移除没有链接的域名。已删除的链接在永久删除前也计算在内。",
    removed: "已移除域名。",
    waiting: (count, host) => `有 ${count} 个导入的链接原本位于 ${host}。`,
    move: "迁移至此",
    moveTitle: (count, host) => `将 ${count} 个链接迁移到 ${host}？`,
    moveHint: "短码和统计保持不变，导入时分配的地址将失效。",
    moved: (moved, stuck) => `已迁移 ${moved} 个链接。${stuck ? `${stuck} 个因短码被占用而未迁移。` : ""}`,
  },
);

// The link pages list the domains too, and show moved links.
const stale = [queryKeys.links];
const pathOf = ({ id }: Domain) => ({ params: { path: { id } } });

export function Domains() {
  const t = useText();
  const common = useCommonText();
  const { user, isOwner } = useSession();
  const domains = useQuery({ queryKey: queryKeys.domains, queryFn: () => body(api.GET("/api/v1/domains")) });
  const words = useStateText();
  const statuses = useDomainStatuses();
  const statusOf = (id: string | null) => statuses.data?.items.find((status) => status.id === id);
  const dashboard = statusOf(null);
  const [editing, setEditing] = useState<Domain | "new">();
  const [removing, setRemoving] = useState<Domain>();
  const [moving, setMoving] = useState<Domain>();
  const [verifying, setVerifying] = useState<Domain>();
  const filesText = useFilesText();
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setEditing("new")}>
      {t.add}
    </Button>
  );
  const row = (domain: Domain) => {
    const { root_url: root, not_found_url: missing } = domain;
    const files = Object.keys(domain.files).map((path) => path.replace(".well-known/", ""));
    const notes = [
      domain.default && t.shared,
      root && t.rootTo(root),
      missing && t.missingTo(missing),
      files.length > 0 && filesText.served(files),
    ].filter(Boolean);
    const status = statusOf(domain.id);
    return (
      <Row
        whole
        key={domain.id}
        lead={<RowIcon icon={Globe} />}
        title={domain.host}
        badges={domain.default && <Badge>{t.default}</Badge>}
        detail={
          <>
            {notes.length === 0
              ? t.plain
              : notes.map((note, line) => (
                  <p key={line} className="truncate">
                    {note}
                  </p>
                ))}
            {status && <DomainState status={status} mayCheck={isOwner} />}
          </>
        }
      >
        {isOwner && (user.admin || !domain.default) && (
          <RowMenu name={domain.host}>
            <MenuItem icon={Pencil} onSelect={() => setEditing(domain)}>
              {common.edit}
            </MenuItem>
            <MenuItem icon={FileCheck} onSelect={() => setVerifying(domain)}>
              {filesText.files}
            </MenuItem>
            {!domain.default && (
              <MenuItem danger icon={Trash2} onSelect={() => setRemoving(domain)}>
                {common.remove}
              </MenuItem>
            )}
          </RowMenu>
        )}
      </Row>
    );
  };
  const offer = (domain: Domain) => (
    <Notice
      key={domain.id}
      tone="accent"
      action={
        <Button size="sm" onClick={() => setMoving(domain)}>
          {t.move}
        </Button>
      }
    >
      {t.waiting(domain.waiting_links, domain.host)}
    </Notice>
  );
  return (
    <>
      {isOwner && domains.data?.items.filter((domain) => domain.waiting_links > 0).map(offer)}
      <Card>
        <CardHeader title={t.title} description={t.hint} actions={isOwner && add} />
        <LoadedRows query={domains}>{row}</LoadedRows>
      </Card>
      {domains.data && <ErrorNotice error={statuses.error} />}
      {dashboard && (
        <Card>
          <Rows>
            <Row
              whole
              lead={<RowIcon icon={LayoutDashboard} />}
              title={dashboard.host}
              badges={<Badge>{words.dashboard}</Badge>}
              detail={<DomainState status={dashboard} mayCheck={false} />}
            />
          </Rows>
        </Card>
      )}
      {editing && (
        <DomainForm
          old={editing === "new" ? undefined : editing}
          own={domains.data?.items ?? []}
          onClose={() => setEditing(undefined)}
        />
      )}
      {verifying && <DomainFiles domain={verifying} onClose={() => setVerifying(undefined)} />}
      {removing && (
        <Confirm
          title={t.removeTitle(removing.host)}
          description={t.removeHint}
          action={common.remove}
          call={() => api.DELETE("/api/v1/domains/{id}", pathOf(removing))}
          stale={stale}
          done={t.removed}
          onClose={() => setRemoving(undefined)}
        />
      )}
      {moving && (
        <Confirm
          title={t.moveTitle(moving.waiting_links, moving.host)}
          description={t.moveHint}
          action={t.move}
          call={() => body(api.POST("/api/v1/domains/{id}/adopt", pathOf(moving)))}
          stale={stale}
          done={({ moved, stuck }) => t.moved(moved, stuck)}
          onClose={() => setMoving(undefined)}
        />
      )}
    </>
  );
}

function DomainForm({ old, own, onClose }: { old?: Domain; own: Domain[]; onClose: () => void }) {
  const t = useText();
  const ui = useUiText();
  const instance = useInstance();
  const [host, setHost] = useState("");
  const [root, setRoot] = useState(old?.root_url ?? "");
  const [missing, setMissing] = useState(old?.not_found_url ?? "");
  const fields = { root_url: root.trim() || null, not_found_url: missing.trim() || null };
  const [proof, setProof] = useState<Schemas["DNSRecord"]>();
  const hostOf = ({ name }: Schemas["DNSRecord"]) => name.slice(name.indexOf(".") + 1);
  const register = async () => {
    try {
      await api.POST("/api/v1/domains", { body: { host, ...fields } });
    } catch (error) {
      // If another workspace has the host, its real owner can still prove it.
      if (error instanceof ApiError && error.code === "domain_taken") {
        const record = await body(api.GET("/api/v1/domains/proof", { params: { query: { host } } }));
        if (!own.some((domain) => domain.host.replace(/:\d+$/, "") === hostOf(record))) setProof(record);
      }
      throw error;
    }
  };
  const save = useFormMutation<unknown>(
    () => (old ? api.PATCH("/api/v1/domains/{id}", { ...pathOf(old), body: fields }) : register()),
    stale,
    onClose,
  );
  if (proof) return <ClaimDomain host={hostOf(proof)} proof={proof} fields={fields} onClose={onClose} />;
  const address = { inputMode: "url", autoCapitalize: "none", spellCheck: false } as const;
  return (
    <FormDialog
      title={old?.host ?? t.add}
      action={old ? ui.save : t.add}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!old && (
        <Field
          label={t.host}
          hint={instance && (instance.loopback ? t.local : t.dns(new URL(instance.base_url).hostname))}
        >
          <Input
            {...address}
            required
            placeholder="go.example.com"
            value={host}
            onChange={(e) => setHost(e.target.value)}
          />
        </Field>
      )}
      <Field label={t.root} hint={t.rootHint}>
        <Input {...address} value={root} onChange={(event) => setRoot(event.target.value)} />
      </Field>
      <Field label={t.missing} hint={t.missingHint}>
        <Input {...address} value={missing} onChange={(event) => setMissing(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
