import { useQuery } from "@tanstack/react-query";
import { Folder as FolderIcon, FolderLock } from "lucide-react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Field, Select } from "@/ui/field";

export type Folder = Schemas["Folder"];

export const useFolderText = messages(
  {
    folder: "Folder",
    none: "No folder",
    unknown: "Unknown folder",
    limited: "Limited",
    limitedHint: "Only owners and this folder’s members see its links and their clicks.",
    move: "Move to a folder",
  },
  {
    folder: "文件夹",
    none: "无文件夹",
    unknown: "未知文件夹",
    limited: "受限",
    limitedHint: "只有所有者和此文件夹的成员能看到其中的链接及其点击。",
    move: "移到文件夹",
  },
);

export function useFolders() {
  return useQuery({
    queryKey: queryKeys.folders,
    // Every row of a list reads them, and a row that appears need not ask again.
    staleTime: 10_000,
    queryFn: async ({ signal }) => (await body(api.GET("/api/v1/folders", { signal }))).items,
  });
}

/** Returns a function that names a folder by its id, or by "none". */
export function useFolderName() {
  const t = useFolderText();
  const folders = useFolders().data;
  return (id: string) =>
    id === "none" ? t.none : folders ? (folders.find((each) => each.id === id)?.name ?? t.unknown) : "…";
}

export const iconOf = (folder: Folder) => (folder.limited ? FolderLock : FolderIcon);

export function FolderBadge({ id }: { id: string }) {
  const t = useFolderText();
  const folder = useFolders().data?.find((each) => each.id === id);
  if (!folder) return null;
  return (
    <Badge icon={iconOf(folder)} title={folder.limited ? t.limitedHint : t.folder} className="max-w-40">
      {folder.name}
    </Badge>
  );
}

interface FolderFieldProps {
  /** A folder's id, or "" for none. */
  value: string;
  onChange: (id: string) => void;
  error?: string;
}

/** Picks a folder. It takes no room in a workspace that has none. */
export function FolderField({ value, onChange, error }: FolderFieldProps) {
  const t = useFolderText();
  const nameOf = useFolderName();
  const folders = useFolders().data ?? [];
  const chosen = folders.find(({ id }) => id === value);
  if (folders.length === 0 && value === "") return null;
  return (
    <Field label={t.folder} error={error} hint={chosen?.limited && t.limitedHint}>
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        <option value="">{t.none}</option>
        {value !== "" && !chosen && <option value={value}>{nameOf(value)}</option>}
        {folders.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}
