import type { ComponentProps } from "react";
import { preference } from "@/app/preference";
import { localZone } from "@/i18n/format";
import { Field, Input } from "@/ui/field";
import { useUiText } from "@/ui/text";
import { ZonePicker } from "@/ui/zone-picker";
import { clockOf, type Moment } from "./moment";

type InputProps = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  value: string;
  onChange: (value: string) => void;
};

/** Not type="url", which would refuse "example.com/sale". */
export function UrlInput({ onChange, ...rest }: InputProps) {
  return (
    <Input
      inputMode="url"
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      placeholder="https://example.com/page"
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

export function MomentInput({ value, zone, onChange, ...rest }: InputProps & { value: Moment; zone: string }) {
  return (
    <Input
      type="datetime-local"
      max="9999-12-31T23:59"
      value={clockOf(value, zone)}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

/** The zone of every time in the editor. */
export const editorZone = preference<string>("zone", localZone);

export function ZoneField() {
  const ui = useUiText();
  return (
    <Field label={ui.timeZone}>
      <ZonePicker value={editorZone.useValue()} onChange={editorZone.set} />
    </Field>
  );
}
