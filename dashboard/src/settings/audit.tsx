import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { Download, ScrollText } from "lucide-react";
import { useState } from "react";
import { api, apiUrl, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Field, Input, Select } from "@/ui/field";
import { Card, CardHeader } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { useDebounced } from "@/ui/use-debounced";
import { useSignInWords } from "./audit-sign-in-text";
import { useAuditText } from "./audit-text";
import { Rows } from "./rows";

const failedSignIn = "sign_in.failed";
const inBoth = ["sign_in", "account", "user", "workspace", "domain", "link", "mail_domain"] as const;
const kinds = {
  workspace: [
    ...inBoth,
    "member",
    "invitation",
    "key",
    "webhook",
    "integration",
    "folder",
    "report",
    "scheduled_report",
    "utm_template",
    "brand",
    "qr_design",
  ],
  instance: [...inBoth, "blocked_host", "sign_in_policy", "retention", "geoip"],
} as const;

export const WorkspaceLog = () => <Log of="workspace" />;
export const InstanceLog = () => <Log of="instance" />;

/** The instant at which a day begins for the reader, or a later day. A year that is half typed counts as none. */
function midnight(date: string, daysLater = 0) {
  if (!/^[12]\d{3}-/.test(date)) return undefined;
  const at = new Date(`${date}T00:00`);
  at.setDate(at.getDate() + daysLater);
  return at.toISOString();
}

function Log({ of }: { of: keyof typeof kinds }) {
  const t = useAuditText();
  const ui = useUiText();
  const [form, setForm] = useState({ action: "", search: "", from: "", to: "" });
  const bind = (name: keyof typeof form) => ({
    value: form[name],
    onChange: (event: { target: { value: string } }) => setForm({ ...form, [name]: event.target.value }),
  });
  const search = useDebounced(form.search);
  const filter = {
    action: form.action || undefined,
    search: search || undefined,
    from: midnight(form.from),
    to: midnight(form.to, 1),
  };
  const instance = of === "instance";
  const log = useInfiniteQuery({
    queryKey: queryKeys.auditLog(of, filter),
    staleTime: 0,
    placeholderData: keepPreviousData,
    initialPageParam: "",
    queryFn: ({ pageParam, signal }) => {
      const params = { query: { ...filter, cursor: pageParam || undefined } };
      return body(api.GET(instance ? "/api/v1/admin/audit" : "/api/v1/audit", { signal, params }));
    },
    getNextPageParam: (page) => page.next_cursor,
  });
  const entries = log.data?.pages.flatMap((page) => page.items) ?? [];
  const download = (
    <Button asChild icon={Download}>
      <a href={apiUrl(instance ? "/api/v1/admin/exports/audit" : "/api/v1/exports/audit", filter)} download>
        {t.export}
      </a>
    </Button>
  );
  return (
    <>
      <Card>
        <CardHeader
          title={instance ? t.instanceTitle : t.title}
          description={`${instance ? t.instanceHint : t.hint} ${t.kept}`}
          actions={download}
        />
        <div className="grid grid-cols-2 gap-3 border-b p-4 *:min-w-0 xl:grid-cols-[3fr_2fr_2fr_2fr]">
          <Field label={t.search}>
            <Input type="search" maxLength={300} {...bind("search")} />
          </Field>
          <Field label={t.kind}>
            <Select {...bind("action")}>
              <option value="">{t.all}</option>
              <option value={failedSignIn}>{t.failures}</option>
              {kinds[of].map((kind) => (
                <option key={kind} value={kind}>
                  {t.things[kind]}
                </option>
              ))}
            </Select>
          </Field>
          <Field label={t.from}>
            <Input type="date" {...bind("from")} />
          </Field>
          <Field label={t.to}>
            <Input type="date" {...bind("to")} />
          </Field>
        </div>
        <Loaded query={log}>
          {() =>
            entries.length === 0 ? (
              <Empty icon={ScrollText} title={t.none}>
                {t.noneHint}
              </Empty>
            ) : (
              <Rows>
                {entries.map((entry) => (
                  <Entry key={entry.id} entry={entry} />
                ))}
              </Rows>
            )
          }
        </Loaded>
      </Card>
      {log.hasNextPage && (
        <Button busy={log.isFetchingNextPage} onClick={() => void log.fetchNextPage()} className="self-center">
          {ui.loadMore}
        </Button>
      )}
    </>
  );
}

/** An action that has no words here yet is shown as the API names it. */
function Entry({ entry }: { entry: Schemas["AuditEntry"] }) {
  const t = useAuditText();
  const format = useFormat();
  const things: Partial<Record<string, string>> = t.things;
  const verbs: Partial<Record<string, string>> = t.verbs;
  const [thing = "", verb = ""] = entry.action.split(".");
  const signInWords = useSignInWords();
  const inWords: Partial<Record<string, string>> = thing === "sign_in" ? signInWords : {};
  const failed = entry.action === failedSignIn;
  return (
    <li className="flex flex-col gap-1 px-4 py-3 wrap-anywhere">
      <p className="flex flex-wrap items-baseline justify-between gap-x-4">
        <span>
          <span className={cn("font-medium", failed && "text-danger")}>
            {t.action(things[thing] ?? thing, verbs[verb] ?? verb)}
          </span>{" "}
          {entry.target ?? (failed && t.unknown)}
        </span>
        <time dateTime={entry.at} className="text-[13px] text-muted">
          {format.dateTime(entry.at)}
        </time>
      </p>
      {entry.changes.map(({ field, from, to, hidden }) => (
        <p key={field} className="line-clamp-4 text-[13px]">
          {inWords[to] ?? (
            <>
              <code className="text-xs text-muted">{field}</code> {from && `${from} → `}
              {hidden ? t.hidden : to || t.empty}
            </>
          )}
        </p>
      ))}
      <p title={entry.user_agent ?? undefined} className="text-[13px] text-muted">
        {[entry.actor, entry.ip].filter(Boolean).join(" · ")}
      </p>
    </li>
  );
}
