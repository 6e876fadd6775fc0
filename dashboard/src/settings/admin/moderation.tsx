import { useMutation, useQuery } from "@tanstack/react-query";
import { Ban, Link2, ShieldCheck } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, body, queries, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { messages, plural } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Empty } from "@/ui/states";
import { Confirm, useFormMutation } from "../forms";
import { LoadedRows, Row, RowIcon, Rows } from "../rows";

const useText = messages(
  {
    title: "Take down a link",
    hint: "Stop any workspace’s link from redirecting. Its owners cannot undo this; you can.",
    shortUrl: "Short URL",
    find: "Find",
    unknown: "No link has this address.",
    down: "Taken down",
    takeDown: "Take down",
    reinstate: "Reinstate",
    workspace: "Workspace",
    deleted: "Deleted. Its slug stays reserved.",
    creator: "Created by",
    nobody: "Unknown",
    clicks: "Clicks",
    reason: "Reason",
    reasonHint: "The link’s workspace can read it. Visitors see only that the link was taken down.",
    ask: (address: string) => `Take down ${address}?`,
    hosts: "Blocked hosts",
    hostsHint: "No link may lead to these hosts or their subdomains.",
    host: "Host, such as phishing.example",
    block: "Block",
    blockTitle: (host: string) => `Block ${host}?`,
    blockHint: "Every link that leads there is taken down, in all workspaces, and stays down if you unblock the host.",
    blocked: (host: string, links: number) => `Blocked ${host}, and took down ${plural(links, "link")}.`,
    unblock: "Unblock",
    none: "No host is blocked",
  },
  {
    title: "下架链接",
    hint: "让任意工作区的链接停止跳转。其所有者无法恢复，只有管理员可以。",
    shortUrl: "短链接",
    find: "查找",
    unknown: "没有使用此地址的链接。",
    down: "已下架",
    takeDown: "下架",
    reinstate: "恢复",
    workspace: "工作区",
    deleted: "已删除，短码仍被保留。",
    creator: "创建者",
    nobody: "未知",
    clicks: "点击",
    reason: "原因",
    reasonHint: "链接所在的工作区可以看到原因，访客只会看到链接已被下架。",
    ask: (address) => `下架 ${address}？`,
    hosts: "屏蔽的域名",
    hostsHint: "任何链接都不能指向这些域名及其子域名。",
    host: "域名，例如 phishing.example",
    block: "屏蔽",
    blockTitle: (host) => `屏蔽 ${host}？`,
    blockHint: "所有工作区中指向该域名的链接都会被下架，解除屏蔽后也不会自动恢复。",
    blocked: (host, links) => `已屏蔽 ${host}，并下架了 ${links} 个链接。`,
    unblock: "解除屏蔽",
    none: "没有屏蔽任何域名",
  },
);

export function Moderation() {
  return (
    <>
      <TakeDown />
      <BlockedHosts />
    </>
  );
}

function OneLineForm({
  label,
  onSubmit,
  children,
}: {
  label: string;
  onSubmit: (text: string) => void;
  children: ReactNode;
}) {
  const [text, setText] = useState("");
  return (
    <form
      className="flex gap-2 p-4 not-last:border-b"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) onSubmit(text.trim());
      }}
    >
      <Input
        required
        inputMode="url"
        autoCapitalize="none"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {children}
    </form>
  );
}

function TakeDown() {
  const t = useText();
  const [address, setAddress] = useState("");
  const found = useQuery({
    queryKey: queryKeys.inspectedLink(address),
    enabled: address !== "",
    queryFn: () => body(api.GET("/api/v1/admin/links", { params: { query: { short_url: address } } })),
  });
  const [asking, setAsking] = useState<Inspected>();
  const reinstate = useMutation({
    mutationFn: ({ id }: Inspected) =>
      api.PATCH("/api/v1/admin/links/{id}", { params: { path: { id } }, body: { taken_down: false } }),
    onSuccess: () => queries.invalidateQueries({ queryKey: queryKeys.links }),
  });
  const link = found.data;
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} />
      <OneLineForm
        label={t.shortUrl}
        onSubmit={(typed) => (typed === address ? void found.refetch() : setAddress(typed))}
      >
        <Button type="submit" busy={found.isLoading}>
          {t.find}
        </Button>
      </OneLineForm>
      {found.error instanceof ApiError && found.error.status === 404 ? (
        <Notice className="m-4">{t.unknown}</Notice>
      ) : (
        <ErrorNotice error={found.error} className="m-4" />
      )}
      {link && !found.error && (
        <Rows>
          <Row
            lead={<RowIcon icon={Link2} />}
            title={`${link.domain}/${link.slug}`}
            badges={link.taken_down && <Badge tone="danger">{t.down}</Badge>}
            detail={<Facts link={link} />}
            whole
          >
            {link.workspace && (
              <Button
                size="sm"
                variant={link.taken_down ? "secondary" : "danger"}
                busy={reinstate.isPending}
                onClick={() => (link.taken_down ? reinstate.mutate(link) : setAsking(link))}
              >
                {link.taken_down ? t.reinstate : t.takeDown}
              </Button>
            )}
          </Row>
        </Rows>
      )}
      {asking && <AskReason link={asking} onClose={() => setAsking(undefined)} />}
    </Card>
  );
}

