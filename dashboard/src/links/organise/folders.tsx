import { Link } from "@tanstack/react-router";
import { Folder as FolderIcon, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { iconOf, useFolders, useFolderText, type Folder } from "../folders";
import { FolderDialog } from "./folder-dialog";
import { EditAndDelete, ListCard } from "./parts";
import { useOrganiseText } from "./text";

export function Folders() {
  const t = useOrganiseText();
  const words = useFolderText();
  const folders = useFolders();
  const [editing, setEditing] = useState<{ folder?: Folder }>();
  const add = (
    <Button icon={Plus} onClick={() => setEditing({})}>
      {t.newFolder}
    </Button>
  );
  return (
    <>
      <ListCard
        title={t.tabs.folders}
        hint={t.foldersHint}
        action={add}
        query={folders}
        icon={FolderIcon}
        empty={t.noFolders}
      >
        {(folder) => {
          const { id, name, limited } = folder;
          const Icon = iconOf(folder);
          return (
            <>
              <Icon className="text-muted" />
              <Link to="/links" search={{ folder: id }} className="truncate font-medium hover:underline">
                {name}
              </Link>
              {limited && <Badge title={words.limitedHint}>{words.limited}</Badge>}
              <EditAndDelete
                name={name}
                list={queryKeys.folders}
                hint={t.deleteFolderHint}
                onEdit={() => setEditing({ folder })}
                remove={() => api.DELETE("/api/v1/folders/{id}", { params: { path: { id } } })}
              />
            </>
          );
        }}
      </ListCard>
      {editing && <FolderDialog folder={editing.folder} onClose={() => setEditing(undefined)} />}
    </>
  );
}
