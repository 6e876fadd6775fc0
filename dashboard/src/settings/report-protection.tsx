import { messages } from "@/i18n/language";
import { Field, Input } from "@/ui/field";

const useText = messages(
  {
    password: "Password",
    passwordHint: "Optional, 8 characters or more.",
    lastDay: "Last day",
    lastDayHint: "Optional. It closes when that day ends for you.",
  },
  {
    password: "密码",
    passwordHint: "可选，至少 8 个字符。",
    lastDay: "截止日期",
    lastDayHint: "可选，按你的时区在当天结束时关闭。",
  },
);

export const unprotected = { password: "", lastDay: "" };
type Protection = typeof unprotected;

/** The fields of a new report's request. */
export function protectionOf({ password, lastDay }: Protection) {
  // A time with no offset is the browser's own, and 24:00 is the end of that day.
  return { password, expires_at: lastDay ? new Date(`${lastDay}T24:00`).toISOString() : undefined };
}

export function ProtectionFields({ value, onChange }: { value: Protection; onChange: (value: Protection) => void }) {
  const t = useText();
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label={t.password} hint={t.passwordHint}>
        {/* It is in plain sight, since it has to be passed on, and no browser fills in the member's own. */}
        <Input
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          minLength={8}
          maxLength={256}
          value={value.password}
          onChange={(event) => onChange({ ...value, password: event.target.value })}
        />
      </Field>
      <Field label={t.lastDay} hint={t.lastDayHint}>
        <Input
          type="date"
          max="9998-12-31"
          value={value.lastDay}
          onChange={(event) => onChange({ ...value, lastDay: event.target.value })}
        />
      </Field>
    </div>
  );
}
