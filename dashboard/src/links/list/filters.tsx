import { Link } from "@tanstack/react-router";
import { Eye, EyeOff, Folder, Tag, UserRound, X } from "lucide-react";
import { useState } from "react";
import { useFormat } from "@/i18n/format";
import { Button, IconButton, type ButtonProps } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Combobox, toggled } from "@/ui/combobox";
import { useUiText } from "@/ui/text";
import { useTags } from "../api";
import { useCreatorName } from "../creators";
import { useFolderName, useFolders, useFolderText } from "../folders";
import { useTagCounts } from "../tag-counts";
import { RemovableTag } from "../tags";
import { useLinkText } from "../text";
import type { ListView } from "../views";
import { useListText } from "./text";
import { WhoClicked } from "./who-clicked";

export interface FilterProps {
  view: ListView;
  onChange: (change: ListView) => void;
}

/** A button of the toolbar. On a phone it shows only its icon, so that the toolbar is one row. */
export function ToolButton({ on, children, ...rest }: ButtonProps & { on?: boolean }) {
  return (
    <Button
      {...rest}
      className={cn("max-w-56 max-sm:px-2.5", on && "border-accent/40 bg-accent-soft text-accent hover:bg-accent-soft")}
    >
      <span className="truncate max-sm:sr-only">{children}</span>
    </Button>
  );
}

export function FolderFilter({ view: { folder }, onChange }: FilterProps) {
  const t = useFolderText();
  const folders = useFolders().data ?? [];
  if (folders.length === 0) return null;
  const options = folders.map(({ id, name, limited }) => ({ value: id, label: name, note: limited ? t.limited : "" }));
  return (
    <Combobox
      label={t.folder}
      options={[{ value: "none", label: t.none }, ...options]}
      selected={folder ? [folder] : []}
      onPick={(id) => onChange({ folder: id === folder ? undefined : id })}
      trigger={
        <ToolButton icon={Folder} on={Boolean(folder)}>
          {t.folder}
        </ToolButton>
      }
    />
  );
}

export function TagFilter({ view: { tag = [], without = [] }, onChange }: FilterProps) {
  const words = useLinkText();
  const format = useFormat();
  const names = useTags();
  const [opened, setOpened] = useState(false);
  const counted = useTagCounts(opened).data;
  const counts = new Map(
    counted?.map(({ name, count = 0, exact }) => [name, format.number(count) + (exact ? "" : "+")]),
  );
  const pick = (name: string) =>
    onChange(without.includes(name) ? { without: toggled(without, name) } : { tag: toggled(tag, name) });
  return (
    <Combobox
      multiple
      label={words.tags}
      options={names.map((name) => ({ value: name, label: name, note: counts.get(name) }))}
      selected={[...tag, ...without]}
      onPick={pick}
      trigger={
        <ToolButton icon={Tag} on={tag.length + without.length > 0} onClick={() => setOpened(true)}>
          {words.tags}
        </ToolButton>
      }
    />
  );
}

export function MineFilter({ view, onChange }: FilterProps) {
  const t = useListText();
  const on = view.created_by === "me";
  return (
    <ToolButton
      icon={UserRound}
      on={on}
      aria-pressed={on}
      onClick={() => onChange({ created_by: on ? undefined : "me" })}
    >
      {t.mine}
    </ToolButton>
  );
}

/** The filters that are set, each with the way to drop it. */
export function Chosen({ view, onChange }: FilterProps) {
  const t = useListText();
  const words = useLinkText();
  const folderName = useFolderName();
  const { tag = [], without = [], folder, domain, created_by: creator } = view;
  const creatorName = useCreatorName(creator === "me" ? undefined : creator);
  const flip = (name: string) => onChange({ tag: toggled(tag, name), without: toggled(without, name) });
  const sole = tag.length === 1 ? tag[0] : undefined;
  return (
    <div className="flex flex-wrap items-center gap-2 empty:hidden">
      {folder && <Chip label={folderName(folder)} onRemove={() => onChange({ folder: undefined })} />}
      {creator && (
        <Chip
          label={creator === "me" ? t.madeByMe : t.madeBy(creatorName ?? `#${creator}`)}
          onRemove={() => onChange({ created_by: undefined })}
        />
      )}
      {domain && <Chip label={domain} onRemove={() => onChange({ domain: undefined })} />}
      {tag.map((name) => (
        <span key={name} className="flex min-w-0 items-center">
          <RemovableTag tag={name} onRemove={() => onChange({ tag: toggled(tag, name) })} />
          <IconButton icon={EyeOff} label={words.hideTag(name)} onClick={() => flip(name)} className="h-6" />
        </span>
      ))}
      {without.map((name) => (
        <span key={name} className="flex min-w-0 items-center">
          <Chip label={t.without(name)} onRemove={() => onChange({ without: toggled(without, name) })} />
          <IconButton icon={Eye} label={t.onlyTag(name)} onClick={() => flip(name)} className="h-6" />
        </span>
      ))}
      {sole !== undefined && (
        <>
          <Link to="/analytics" search={{ tag }} className="link ml-1 text-[13px]">
            {t.tagAnalytics}
          </Link>
          <WhoClicked tag={sole} />
        </>
      )}
      {folder && folder !== "none" && tag.length === 0 && (
        <Link to="/analytics" search={{ folder }} className="link ml-1 text-[13px]">
          {t.folderAnalytics}
        </Link>
      )}
    </div>
  );
}

function Chip({ label, onRemove }: { label: string; onRemove: () => void }) {
  const ui = useUiText();
  return (
    <span className="inline-flex h-6 max-w-60 min-w-0 items-center gap-1 rounded-md bg-subtle pl-1.5 text-xs font-medium">
      <span className="truncate">{label}</span>
      <button
        type="button"
        aria-label={ui.remove(label)}
        onClick={onRemove}
        className="rounded-md p-1.5 hover:bg-ink/10"
      >
        <X className="size-3" />
      </button>
    </span>
  );
}
