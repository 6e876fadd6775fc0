import { useMutation } from "@tanstack/react-query";
import { ImageUp } from "lucide-react";
import { useRef } from "react";
import { apiFetch, type Schemas } from "@/api/client";
import { useProblemText } from "@/api/problem";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { useBrandText } from "./text";

interface InputProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** Uploads a file at once, and gives its path. */
export function ImageInput({ label, value, onChange, use, hint }: InputProps & { use: string; hint?: string }) {
  const t = useBrandText();
  const explain = useProblemText();
  const picker = useRef<HTMLInputElement>(null);
  const upload = useMutation({
    meta: { inline: true },
    async mutationFn(file: File) {
      // One byte past the limit gets the server's refusal without sending the rest.
      const request = new Request(`/api/v1/images?use=${use}`, { method: "POST", body: file.slice(0, 2 ** 23 + 1) });
      return (await (await apiFetch(request)).json()) as Schemas["Image"];
    },
    onSuccess: ({ path }) => onChange(path),
  });
  return (
    <div role="group" aria-label={label} className="flex flex-col gap-1.5">
      <span className="text-[13px] font-medium">{label}</span>
      <div className="flex gap-2">
        <Button size="sm" icon={ImageUp} busy={upload.isPending} onClick={() => picker.current?.click()}>
          {value ? t.replace : t.upload}
        </Button>
        {value && (
          <Button size="sm" variant="ghost" onClick={() => onChange("")}>
            {t.remove}
          </Button>
        )}
      </div>
      <input
        ref={picker}
        hidden
        type="file"
        accept="image/png,image/jpeg,image/gif,image/webp"
        onChange={({ target }) => {
          if (target.files?.[0]) upload.mutate(target.files[0]);
          target.value = "";
        }}
      />
      {upload.error ? (
        <p role="alert" className="text-xs/normal text-danger">
          {explain(upload.error)}
        </p>
      ) : (
        <p className="text-xs/normal text-muted">
          {t.formats} {hint}
        </p>
      )}
    </div>
  );
}

/** A typed colour as #rrggbb, or undefined while it is not one. */
export function colorOf(typed: string) {
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(typed.trim())?.[1];
  return digits && `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
}

/** A colour, picked or typed. */
export function ColorInput({ label, value, onChange }: InputProps) {
  const t = useBrandText();
  return (
    <Field label={label}>
      <div className="flex gap-2">
        <input
          type="color"
          aria-label={t.pick(label)}
          value={colorOf(value) ?? "#000000"}
          onChange={(event) => onChange(event.target.value)}
          className="size-9 shrink-0 cursor-pointer rounded-lg border border-line-strong/70 bg-surface p-1"
        />
        <Input
          placeholder="#0a7d55"
          spellCheck={false}
          autoCapitalize="none"
          value={value}
          onChange={(event) => onChange(event.target.value)}
          className="max-w-32 font-mono"
        />
      </div>
    </Field>
  );
}
