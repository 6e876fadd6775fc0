import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, body } from "@/api/client";
import { useSession } from "@/app/session";
import { toggled } from "@/ui/combobox";
import { FormDialog } from "@/ui/dialog";
import { Checkbox, Field, Input } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Loaded } from "@/ui/states";
import { Switch } from "@/ui/switch";
import { useUiText } from "@/ui/text";
import { refreshLinks } from "../api";
import { useCreators } from "../creators";
import type { Folder } from "../folders";
import { useOrganiseText } from "./text";

interface FolderDialogProps {
  /** Undefined for a new folder. */
  folder?: Folder;
  onSaved?: (folder: Folder) => void;
  onClose: () => void;
}

type Edit = Partial<Pick<Folder, "name" | "limited" | "members">>;

function changesTo({ members: before }: Folder, { members = before, ...rest }: Edit) {
  return {
    ...rest,
    add_members: members.filter((id) => !before.includes(id)),
    remove_members: before.filter((id) => !members.includes(id)),
  };
}

export function FolderDialog({ folder, onSaved, onClose }: FolderDialogProps) {
  const t = useOrganiseText();
  const ui = useUiText();
  const { isOwner } = useSession();
  // Only what was touched is sent, so that renaming from a stale page cannot open a folder that was limited since,
  // and ticking one member cannot bring back another who was removed since.
  const [edit, setEdit] = useState<Edit>({});
  const { name = "", limited = false, members = [] } = { ...folder, ...edit };
  const save = useMutation({
    meta: { inline: true },
    mutationFn: () =>
      folder
        ? body(
            api.PATCH("/api/v1/folders/{id}", { params: { path: { id: folder.id } }, body: changesTo(folder, edit) }),
          )
        : body(api.POST("/api/v1/folders", { body: { ...edit, name } })),
    async onSuccess(saved) {
      await refreshLinks();
      onSaved?.(saved);
      onClose();
    },
  });
  return (
    <FormDialog
      title={folder ? t.editFolder : t.newFolder}
      action={folder ? ui.save : t.create}
      status={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <Field label={t.name}>
        <Input required value={name} onChange={(event) => setEdit({ ...edit, name: event.target.value })} />
      </Field>
      {isOwner && (
        <Switch
          label={t.limit}
          hint={t.limitHint}
          checked={limited}
          onCheckedChange={(on) => setEdit({ ...edit, limited: on })}
        />
      )}
      {isOwner && limited && <Members value={members} onChange={(next) => setEdit({ ...edit, members: next })} />}
      {folder?.limited && !limited && <Notice tone="warning">{t.opening}</Notice>}
    </FormDialog>
  );
}

function Members({ value, onChange }: { value: string[]; onChange: (members: string[]) => void }) {
  const t = useOrganiseText();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 text-[13px] font-medium">{t.members}</legend>
      <div className="max-h-60 divide-y overflow-y-auto rounded-lg border">
        <Loaded query={useCreators()}>
          {(creators) =>
            creators.map(({ id, name, email }) => (
              <label key={id} className="flex h-10 cursor-pointer items-center gap-2.5 px-3">
                <Checkbox checked={value.includes(id)} onChange={() => onChange(toggled(value, id))} />
                <span className="truncate">{name}</span>
                <span className="ml-auto truncate text-xs text-muted">{email ?? t.key}</span>
              </label>
            ))
          }
        </Loaded>
      </div>
    </fieldset>
  );
}