type Inspected = Schemas["InspectedLink"];

function Facts({ link }: { link: Inspected }) {
  const t = useText();
  const format = useFormat();
  const { workspace, creator, takedown } = link;
  const line = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(" · ");
  const facts = [
    [t.workspace, workspace?.name ?? t.deleted],
    [t.creator, workspace && line(creator?.name ?? t.nobody, creator?.email, format.date(link.created_at))],
    [t.clicks, workspace && format.number(link.clicks)],
    [t.down, takedown && line(takedown.by, format.dateTime(takedown.at))],
    [t.reason, takedown?.reason],
  ].filter(([, value]) => value);
  return (
    <>
      <p className="line-clamp-3">{link.url}</p>
      <dl className="mt-2 grid gap-x-4 gap-y-1 sm:grid-cols-[auto_minmax(0,1fr)]">
        {facts.map(([name, value]) => (
          <div key={name} className="contents">
            <dt>{name}</dt>
            <dd className="text-ink">{value}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function AskReason({ link, onClose }: { link: Inspected; onClose: () => void }) {
  const t = useText();
  const [reason, setReason] = useState("");
  const takeDown = useFormMutation(
    () =>
      api.PATCH("/api/v1/admin/links/{id}", { params: { path: { id: link.id } }, body: { taken_down: true, reason } }),
    [queryKeys.links],
    onClose,
  );
  return (
    <FormDialog
      danger
      title={t.ask(`${link.domain}/${link.slug}`)}
      description={t.reasonHint}
      action={t.takeDown}
      status={takeDown}
      onSubmit={takeDown.mutate}
      onClose={onClose}
    >
      <Field label={t.reason}>
        <Input maxLength={500} value={reason} onChange={(event) => setReason(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

function BlockedHosts() {
  const t = useText();
  const hosts = useQuery({
    queryKey: queryKeys.blockedHosts,
    queryFn: () => body(api.GET("/api/v1/admin/blocked-hosts")),
  });
  const [blocking, setBlocking] = useState<string>();
  const unblock = useMutation({
    mutationFn: (host: string) => api.DELETE("/api/v1/admin/blocked-hosts/{host}", { params: { path: { host } } }),
    onSuccess: () => queries.invalidateQueries({ queryKey: queryKeys.blockedHosts }),
  });
  return (
    <Card>
      <CardHeader title={t.hosts} description={t.hostsHint} />
      {/* The key empties the box once the host is on the list. */}
      <OneLineForm key={hosts.data?.items.length} label={t.host} onSubmit={setBlocking}>
        <Button type="submit">{t.block}</Button>
      </OneLineForm>
      <LoadedRows query={hosts} rows={1} empty={<Empty icon={ShieldCheck} title={t.none} className="py-8" />}>
        {({ host }) => (
          <Row key={host} lead={<RowIcon icon={Ban} />} title={host}>
            <Button
              size="sm"
              busy={unblock.isPending && unblock.variables === host}
              onClick={() => unblock.mutate(host)}
            >
              {t.unblock}
            </Button>
          </Row>
        )}
      </LoadedRows>
      {blocking && (
        <Confirm
          title={t.blockTitle(blocking)}
          description={t.blockHint}
          action={t.block}
          call={() => body(api.POST("/api/v1/admin/blocked-hosts", { body: { host: blocking } }))}
          stale={[queryKeys.blockedHosts, queryKeys.links]}
          done={({ host, taken_down }) => t.blocked(host, taken_down)}
          onClose={() => setBlocking(undefined)}
        />
      )}
    </Card>
  );
}
