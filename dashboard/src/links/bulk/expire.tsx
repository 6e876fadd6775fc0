import { useState } from "react";
import { FormDialog } from "@/ui/dialog";
import { Field } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Segmented } from "@/ui/tabs";
import { editorZone, MomentInput, ZoneField } from "../editor/inputs";
import { instantOf } from "../editor/moment";
import { useEditorText } from "../editor/text";
import { useBulkChange, type BulkDialogProps } from "./change";
import { useBulkText } from "./text";

export default function ExpireDialog({ links, onDone, onClose }: BulkDialogProps) {
  const t = useBulkText();
  const words = useEditorText();
  const zone = editorZone.useValue();
  const [kind, setKind] = useState<"set" | "remove">("set");
  const [moment, setMoment] = useState("");
  const change = useBulkChange(onDone);
  const end = kind === "set" ? instantOf(moment, zone) : undefined;
  const apply = () =>
    change.mutate(
      { action: "expire", expires_at: end ?? null, ids: links.map(({ id }) => id) },
      { onSuccess: onClose },
    );
  return (
    <FormDialog
      title={t.expireTitle(links.length)}
      action={t.apply}
      status={{ isPending: change.isPending, error: null }}
      onSubmit={apply}
      onClose={onClose}
    >
      <Segmented
        label={words.schedule}
        value={kind}
        options={(["set", "remove"] as const).map((value) => ({ value, label: t.expiries[value] }))}
        onChange={setKind}
      />
      {kind === "set" && (
        <>
          <Field label={words.ends}>
            <MomentInput required zone={zone} value={moment} onChange={setMoment} />
          </Field>
          <ZoneField />
        </>
      )}
      {end && new Date(end) <= new Date() && <Notice tone="warning">{t.past}</Notice>}
    </FormDialog>
  );
}
