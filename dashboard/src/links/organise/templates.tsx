import { useMutation, useQuery } from "@tanstack/react-query";
import { BookmarkPlus, Plus, Signpost } from "lucide-react";
import { useState } from "react";
import { api, body, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { Button } from "@/ui/button";
import { Combobox } from "@/ui/combobox";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { useEditorText } from "../editor/text";
import { readUtm, utmKeys, withUtm, type UtmKey } from "../utm";
import { EditAndDelete, ListCard } from "./parts";
import { useOrganiseText } from "./text";

type Template = Partial<Schemas["UTMTemplate"]>;

/** The UTM values that are not empty. */
const valuesOf = (read: (key: UtmKey) => string | undefined): Partial<Record<UtmKey, string>> =>
  Object.fromEntries(utmKeys.filter(read).map((key) => [key, read(key)]));

function useTemplates() {
  return useQuery({
    queryKey: queryKeys.utmTemplates,
    queryFn: async ({ signal }) => (await body(api.GET("/api/v1/utm-templates", { signal }))).items,
  });
}

export function Templates() {
  const t = useOrganiseText();
  const templates = useTemplates();
  const [editing, setEditing] = useState<Template>();
  const add = (
    <Button icon={Plus} onClick={() => setEditing({})}>
      {t.newTemplate}
    </Button>
  );
  return (
    <>
      <ListCard
        title={t.tabs.templates}
        hint={t.templatesHint}
        action={add}
        query={templates}
        icon={Signpost}
        empty={t.noTemplates}
      >
        {(template) => (
          <>
            <div className="min-w-0">
              <p className="truncate font-medium">{template.name}</p>
              <p className="truncate text-[13px] text-muted">
                {Object.values(valuesOf((key) => template[key])).join(" · ")}
              </p>
            </div>
            <EditAndDelete
              name={template.name}
              list={queryKeys.utmTemplates}
              hint={t.deleteTemplateHint}
              onEdit={() => setEditing(template)}
              remove={() => api.DELETE("/api/v1/utm-templates/{id}", { params: { path: { id: template.id } } })}
            />
          </>
        )}
      </ListCard>
      {editing && <TemplateDialog start={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}

/** Writes a template's values into a URL, or keeps the URL's values as a template. */
export function TemplateButtons({ url, onChange }: { url: string; onChange: (url: string) => void }) {
  const t = useOrganiseText();
  const templates = useTemplates().data ?? [];
  const [saving, setSaving] = useState(false);
  const values = valuesOf((key) => readUtm(url, key));
  const apply = (name: string) => {
    const template = templates.find((each) => each.name === name);
    onChange(
      withUtm(
        url,
        valuesOf((key) => template?.[key]),
      ),
    );
  };
  const trigger = (
    <Button size="sm" icon={Signpost} disabled={url.trim() === ""}>
      {t.useTemplate}
    </Button>
  );
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {templates.length > 0 && (
        <Combobox
          label={t.tabs.templates}
          trigger={trigger}
          options={templates.map(({ name }) => ({ value: name, label: name }))}
          selected={[]}
          onPick={apply}
        />
      )}
      {Object.keys(values).length > 0 && (
        <Button size="sm" variant="ghost" icon={BookmarkPlus} onClick={() => setSaving(true)}>
          {t.saveTemplate}
        </Button>
      )}
      {saving && <TemplateDialog start={values} onClose={() => setSaving(false)} />}
    </div>
  );
}

function TemplateDialog({ start: { id, ...start }, onClose }: { start: Template; onClose: () => void }) {
  const t = useOrganiseText();
  const labels = { name: t.name, ...useEditorText().utmKeys };
  const ui = useUiText();
  const [content, setContent] = useState({ name: "", ...start });
  const save = useMutation({
    meta: { inline: true },
    mutationFn: () =>
      id
        ? body(api.PUT("/api/v1/utm-templates/{id}", { params: { path: { id } }, body: content }))
        : body(api.POST("/api/v1/utm-templates", { body: content })),
    async onSuccess() {
      await queries.invalidateQueries({ queryKey: queryKeys.utmTemplates });
      toast(t.templateSaved);
      onClose();
    },
  });
  return (
    <FormDialog
      title={id ? t.editTemplate : t.newTemplate}
      action={ui.save}
      status={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-4">
        {(["name", ...utmKeys] as const).map((key) => (
          <Field key={key} label={labels[key]}>
            <Input
              required={key === "name"}
              value={content[key] ?? ""}
              onChange={(event) => setContent({ ...content, [key]: event.target.value })}
            />
          </Field>
        ))}
      </div>
    </FormDialog>
  );
}
