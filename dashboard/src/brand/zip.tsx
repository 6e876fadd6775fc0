import { useMutation } from "@tanstack/react-query";
import { QrCode } from "lucide-react";
import { useState } from "react";
import { apiFetch, apiUrl } from "@/api/client";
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
  const download = useMutation({
    meta: { inline: true },
    async mutationFn() {
      const address = apiUrl("/api/v1/exports/qr", { ids: ids.join(), format, design: "saved" });
      const href = URL.createObjectURL(await (await apiFetch(new Request(address))).blob());
      Object.assign(document.createElement("a"), { href, download: "qr-codes.zip" }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t.codes}
      description={t.codesHint}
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
