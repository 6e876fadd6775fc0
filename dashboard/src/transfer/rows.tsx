import { useState, type ReactNode } from "react";
import { ApiError, useProblemText } from "@/api/problem";
import { useFormat } from "@/i18n/format";
import { useWarningText } from "@/links/warnings";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { CopyButton } from "@/ui/copy";
import { Field, Input } from "@/ui/field";
import { Card } from "@/ui/page";
import { Tabs } from "@/ui/tabs";
import type { Fixes, Outcome, Report } from "./run";
import { useText } from "./text";

const pageSize = 25;
const tones = { created: "success", unchanged: "neutral", failed: "danger" } as const;

interface Props {
  report: Report;
  fixes: Fixes;
  onFix: (cell: string, text: string) => void;
}

export function Rows({ retry, ...props }: Props & { retry: ReactNode }) {
  const t = useText();
  const format = useFormat();
  const { report } = props;
  const [chosen, setChosen] = useState<"failed" | "notes" | "all">();
  const [shown, setShown] = useState(pageSize);
  const lists = {
    failed: report.rows.filter((row) => row.status === "failed"),
    // The summary speaks of unregistered domains once for all of their rows.
    notes: report.rows.filter((row) => row.note && row.code !== "unregistered_domain"),
    all: report.rows,
  };
  const counts = {
    failed: report.failed,
    notes: lists.notes.length,
    all: report.created + report.unchanged + report.failed,
  };
  const tabs = (["failed", "notes", "all"] as const).filter((name) => lists[name].length > 0);
  const tab = chosen && tabs.includes(chosen) ? chosen : (tabs[0] ?? "all");
  const rows = lists[tab];
  return (
    <Card>
      <Tabs
        label={t.rowsLabel}
        value={tab}
        onChange={(next) => {
          setChosen(next);
          setShown(pageSize);
        }}
        options={tabs.map((value) => ({
          value,
          label: (
            <>
              {t.tabs[value]} <Badge>{format.number(counts[value])}</Badge>
            </>
          ),
        }))}
        className="px-4"
      >
        {tab === "failed" && (
          <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-3">
            <p className="grow basis-64 text-[13px] text-muted">{t.fixHint}</p>
            {retry}
          </div>
        )}
        <ul className="divide-y">
          {rows.slice(0, shown).map((row, at) => (
            <Row key={`${row.line}:${at}`} row={row} editable={tab === "failed"} {...props} />
          ))}
        </ul>
        {rows.length > shown ? (
          <div className="border-t p-2 text-center">
            <Button variant="ghost" size="sm" onClick={() => setShown(shown + 4 * pageSize)}>
              {t.more}
            </Button>
          </div>
        ) : (
          rows.length < counts[tab] && <p className="border-t px-4 py-3 text-[13px] text-muted">{t.truncated}</p>
        )}
      </Tabs>
    </Card>
  );
}

/** The fields in whose cells a fault may be mended. A slug or a domain may also be part of a short URL. */
function remedies({ field, code }: Outcome) {
  if (field === "slug" || field === "domain" || code === "no_link") return [field, "slug", "short_url", "custom_url"];
  return [field ?? "url"];
}

function Row({ row, editable, report, fixes, onFix }: Props & { row: Outcome; editable: boolean }) {
  const t = useText();
  const explain = useProblemText();
  const warnings = useWarningText();
  const code = row.code ?? "";
  const message = row.error ?? (row.code === "unregistered_domain" ? undefined : row.note);
  const columns = report.file.columns.flatMap(({ name, field }, at) => {
    // A correction travels in the address, which is no place for a password.
    const atFault = field && field !== "password" && (row.code === "unreadable_row" || remedies(row).includes(field));
    return editable && atFault ? [{ name, cell: `${row.line}:${at + 1}`, text: row.cells?.[at] ?? "" }] : [];
  });
  const title = row.short_url?.replace(/^\w+:\/\//, "") ?? (row.cells?.filter(Boolean).join(" · ") || t.newSlug);
  return (
    <li className="px-4 py-3">
      <div className="flex items-start gap-3">
        <span className="w-14 shrink-0 text-xs/5.5 whitespace-nowrap text-muted tabular-nums sm:w-20">
          {t.line(row.line)}
        </span>
        <div className="min-w-0 grow">
          <div className="flex items-center gap-1">
            <p className="truncate font-medium">{title}</p>
            {row.short_url && row.url && !report.dry_run && <CopyButton text={row.short_url} className="-my-1.5" />}
          </div>
          {row.url && !row.cells && <p className="truncate text-[13px] text-muted">{row.url}</p>}
          {message && (
            <p className={`text-[13px] wrap-anywhere ${row.error ? "text-danger" : "text-warning"}`}>
              {row.column
                ? t.badCell(row.column, row.field ?? "", message)
                : (warnings[code] ?? explain(new ApiError(422, code, message)))}
            </p>
          )}
        </div>
        {!editable && <Badge tone={tones[row.status]}>{(report.dry_run ? t.foretold : t.statuses)[row.status]}</Badge>}
      </div>
      {columns.length > 0 && (
        <div role="group" aria-label={t.line(row.line)} className="mt-2 grid gap-3 sm:ml-23 sm:grid-cols-2">
          {columns.map(({ name, cell, text }) => (
            <Field key={cell} label={name}>
              <Input
                value={fixes[cell] ?? text}
                spellCheck={false}
                onChange={(event) => onFix(cell, event.target.value)}
              />
            </Field>
          ))}
        </div>
      )}
    </li>
  );
}
