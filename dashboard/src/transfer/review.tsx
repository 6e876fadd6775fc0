import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Download, FileSpreadsheet, RotateCw, X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { refreshLinks } from "@/links/api";
import { Badge } from "@/ui/badge";
import { Button, IconButton } from "@/ui/button";
import { Card } from "@/ui/page";
import { Advice } from "./advice";
import { Reading } from "./reading";
import { Rows } from "./rows";
import { runImport, save, type Fixes, type Kind, type Options, type Progress, type Survey } from "./run";
import { Meter, Refusal, Summary } from "./summary";
import { useText } from "./text";

/** One file, from its preview to its result. A retry runs the same file with the corrected cells, and adds only those. */
export function Review({ kind, picked, onClose }: { kind: Kind; picked: File; onClose: () => void }) {
  const t = useText();
  const format = useFormat();
  const [{ file, version }, setFile] = useState({ file: picked, version: 0 });
  const [options, setOptions] = useState<Options>({});
  const [fixes, setFixes] = useState<Fixes>({});
  const [survey, setSurvey] = useState<Survey>();
  const [progress, setProgress] = useState<Progress>({ done: 0 });
  const [result, setResult] = useState<Awaited<ReturnType<typeof runImport>>>();
  const stopper = useRef<AbortController>(null);

  const onProgress = (next: Progress) => {
    setProgress(next);
    if (next.survey) setSurvey(next.survey);
  };
  const job = { kind, file, options, fixes, onProgress };
  const preview = useQuery({
    queryKey: queryKeys.importReview(useId(), { ...options, version }),
    queryFn: ({ signal }) => runImport({ ...job, signal }),
    gcTime: 0,
    staleTime: Infinity,
    retry: false,
  });
  const run = useMutation({
    meta: { inline: true },
    mutationFn: () => {
      stopper.current = new AbortController();
      return runImport({ ...job, result: survey?.format ?? "csv", signal: stopper.current.signal });
    },
    onSuccess: setResult,
    onSettled: () => void refreshLinks(),
  });
  const stop = () => stopper.current?.abort(new ApiError(0, "import_stopped", t.stopped));
  const change = (next: Options) => {
    // Corrections name cells by their place, which another sheet does not share.
    if ("worksheet" in next) setFixes({});
    setOptions({ ...options, ...next });
    run.reset();
  };

  const replace = (saved: File) => {
    setFile({ file: saved, version: version + 1 });
    // Corrections name cells by their line, and the lines may have moved.
    setFixes({});
    setResult(undefined);
    run.reset();
  };

  const busy = preview.isFetching || run.isPending;
  const error = run.error ?? (result ? null : preview.error);
  const report = result?.report ?? (preview.error ? undefined : preview.data?.report);
  const edited = Object.keys(fixes).length > 0;
  const sheetName = `${file.name.replace(/\.\w+$/, "")}-result.${survey?.format}`;
  const facts = [format.bytes(file.size), survey && t.rows(survey.row_count), survey?.worksheet];

  return (
    <>
      <Card>
        <div className="flex items-center gap-3 px-4 py-3.5">
          <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
            <FileSpreadsheet className="size-5" />
          </span>
          <div className="min-w-0 grow">
            <h2 className="truncate font-semibold">{file.name}</h2>
            <p className="truncate text-[13px] text-muted">{facts.filter(Boolean).join(" · ")}</p>
          </div>
          {survey?.product && <Badge tone="accent">{t.exportOf(survey.product)}</Badge>}
          <IconButton label={t.another} icon={X} disabled={run.isPending} onClick={onClose} />
        </div>
        <div className="flex flex-col gap-4 border-t p-4">
          {busy && <Meter label={run.isPending ? t.importing : t.checking} progress={progress} />}
          {!busy && error && <Refusal error={error} kind={kind} onChange={change} onReplace={replace} />}
          {!busy && report && <Summary kind={kind} report={report} />}
          {!busy && report && <Advice kind={kind} report={report} options={options} onChange={change} />}
        </div>
        <div className="flex flex-wrap items-center justify-end gap-2 border-t px-4 py-3 max-sm:*:grow">
          <p className="basis-full text-[13px] text-muted sm:mr-auto sm:basis-auto">
            {result ? t.sheetHint : t.nothingOverwritten}
          </p>
          {run.isPending ? (
            <Button onClick={stop}>{t.stop}</Button>
          ) : result ? (
            <>
              <Button asChild>
                <Link to={kind === "links" ? "/links" : "/analytics"}>{t.view[kind]}</Link>
              </Button>
              <Button variant="primary" icon={Download} onClick={() => save(result.sheet, sheetName)}>
                {t.downloadSheet}
              </Button>
            </>
          ) : (
            <Button
              variant="primary"
              disabled={busy || !report || report.file.row_count === 0}
              onClick={() => run.mutate()}
            >
              {report?.created && !busy && !edited ? t.importCount[kind](report.created) : t.import}
            </Button>
          )}
        </div>
      </Card>

      {!result && (
        <Reading
          kind={kind}
          survey={survey}
          options={options}
          onChange={change}
          disabled={run.isPending}
          needed={preview.error !== null || (survey !== undefined && !survey.product)}
        />
      )}

      {report && report.rows.length > 0 && (
        <Rows
          report={report}
          fixes={fixes}
          onFix={(cell, text) => setFixes({ ...fixes, [cell]: text })}
          retry={
            <Button
              icon={RotateCw}
              size="sm"
              busy={busy}
              onClick={() => (result ? run.mutate() : void preview.refetch())}
            >
              {result ? t.retry : t.checkAgain}
            </Button>
          }
        />
      )}
    </>
  );
}
