import { Plus, X } from "lucide-react";
import { colourOf } from "@/ui/avatar";
import { cn } from "@/ui/cn";
import { Combobox, toggled } from "@/ui/combobox";
import { controlClass, useField } from "@/ui/field";
import { useUiText } from "@/ui/text";
import { useTags } from "./api";
import { useLinkText } from "./text";

export function tagClass(tag: string) {
  return cn(
    "inline-flex h-5.5 max-w-40 min-w-0 items-center gap-1 rounded-md px-1.5 text-xs font-medium",
    colourOf(tag),
  );
}

export function RemovableTag({ tag, onRemove }: { tag: string; onRemove: () => void }) {
  const ui = useUiText();
  return (
    <span className={cn(tagClass(tag), "h-6 max-w-60 pr-0")}>
      <span className="truncate">{tag}</span>
      <button type="button" aria-label={ui.remove(tag)} onClick={onRemove} className="rounded-md p-1.5 hover:bg-ink/10">
        <X className="size-3" />
      </button>
    </span>
  );
}

export const optionsOf = (values: readonly string[]) => [...new Set(values)].map((value) => ({ value, label: value }));

/** Picks from the workspace's tags, or makes new ones. Put it in a Field. */
export function TagsInput({ value, onChange }: { value: string[]; onChange: (tags: string[]) => void }) {
  const t = useLinkText();
  const known = useTags();
  const trigger = (
    <button
      type="button"
      {...useField()}
      className="flex h-6 grow items-center gap-1 rounded-md px-1.5 text-sm text-muted"
    >
      <Plus className="size-3.5" />
      {t.addTag}
    </button>
  );
  return (
    <div className={cn(controlClass, "flex h-auto min-h-9 flex-wrap gap-1.5 p-1.25")}>
      {value.map((tag) => (
        <RemovableTag key={tag} tag={tag} onRemove={() => onChange(toggled(value, tag))} />
      ))}
      <Combobox
        creatable
        label={t.tags}
        trigger={trigger}
        options={optionsOf([...known, ...value])}
        selected={value}
        onPick={(tag) => onChange(toggled(value, tag))}
        onAdd={(tag) => onChange([...new Set([...value, tag])])}
      />
    </div>
  );
}
