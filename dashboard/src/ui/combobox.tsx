import { Command } from "cmdk";
import { Check, ChevronDown, Plus } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { cn } from "./cn";
import { controlClass, useField } from "./field";
import { Popover } from "./popover";
import { useUiText } from "./text";

export interface Option {
  value: string;
  label: string;
  /** Shown faintly on the right, and searched too. */
  note?: string;
}

interface OptionListProps {
  label: string;
  options: readonly Option[];
  selected: readonly string[];
  onPick: (value: string) => void;
  /** Offers whatever was typed as a value too. */
  creatable?: boolean;
  /** For names that people make up, such as tags. Enter gives it exactly what was typed, whatever else matches. */
  onAdd?: (typed: string) => void;
  onSearch?: (typed: string) => void;
}

// More rows than this make typing slow, and nobody scrolls through them.
const shownOptions = 500;
const fold = (text: string) => text.trim().toLowerCase().replaceAll("_", " ");
const rowClass = "flex min-h-8 cursor-pointer items-center gap-2 rounded-md px-2 py-1.5 data-[selected=true]:bg-subtle";

/** A search box over a list, worked by keyboard or pointer. */
export function OptionList({ label, options, selected, onPick, creatable, onAdd, onSearch }: OptionListProps) {
  const t = useUiText();
  const [search, setSearch] = useState("");
  const typed = search.trim();
  const exact = (option: Option) => [option.label, option.value].some((text) => fold(text) === fold(search));
  const found = options
    .filter((option) => fold(`${option.label} ${option.value} ${option.note ?? ""}`).includes(fold(search)))
    .filter((option) => !onAdd || option.value !== typed)
    .sort((a, b) => Number(exact(b)) - Number(exact(a)))
    .slice(0, shownOptions);
  const offerTyped = typed !== "" && (onAdd ? true : creatable && !found.some(exact));
  const type = (text: string) => {
    setSearch(text);
    onSearch?.(text.trim());
  };
  const pick = (value: string, take = onPick) => {
    type("");
    take(value);
  };
  const typedRow = offerTyped && (
    <Command.Item value="+" onSelect={() => pick(typed, onAdd)} className={rowClass}>
      <Plus className="text-muted" />
      <span className="truncate">{t.add(typed)}</span>
    </Command.Item>
  );
  return (
    <Command label={label} shouldFilter={false}>
      <Command.Input
        value={search}
        onValueChange={type}
        placeholder={creatable ? t.searchOrAdd : t.search}
        className="h-10 w-full border-b bg-transparent px-3 text-base outline-none placeholder:text-faint sm:text-sm"
      />
      <Command.List label={label} className="max-h-64 overflow-y-auto p-1">
        {onAdd && typedRow}
        {found.map((option) => (
          <Command.Item
            key={option.value}
            value={`=${option.value}`}
            aria-checked={selected.includes(option.value)}
            onSelect={() => pick(option.value)}
            className={rowClass}
          >
            <span className="grow truncate">{option.label}</span>
            {option.note && <span className="shrink-0 text-xs text-muted tabular-nums">{option.note}</span>}
            <Check className={cn("text-accent", !selected.includes(option.value) && "invisible")} />
          </Command.Item>
        ))}
        {!onAdd && typedRow}
        {found.length === 0 && !offerTyped && (
          <Command.Item disabled className="px-2 py-4 text-center text-muted">
            {creatable ? t.typeToAdd : t.noMatch}
          </Command.Item>
        )}
      </Command.List>
    </Command>
  );
}

interface ComboboxProps extends Omit<OptionListProps, "onSearch"> {
  /** Stays open after a pick. */
  multiple?: boolean;
  placeholder?: string;
  /** Replaces the select-like button. */
  trigger?: ReactNode;
  className?: string;
}

/** A select with a search box. onPick is called for a value that is already selected too. */
export function Combobox({ multiple, placeholder, trigger, className, onAdd, ...list }: ComboboxProps) {
  const [open, setOpen] = useState(false);
  const typed = useRef("");
  const field = useField();
  const shown = list.selected.map((value) => list.options.find((o) => o.value === value)?.label ?? value).join(", ");
  const button = (
    <button
      type="button"
      role="combobox"
      aria-label={field.id ? undefined : list.label}
      {...field}
      className={cn(controlClass, "flex items-center gap-2 pr-2.5 text-left", className)}
    >
      <span className={cn("grow truncate", !shown && "text-muted")}>{shown || placeholder}</span>
      <ChevronDown className="text-muted" />
    </button>
  );
  const closing = (take: (value: string) => void) => (value: string) => {
    take(value);
    setOpen(Boolean(multiple));
  };
  return (
    <Popover
      trigger={trigger ?? button}
      label={list.label}
      open={open}
      onOpenChange={(next) => {
        typed.current = "";
        setOpen(next);
      }}
      // Someone who types a name and goes straight on to Save means to add it. Escape is the way to drop it.
      onInteractOutside={() => typed.current && onAdd?.(typed.current)}
      className="w-72 p-0"
    >
      <OptionList
        {...list}
        onPick={closing(list.onPick)}
        onAdd={onAdd && closing(onAdd)}
        onSearch={(text) => (typed.current = text)}
      />
    </Popover>
  );
}

/** The list with the value taken out if it was there, and added if not. */
export function toggled<T>(values: readonly T[], value: T) {
  return values.includes(value) ? values.filter((other) => other !== value) : [...values, value];
}
