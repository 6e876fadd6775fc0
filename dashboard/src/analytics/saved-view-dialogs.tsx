import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { useAnalytics } from "./context";
import { definitionOf, viewOf } from "./saved-view";
import { useSavedViewText } from "./saved-view-text";
import { useToolText } from "./text";
import { useTimes } from "./times";

type Saved = Schemas["SavedView"];

function useChange<T>(send: () => Promise<T>, onSuccess: (answer: T) => void) {
  return useMutation({
    mutationFn: send,
    meta: { inline: true },
    onSuccess,
    onSettled: () => queries.invalidateQueries({ queryKey: queryKeys.savedViews }),
  });
}

const replace = (id: string, view: Schemas["ViewRequest"]) =>
  body(api.PUT("/api/v1/views/{id}", { params: { path: { id } }, body: view }));

function NameField({ name, hint, onChange }: { name: string; hint?: string; onChange: (name: string) => void }) {
  return (
    <Field label={useSavedViewText().name} hint={hint}>
      <Input required maxLength={100} value={name} onChange={(event) => onChange(event.target.value)} />
    </Field>
  );
}

/** Saves what the page shows, as a new view or in place of the one with the same name. */
export function SaveView({ others, onClose }: { others: Saved[]; onClose: () => void }) {
  const t = useSavedViewText();
  const ui = useUiText();
  const { presets } = useToolText();
  const times = useTimes();
  const { view } = useAnalytics();
  const [name, setName] = useState("");
  const namesake = others.find((other) => other.name.toLowerCase() === name.trim().toLowerCase());
  const request = { name, ...definitionOf(view) };
  const save = useChange(
    () => (namesake ? replace(namesake.id, request) : body(api.POST("/api/v1/views", { body: request }))),
    (saved) => {
      toast(t.saved(saved.name));
      onClose();
    },
  );
  return (
    <FormDialog
      title={t.saveThis}
      description={typeof view.range === "string" ? t.moving(presets[view.range]) : t.fixed(times.span(view.range))}
      action={namesake ? t.replace : ui.save}
      status={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <NameField name={name} hint={namesake && t.replaces} onChange={setName} />
    </FormDialog>
  );
}

export function RenameView({ saved, onClose }: { saved: Saved; onClose: () => void }) {
  const t = useSavedViewText();
  const ui = useUiText();
  const [name, setName] = useState(saved.name);
  const rename = useChange(async () => {
    // It is read again, so that a new name does not undo a colleague's change.
    const latest = await body(api.GET("/api/v1/views/{id}", { params: { path: { id: saved.id } } }));
    return replace(saved.id, { name, ...definitionOf(viewOf(latest)) });
  }, onClose);
  return (
    <FormDialog
      title={t.rename(saved.name)}
      action={ui.save}
      status={rename}
      onSubmit={() => rename.mutate()}
      onClose={onClose}
    >
      <NameField name={name} onChange={setName} />
    </FormDialog>
  );
}

export function DeleteView({ saved, onClose }: { saved: Saved; onClose: () => void }) {
  const t = useSavedViewText();
  const ui = useUiText();
  const remove = useChange(() => api.DELETE("/api/v1/views/{id}", { params: { path: { id: saved.id } } }), onClose);
  return (
    <FormDialog
      danger
      title={t.remove(saved.name)}
      description={t.removeHint}
      action={ui.delete}
      status={remove}
      onSubmit={() => remove.mutate()}
      onClose={onClose}
    />
  );
}
