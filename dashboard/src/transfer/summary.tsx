import { Link } from "@tanstack/react-router";
import { useRef } from "react";
import { ApiError } from "@/api/problem";
import { useFormat } from "@/i18n/format";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { ErrorNotice, Notice } from "@/ui/notice";
import type { Kind, Options, Progress, Report } from "./run";
import { useText } from "./text";

const shownDomains = 3;

export function Meter({ label, progress }: { label: string; progress: Progress }) {
  const t = useText();
  const format = useFormat();
  const total = progress.survey?.row_count;
  return (
    <div className="flex min-h-28 flex-col justify-center gap-2">
      <div className="flex justify-between gap-3">
        <span className="font-medium">{total === undefined ? t.uploading : label}</span>
        {total !== undefined && (
          <span className="text-muted tabular-nums">
            {format.number(progress.done)} / {format.number(total)}
          </span>
        )}
      </div>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuemax={total}
        aria-valuenow={total === undefined ? undefined : progress.done}
        className="h-2 overflow-hidden rounded-full bg-subtle"
      >
        <div
          className={cn("h-full min-w-2 rounded-full bg-accent transition-[width]", !progress.done && "animate-pulse")}
          style={{ width: `${total ? (100 * progress.done) / total : 0}%` }}
        />
      </div>
    </div>
  );
}

interface RefusalProps {
  error: Error;
  kind: Kind;
  onChange: (next: Options) => void;
  onReplace: (file: File) => void;
}

/** Why a file cannot be imported as it is, in the page's own words where one of its options is the remedy. */
export function Refusal({ error, kind, onChange, onReplace }: RefusalProps) {
  const t = useText();
  const code = error instanceof ApiError ? error.code : "";
  if (code === "file_changed") return <PickAgain onPick={onReplace} />;
  if (code === "invalid_date_order") {
    return (
      <>
        <Notice tone="warning">{t.ambiguousDates}</Notice>
        <div className="flex flex-wrap gap-2">
          <Button onClick={() => onChange({ date_order: "dmy" })}>{t.orders.dmy}</Button>
          <Button onClick={() => onChange({ date_order: "mdy" })}>{t.orders.mdy}</Button>
        </div>
      </>
    );
  }
  const remedy = { unmapped_column: t.unmapped[kind], invalid_encoding: t.notUTF8, import_stopped: t.stopped }[code];
  return remedy ? <Notice tone="warning">{remedy}</Notice> : <ErrorNotice error={error} />;
}

function PickAgain({ onPick }: { onPick: (file: File) => void }) {
  const t = useText();
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Notice tone="warning">{t.fileChanged}</Notice>
      <Button className="self-start" onClick={() => input.current?.click()}>
        {t.chooseAgain}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        aria-label={t.file}
        onChange={({ target }) => target.files?.[0] && onPick(target.files[0])}
      />
    </>
  );
}

export function Summary({ kind, report }: { kind: Kind; report: Report }) {
  const t = useText();
  const format = useFormat();
  const labels = report.dry_run ? t.foretold : t.statuses;
  const tiles = [
    { status: "created", tone: "text-success" },
    { status: "unchanged", tone: "" },
    { status: "failed", tone: "text-danger" },
  ] as const;
  const unregistered = report.unregistered_domains;
  const others = report.file.other_worksheets;
  return (
    <>
      <p role="status" className="font-medium">
        {report.dry_run ? t.previewed : report.failed > 0 ? t.partlyDone : t.done}
      </p>
      <dl className="grid grid-cols-3 gap-2 sm:gap-3">
        {tiles.map(({ status, tone }) => (
          <div key={status} className="flex flex-col justify-between rounded-lg border px-3 py-2.5 sm:px-4">
            <dt className="text-[13px] text-muted">{labels[status]}</dt>
            <dd className={cn("text-lg font-semibold tabular-nums sm:text-2xl", report[status] > 0 && tone)}>
              {format.number(report[status])}
            </dd>
          </div>
        ))}
      </dl>
      {kind === "links" && unregistered[0] && (
        <Notice tone="accent">
          {t.unregistered(
            unregistered.slice(0, shownDomains).map(({ host }) => host),
            Math.max(0, unregistered.length - shownDomains),
            unregistered[0].used,
          )}{" "}
          <Link to="/settings/$section" params={{ section: "domains" }} className="font-medium underline">
            {t.register}
          </Link>
        </Notice>
      )}
      {others && <Notice>{t.otherSheets(others)}</Notice>}
    </>
  );
}
