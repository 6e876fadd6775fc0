import { apiFetch, apiUrl, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problem";

export type Kind = "links" | "clicks";
export type Survey = Schemas["Survey"];
export type Report = Schemas["ImportReport"];
export type Outcome = Schemas["Outcome"];

/** How a file is to be read. The names are the API's. */
export interface Options {
  domain?: string;
  slug?: string;
  encoding?: string;
  worksheet?: string;
  date_order?: string;
  tz?: string;
  map?: string[];
  tag?: string[];
  link_per_row?: boolean;
  track_conversions?: boolean;
}

/** Corrected cells, by "line:column number". */
export type Fixes = Record<string, string>;

export interface Progress {
  survey?: Survey;
  done: number;
}

interface Job {
  kind: Kind;
  file: File;
  options: Options;
  fixes: Fixes;
  /** The format of the result sheet. Without one, this is a dry run. */
  result?: Survey["format"];
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

async function* eventsOf(response: Response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part?.value !== undefined; part = await reader?.read()) {
    const lines = part.value.split("\n");
    lines[0] = rest + (lines[0] ?? "");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line) as Schemas["ImportEvent"];
  }
}

/** A browser refuses to read a file that was saved after it was picked, and fetch reports that as a network failure. */
async function checkUnchanged(file: File) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new ApiError(0, "file_changed", "The file has changed since it was chosen.");
  }
}

/** Sends a file, and returns the report and the result sheet once the server has gone through it. */
export async function runImport({ kind, file, options, fixes, result, signal, onProgress }: Job) {
  const fix = Object.entries(fixes).map(([cell, text]) => `${cell}:${text}`);
  const url = apiUrl(`/api/v1/imports/${kind}`, { ...options, fix, result, dry_run: !result, progress: true });
  onProgress({ done: 0 });
  await checkUnchanged(file);
  const response = await apiFetch(new Request(url, { method: "POST", body: file, signal }));
  const parts: BlobPart[] = [];
  let survey: Survey | undefined;
  let report: Report | undefined;
  try {
    for await (const event of eventsOf(response)) {
      const { problem } = event;
      if (problem) throw new ApiError(problem.status, problem.code, problem.detail, problem.field);
      if (event.sheet) parts.push(Uint8Array.from(atob(event.sheet), (char) => char.charCodeAt(0)));
      survey = event.file ?? survey;
      report = event.report ?? report;
      if (event.file || event.done) onProgress({ survey, done: event.done ?? 0 });
    }
  } catch (cause) {
    if (cause instanceof ApiError || signal.aborted) throw cause;
  }
  if (report) return { report, sheet: new Blob(parts) };
  throw new ApiError(0, "import_interrupted", "The connection broke. Run the file again: nothing is added twice.");
}

/** Hands a file to the browser's downloads. */
export function save(content: Blob, name: string) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(content);
  anchor.download = name;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}
