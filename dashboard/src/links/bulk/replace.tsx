import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { ApiError } from "@/api/problem";
import { FormDialog } from "@/ui/dialog";
import { Field } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Segmented } from "@/ui/tabs";
import { toast } from "@/ui/toast";
import { readable, refreshLinks } from "../api";
import { UrlInput } from "../editor/inputs";
import { batchesOf, type BulkDialogProps } from "./change";
import { useBulkText } from "./text";

type Rewrite = Schemas["Rewrite"];
type Wanted = Pick<Schemas["Replacement"], "part" | "from" | "to">;

const listed = 100;
const examples = {
  host: { from: "old.example.com", to: "example.com" },
  prefix: { from: "https://example.com/blog/", to: "https://blog.example.com/" },
};

/** Sends a replacement in batches, and returns the links that it touches. */
async function replace(request: Schemas["Replacement"], onBatch?: (changed: number) => void) {
  const rewrites: Rewrite[] = [];
  for (const ids of batchesOf(request.ids)) {
    const { items } = await body(api.POST("/api/v1/links/replace", { body: { ...request, ids } }));
    rewrites.push(...items);
    onBatch?.(items.length);
  }
  return rewrites;
}

/** Replaces a host or a prefix. Only what has just been previewed can be applied. */
export default function ReplaceDialog({ links, onDone, onClose }: BulkDialogProps) {
  const t = useBulkText();
  const [wanted, setWanted] = useState<Wanted>({ part: "host", from: "", to: "" });
  const [soFar, setSoFar] = useState(0);
  const asked = { ...wanted, from: wanted.from.trim(), to: wanted.to.trim() };
  const preview = useMutation({
    meta: { inline: true },
    mutationFn: () => replace({ ...asked, ids: links.map(({ id }) => id), dry_run: true }),
  });
  const apply = useMutation({
    mutationFn: (ids: string[]) => replace({ ...asked, ids }, (changed) => setSoFar((sum) => sum + changed)),
    onSuccess(rewrites) {
      toast(t.replaced(rewrites.length));
      onDone?.();
      onClose();
    },
    onError: () => preview.reset(),
    onSettled: () => void refreshLinks(),
  });
  const set = (change: Partial<Wanted>) => {
    setWanted({ ...wanted, ...change });
    preview.reset();
  };
  const rewrites = preview.data;
  const ready = rewrites && rewrites.length > 0 && !rewrites.some(({ error }) => error);
  return (
    <FormDialog
      size="md"
      title={t.replaceTitle(links.length)}
      description={t.partHints[wanted.part]}
      action={ready ? t.replace(rewrites.length) : t.preview}
      status={{ isPending: preview.isPending || apply.isPending, error: preview.error }}
      onSubmit={() => (ready ? apply.mutate(rewrites.map(({ id }) => id)) : preview.mutate())}
      onClose={onClose}
    >
      <fieldset disabled={apply.isPending} className="grid min-w-0 gap-4 sm:grid-cols-2">
        <Segmented
          label={t.part}
          value={wanted.part}
          options={(["host", "prefix"] as const).map((value) => ({ value, label: t.parts[value] }))}
          onChange={(part) => set({ part })}
          className="col-span-full"
        />
        {(["from", "to"] as const).map((side) => (
          <Field key={side} label={t[side]}>
            <UrlInput
              required
              placeholder={examples[wanted.part][side]}
              value={wanted[side]}
              onChange={(value) => set({ [side]: value })}
            />
          </Field>
        ))}
      </fieldset>
      {apply.error && soFar > 0 && <Notice tone="warning">{t.partly(soFar)}</Notice>}
      {rewrites && <Preview rewrites={rewrites} of={links.length} />}
    </FormDialog>
  );
}

function Preview({ rewrites, of }: { rewrites: Rewrite[]; of: number }) {
  const t = useBulkText();
  const refused = rewrites.filter(({ error }) => error);
  const shown = refused.length > 0 ? refused : rewrites;
  return (
    <div className="flex flex-col gap-2 text-[13px]">
      <p role="status" className="font-medium">
        {refused.length > 0 ? t.blocked(refused.length) : shown.length > 0 ? t.willChange(shown.length, of) : t.noMatch}
      </p>
      <ul
        aria-label={t.preview}
        tabIndex={0}
        className="max-h-64 divide-y overflow-y-auto rounded-lg border wrap-anywhere empty:hidden"
      >
        {shown.slice(0, listed).map(({ id, short_url, edits, error }) => (
          <li key={id} className="flex flex-col gap-1 px-3 py-2">
            <span className="font-medium">{readable(short_url)}</span>
            {edits.map(({ field, from, to }) => (
              <p key={field} className="flex flex-col">
                <del className="text-muted">{from}</del>
                <ins className="text-success no-underline">{to}</ins>
              </p>
            ))}
            {error && <ErrorNotice error={new ApiError(error.status, error.code, error.detail)} />}
          </li>
        ))}
        {shown.length > listed && <li className="px-3 py-2 text-muted">{t.unlisted(shown.length - listed)}</li>}
      </ul>
    </div>
  );
}
