import { messages } from "@/i18n/language";
import { Field, Input } from "@/ui/field";

const useText = messages(
  { code: "Two-factor code", hint: "The six digits from your authenticator app, or one of your recovery codes." },
  { code: "两步验证码", hint: "验证器应用中的六位数字，或你的一个恢复码。" },
);

interface CodeFieldProps {
  value: string;
  onChange: (code: string) => void;
  autoFocus?: boolean;
}

/** Takes a code from the app or a recovery code, which has letters. */
export function CodeField({ onChange, ...input }: CodeFieldProps) {
  const t = useText();
  return (
    <Field label={t.code} hint={t.hint}>
      <Input
        required
        autoComplete="one-time-code"
        autoCapitalize="none"
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
    </Field>
  );
}
