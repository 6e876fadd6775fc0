import { CalendarClock, FolderInput, Pencil, Replace, Tag } from "lucide-react";
import { useState } from "react";
import { CodesButton } from "@/brand/zip";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { FormDialog } from "@/ui/dialog";
import { Field } from "@/ui/field";
import { Menu, MenuItem, MenuSeparator } from "@/ui/menu";
import { Segmented } from "@/ui/tabs";
import { useShelfActions } from "../actions";
import type { ShortLink } from "../api";
import { useBulkChange } from "../bulk/change";
import { BulkDialog, type BulkEdit } from "../bulk/dialogs";
import { useFolderText } from "../folders";
import { TagsInput } from "../tags";
import { useLinkText } from "../text";
import { useTrackingText } from "../tracking";
import { useListText } from "./text";

interface BulkProps {
  links: ShortLink[];
  onDone: () => void;
}

/** What can be done to all the selected links at once. */
export function BulkActions({ links, onDone }: BulkProps) {
  const t = useListText();
  const { actions, question, busy } = useShelfActions(links, onDone);
  const [tagging, setTagging] = useState(false);
  const tag = { label: t.changeTags, icon: Tag, danger: false, run: () => setTagging(true) };
  return (
    <div className="flex gap-1.5">
      {!links[0]?.deleted_at && <CodesButton ids={links.map(({ id }) => id)} />}
      {!links[0]?.deleted_at && <EditMenu links={links} onDone={onDone} />}
      {(links[0]?.deleted_at ? actions : [tag, ...actions]).map(({ label, icon, danger, run }) => (
        <Button key={label} size="sm" icon={icon} disabled={busy} onClick={run} className={cn(danger && "text-danger")}>
          <span className="max-sm:sr-only">{label}</span>
        </Button>
      ))}
      {question}
      {tagging && <TagDialog links={links} onDone={onDone} onClose={() => setTagging(false)} />}
    </div>
  );
}

function EditMenu({ links, onDone }: BulkProps) {
  const t = useListText();
  const words = useLinkText();
  const tracking = useTrackingText();
  const folderText = useFolderText();
  const [edit, setEdit] = useState<BulkEdit>();
  const change = useBulkChange(onDone);
  const trigger = (
    <Button size="sm" icon={Pencil} disabled={change.isPending}>
      <span className="max-sm:sr-only">{words.edit}</span>
    </Button>
  );
  return (
    <>
      <Menu trigger={trigger}>
        <MenuItem icon={FolderInput} onSelect={() => setEdit("move")}>
          {folderText.move}
        </MenuItem>
        <MenuItem icon={CalendarClock} onSelect={() => setEdit("expire")}>
          {t.expire}
        </MenuItem>
        <MenuItem icon={Replace} onSelect={() => setEdit("replace")}>
          {t.replace}
        </MenuItem>
        <MenuSeparator />
        {(["track", "untrack"] as const).map((action) => (
          <MenuItem key={action} onSelect={() => change.mutate({ action, ids: links.map(({ id }) => id) })}>
            {tracking.actions[action]}
          </MenuItem>
        ))}
      </Menu>
      {edit && <BulkDialog edit={edit} links={links} onDone={onDone} onClose={() => setEdit(undefined)} />}
    </>
  );
}

function TagDialog({ links, onDone, onClose }: BulkProps & { onClose: () => void }) {
  const t = useListText();
  const words = useLinkText();
  const [action, setAction] = useState<"tag" | "untag">("tag");
  const [tags, setTags] = useState<string[]>([]);
  const change = useBulkChange(onDone);
  const options = (["tag", "untag"] as const).map((value) => ({ value, label: t.tagActions[value] }));
  return (
    <FormDialog
      title={t.selected(links.length)}
      action={t.tagActions[action]}
      status={{ isPending: change.isPending, error: null }}
      onSubmit={() => (tags.length > 0 ? change.mutate({ action, tags, ids: links.map(({ id }) => id) }) : onClose())}
      onClose={onClose}
    >
      <Segmented label={words.tags} value={action} options={options} onChange={setAction} />
      <Field label={words.tags}>
        <TagsInput value={tags} onChange={setTags} />
      </Field>
    </FormDialog>
  );
}
