import { useId, useRef, useState, type ComponentProps } from "react";
import { preference } from "@/app/preference";
import { localZone } from "@/i18n/format";
import { Field, Input } from "@/ui/field";
import { useUiText } from "@/ui/text";
import { ZonePicker } from "@/ui/zone-picker";
import { clockOf, type Moment } from "./moment";
import { useEditorText } from "./text";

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

/** A date and time. The browser reports a half-typed one as empty, and yet refuses to send the form, so this says why. */
export function MomentInput({ value, zone, onChange, ...rest }: InputProps & { value: Moment; zone: string }) {
  const t = useEditorText();
  const hint = useId();
  const input = useRef<HTMLInputElement>(null);
  const [unreadable, setUnreadable] = useState(false);
  const half = unreadable && value === "";
  const check = () => setUnreadable(input.current!.validity.badInput);
  const clear = () => {
    input.current!.value = "";
    input.current!.focus();
    check();
  };
  return (
    <>
      <Input
        ref={input}
        type="datetime-local"
        max="9999-12-31T23:59"
        value={clockOf(value, zone)}
        onChange={(event) => {
          setUnreadable(false);
          onChange(event.target.value);
        }}
        onBlur={check}
        onInvalid={(event) => {
          if (!event.currentTarget.validity.badInput) return;
          check();
          // The browser's own bubble would cover the hint. The focus waits until the fold around the input is open.
          event.preventDefault();
          requestAnimationFrame(() => input.current?.focus());
        }}
        {...(half && { "aria-invalid": true, "aria-describedby": hint })}
        {...rest}
      />
      {half && (
        <p role="alert" className="text-xs/normal text-danger">
          <span id={hint}>{t.halfDate}</span>{" "}
          <button type="button" className="link" onClick={clear}>
            {t.clearDate}
          </button>
        </p>
      )}
    </>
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
