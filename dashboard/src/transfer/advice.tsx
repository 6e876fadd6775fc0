import { Button } from "@/ui/button";
import { Notice } from "@/ui/notice";
import { useFieldName } from "./fields";
import { mapWith } from "./mapping";
import type { Kind, Options, Report } from "./run";
import { useText } from "./text";

interface Props {
  kind: Kind;
  report: Report;
  options: Options;
  onChange: (next: Options) => void;
}

/** What the counts do not show. In a preview, each notice offers the choice that it suggests. */
export function Advice({ kind, report, options, onChange }: Props) {
  const t = useText();
  const nameOf = useFieldName();
  const offer = (label: string, next: Options) =>
    report.dry_run && (
      <Button size="sm" className="mt-2 flex text-ink" onClick={() => onChange(next)}>
        {label}
      </Button>
    );
  return (
    <>
      {report.file.columns.map(
        ({ name, looks_like }, at) =>
          looks_like && (
            <Notice key={at} tone="warning">
              {t.looksLike[looks_like](name)}
              {offer(t.readIt(nameOf(looks_like)), { map: mapWith(kind, report.file, options, at, looks_like) })}
            </Notice>
          ),
      )}
      {report.shared !== undefined && (
        <Notice tone="warning">
          {t.shared(report.shared)}
          {offer(t.giveEach, { link_per_row: true })}
        </Notice>
      )}
      {report.balances_added !== undefined && <Notice tone="accent">{t.balances(report.balances_added)}</Notice>}
      {report.dry_run && report.file.remembered && <Notice>{t.remembered}</Notice>}
    </>
  );
}
