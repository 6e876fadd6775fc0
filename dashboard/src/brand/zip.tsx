import { useMutation } from "@tanstack/react-query";
import { QrCode } from "lucide-react";
import { useState } from "react";
import { apiFetch, apiUrl } from "@/api/client";
import { batchesOf } from "@/links/bulk/change";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Segmented } from "@/ui/tabs";
import { useBrandText } from "./text";

const formats = ["svg", "png"] as const;

/** Downloads the QR codes of some links in the workspace's design. */
export function CodesButton({ ids }: { ids: string[] }) {
  const t = useBrandText();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" icon={QrCode} onClick={() => setOpen(true)}>
        <span className="max-xl:sr-only">{t.codes}</span>
      </Button>
      {open && <CodesDialog ids={ids} onClose={() => setOpen(false)} />}
    </>
  );
}

function CodesDialog({ ids, onClose }: { ids: string[]; onClose: () => void }) {
  const t = useBrandText();
  const [format, setFormat] = useState<(typeof formats)[number]>("svg");
  const batches = batchesOf(ids);
  const download = useMutation({
    meta: { inline: true },
    async mutationFn() {
      // Nothing is saved until every part has come, so that a failure leaves no set with a gap.
      const files: Blob[] = [];
      for (const batch of batches) {
        const address = apiUrl("/api/v1/exports/qr", { ids: batch.join(), format, design: "saved" });
        files.push(await (await apiFetch(new Request(address))).blob());
      }
      for (const [n, file] of files.entries()) {
        const href = URL.createObjectURL(file);
        const download = files.length > 1 ? `qr-codes-${n + 1}-of-${files.length}.zip` : "qr-codes.zip";
        Object.assign(document.createElement("a"), { href, download }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
        // A browser may drop downloads that start all at once.
        await new Promise((resolve) => setTimeout(resolve, 200));
      }
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t.codes}
      description={batches.length > 1 ? t.codesInParts(batches.length) : t.codesHint}
      action={t.download}
      status={download}
      onSubmit={download.mutate}
      onClose={onClose}
    >
      <Segmented
        label={t.format}
        value={format}
        options={formats.map((value) => ({ value, label: t[value] }))}
        onChange={setFormat}
      />
    </FormDialog>
  );
}
