import { ChevronDown, Search } from "lucide-react";
import { createContext, use, useId, type ComponentProps, type ReactNode } from "react";
import { cn } from "./cn";

const FieldContext = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>({});

/** The attributes that tie a control to the Field around it. */
export const useField = () => use(FieldContext);

/** The look of a text box. Phones zoom in on text under 16px. */
export const controlClass =
  "h-9 w-full min-w-0 rounded-lg border border-line-strong/70 bg-surface px-3 text-base text-ink shadow-xs outline-none transition-[border-color,box-shadow] placeholder:text-faint focus-visible:border-accent focus-visible:ring-3 focus-visible:ring-accent/15 disabled:bg-subtle disabled:text-muted aria-invalid:border-danger aria-invalid:ring-danger/15 sm:text-sm";

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  className?: string;
  children: ReactNode;
}

/** Labels the one control inside it, and shows its hint or its error. */
export function Field({ label, hint, error, className, children }: FieldProps) {
  const id = useId();
  const note = error || hint ? `${id}-note` : undefined;
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="text-[13px] font-medium">
        {label}
      </label>
      <FieldContext value={{ id, "aria-describedby": note, "aria-invalid": error ? true : undefined }}>
        {children}
      </FieldContext>
      {note && (
        <p
          id={note}
          role={error ? "alert" : undefined}
          className={cn("text-xs/normal wrap-anywhere", error ? "text-danger" : "text-muted")}
        >
          {error || hint}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input {...useField()} className={cn(controlClass, className)} {...rest} />;
}

/** Several lines of text for a program to read. */
export function Lines(props: ComponentProps<"textarea">) {
  const look = cn(controlClass, "h-auto py-2 font-mono");
  return <textarea {...useField()} rows={4} spellCheck={false} autoCapitalize="none" className={look} {...props} />;
}

/** The browser's own select, which is the best one on a phone. Long lists go in a Combobox. */
export function Select({ className, ...rest }: ComponentProps<"select">) {
  return (
    <span className={cn("relative block min-w-0", className)}>
      <select {...useField()} className={cn(controlClass, "appearance-none truncate pr-8")} {...rest} />
      <ChevronDown className="pointer-events-none absolute top-2.5 right-2.5 text-muted" />
    </span>
  );
}

export function SearchInput({ label, className, ...rest }: ComponentProps<"input"> & { label: string }) {
  return (
    <span className={cn("relative block min-w-0", className)}>
      <Search className="pointer-events-none absolute top-2.5 left-3 text-muted" />
      <Input type="search" aria-label={label} placeholder={label} className="pl-9" {...rest} />
    </span>
  );
}

export function Checkbox({ className, ...rest }: ComponentProps<"input">) {
  return <input type="checkbox" className={cn("size-4 shrink-0 cursor-pointer accent-accent", className)} {...rest} />;
}
