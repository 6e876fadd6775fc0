import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "@/api/client";
import { FormDialog } from "@/ui/dialog";
import { Checkbox, Field, Input } from "@/ui/field";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { useAnalytics } from "./context";
import { soleValue } from "./filters";
import { useNoteText } from "./note-text";
import { reloadNotes, type Note } from "./notes";
import { datesOf, todayIn } from "./range";
import { useTimes } from "./times";

/** Edits a note, or writes a new one on the view's latest day. */
export function NoteDialog({ note, onClose }: { note?: Note; onClose: () => void }) {
  const t = useNoteText();
  const ui = useUiText();
  const times = useTimes();
  const { view, span, zone, now, running } = useAnalytics();
  const link = note?.link_id ?? soleValue(view.filters, "link");
  const [text, setText] = useState(note?.text ?? "");
  const [date, setDate] = useState(note?.date ?? (running ? todayIn(zone, now) : datesOf(span, zone).to));
  const [ofLink, setOfLink] = useState(note?.link_id !== null);
  const fields = { text, date, link_id: link && ofLink ? link : null };
  // Only what was edited is sent, so that it does not undo a colleague's change to the rest.
  const edited = Object.fromEntries(
    Object.entries(fields).filter(([name, value]) => value !== note?.[name as keyof typeof fields]),
  );
  const save = useMutation({
    meta: { inline: true },
    mutationFn: () =>
      body(
        note
          ? api.PATCH("/api/v1/notes/{id}", { params: { path: { id: note.id } }, body: edited })
          : api.POST("/api/v1/notes", { body: fields }),
      ),
    onSuccess(saved) {
      toast(t.saved(times.day(saved.date)));
      onClose();
    },
    onSettled: reloadNotes,
  });
  return (
    <FormDialog
      title={note ? t.edit : t.add}
      description={t.hint}
      action={ui.save}
      status={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <Field label={t.text}>
        <Input
          required
          maxLength={500}
          placeholder={t.example}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </Field>
      <Field label={t.date}>
        <Input
          required
          type="date"
          min="1970-01-01"
          max="2199-12-31"
          value={date}
          onChange={(event) => setDate(event.target.value)}
        />
      </Field>
      {link && (
        <label className="flex items-center gap-2">
          <Checkbox checked={ofLink} onChange={(event) => setOfLink(event.target.checked)} />
          {t.onlyThisLink}
        </label>
      )}
    </FormDialog>
  );
}
