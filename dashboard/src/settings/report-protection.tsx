import { useState, type ComponentProps } from "react";
import { api, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { messages } from "@/i18n/language";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { Switch } from "@/ui/switch";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { useFormMutation } from "./forms";
import { useCommonText } from "./text";

export const useProtectionText = messages(
  {
    password: "Password",
    passwordHint: "Optional, 8 characters or more.",
    lastDay: "Last day",
    lastDayHint: "Optional. It closes when that day ends for you.",
    edit: "Password and last day",
    editHint: "The report keeps its address.",
    ask: "Ask for a password",
    openHint: "Anyone with the address can read the report.",
    newPassword: "New password",
    firstHint: "8 characters or more. It is not shown again.",
    newHint: "Leave it empty to keep the current one. A new one locks out those who gave the old one.",
  },
  {
    password: "密码",
    passwordHint: "可选，至少 8 个字符。",
    lastDay: "截止日期",
    lastDayHint: "可选，按你的时区在当天结束时关闭。",
    edit: "密码和截止日期",
    editHint: "报告地址保持不变。",
    ask: "需要密码",
    openHint: "任何持有地址的人都可以查看报告。",
    newPassword: "新密码",
    firstHint: "至少 8 个字符，之后不再显示。",
    newHint: "留空则保留当前密码。更换后，用旧密码进入的读者将无法继续查看。",
  },
);

export const unprotected = { password: "", lastDay: "" };
type Protection = typeof unprotected;

// A time with no offset is the browser's own, and 24:00 is the end of that day.
const endOf = (lastDay: string) => (lastDay ? new Date(`${lastDay}T24:00`).toISOString() : undefined);

function lastDayOf(end?: string) {
  if (!end) return "";
  const last = new Date(Date.parse(end) - 1);
  return new Date(Date.UTC(last.getFullYear(), last.getMonth(), last.getDate())).toISOString().slice(0, 10);
}

/** The fields of a new report's request. */
export function protectionOf({ password, lastDay }: Protection) {
  return { password, expires_at: endOf(lastDay) };
}

export function ProtectionFields({ value, onChange }: { value: Protection; onChange: (value: Protection) => void }) {
  const t = useProtectionText();
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label={t.password} hint={t.passwordHint}>
        <PasswordInput
          value={value.password}
          onChange={(event) => onChange({ ...value, password: event.target.value })}
        />
      </Field>
      <LastDayField value={value.lastDay} onChange={(lastDay) => onChange({ ...value, lastDay })} />
    </div>
  );
}

/** Changes or removes the password and the end of a report that is already shared. */
export function EditProtection({ report, onClose }: { report: Schemas["SharedReport"]; onClose: () => void }) {
  const t = useProtectionText();
  const ui = useUiText();
  const common = useCommonText();
  const { id, has_password: wasLocked = false } = report;
  const savedDay = lastDayOf(report.expires_at);
  const [locked, setLocked] = useState(wasLocked);
  const [password, setPassword] = useState("");
  const [lastDay, setLastDay] = useState(savedDay);
  // Only what was changed is sent, so that a stale page cannot undo what someone else has set since.
  const change = {
    password: locked ? password || undefined : wasLocked ? null : undefined,
    expires_at: lastDay === savedDay ? undefined : (endOf(lastDay) ?? null),
  };
  const save = useFormMutation(
    () => api.PATCH("/api/v1/reports/{id}", { params: { path: { id } }, body: change }),
    [queryKeys.reports],
    () => {
      toast(common.saved);
      onClose();
    },
  );
  return (
    <FormDialog
      title={t.edit}
      description={t.editHint}
      action={ui.save}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <Switch label={t.ask} hint={!locked && t.openHint} checked={locked} onCheckedChange={setLocked} />
      {locked && (
        <Field label={t.newPassword} hint={wasLocked ? t.newHint : t.firstHint}>
          <PasswordInput required={!wasLocked} value={password} onChange={(event) => setPassword(event.target.value)} />
        </Field>
      )}
      <LastDayField value={lastDay} saved={savedDay} onChange={setLastDay} />
    </FormDialog>
  );
}

/** It is in plain sight, since it has to be passed on, and no browser fills in the member's own. */
function PasswordInput(props: ComponentProps<typeof Input>) {
  return <Input autoComplete="off" autoCapitalize="none" spellCheck={false} minLength={8} maxLength={256} {...props} />;
}

function LastDayField({ value, saved, onChange }: { value: string; saved?: string; onChange: (day: string) => void }) {
  const t = useProtectionText();
  // A report that has ended may keep its day.
  const min = value === saved ? undefined : lastDayOf(new Date().toISOString());
  return (
    <Field label={t.lastDay} hint={t.lastDayHint}>
      <Input type="date" min={min} max="9998-12-31" value={value} onChange={(event) => onChange(event.target.value)} />
    </Field>
  );
}
