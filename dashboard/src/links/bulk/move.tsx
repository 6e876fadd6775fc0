import { FolderPlus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Notice } from "@/ui/notice";
import { FolderField, useFolders } from "../folders";
import { FolderDialog } from "../organise/folder-dialog";
import { useOrganiseText } from "../organise/text";
import { useBulkChange, type BulkDialogProps } from "./change";
import { useBulkText } from "./text";

export default function MoveDialog({ links, onDone, onClose }: BulkDialogProps) {
  const t = useBulkText();
  const words = useOrganiseText();
  const limited = new Set(useFolders().data?.flatMap(({ id, limited }) => (limited ? [id] : [])));
  const [folder, setFolder] = useState(links[0]?.folder_id ?? "");
  const [making, setMaking] = useState(false);
  const change = useBulkChange(onDone);
  const move = () =>
    change.mutate(
      { action: "move", folder_id: folder || null, ids: links.map(({ id }) => id) },
      { onSuccess: onClose },
    );
  return (
    <FormDialog
      title={t.moveTitle(links.length)}
      action={t.move}
      status={{ isPending: change.isPending, error: null }}
      onSubmit={move}
      onClose={onClose}
    >
      <FolderField value={folder} onChange={setFolder} />
      <Button size="sm" icon={FolderPlus} onClick={() => setMaking(true)} className="self-start">
        {words.newFolder}
      </Button>
      {!limited.has(folder) && links.some((link) => limited.has(link.folder_id ?? "")) && (
        <Notice tone="warning">{t.leavingLimited}</Notice>
      )}
      {making && <FolderDialog onSaved={({ id }) => setFolder(id)} onClose={() => setMaking(false)} />}
    </FormDialog>
  );
}
