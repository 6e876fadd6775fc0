import { useState } from "react";
import { api } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useInstance, useSession } from "@/app/session";
import { messages } from "@/i18n/language";
import { Field, Input } from "@/ui/field";
import { toast } from "@/ui/toast";
import { FormCard, useFormMutation } from "./forms";
import { Identity } from "./security/identity";
import { useSecurity } from "./security/proof";
import { SignIns } from "./security/sign-ins";
import { TwoFactor } from "./security/two-factor";
import { useCommonText } from "./text";

const useText = messages(
  {
    profile: "Profile",
    profileHint: "Your name appears in the list of members and in each link’s history.",
    name: "Your name",
    email: "E-mail",
    emailHint: "You sign in with it.",
    password: "Password",
    current: "Current password",
    next: "New password",
    nextHint: "At least 8 characters.",
    signsOut: "This signs you out on every other device.",
    change: "Change password",
    changed: "Password changed. Your other devices are signed out.",
  },
  {
    profile: "个人资料",
    profileHint: "你的姓名会显示在成员列表和每个链接的修改记录中。",
    name: "你的姓名",
    email: "邮箱",
    emailHint: "用于登录。",
    password: "密码",
    current: "当前密码",
    next: "新密码",
    nextHint: "至少 8 个字符。",
    signsOut: "修改后，其他设备上的登录将全部失效。",
    change: "修改密码",
    changed: "密码已修改，其他设备已退出登录。",
  },
);

export function Account() {
  const hasPassword = useSecurity().data?.has_password ?? true;
  const passwords = useInstance()?.sign_in.passwords ?? true;
  return (
    <>
      <Profile />
      {hasPassword && passwords && <Password />}
      <Identity />
      <TwoFactor />
      <SignIns />
    </>
  );
}

function Profile() {
  const t = useText();
  const common = useCommonText();
  const { user } = useSession();
  const [name, setName] = useState(user.name);
  const save = useFormMutation(
    () => api.PATCH("/api/v1/me", { body: { name } }),
    [queryKeys.me],
    () => toast(common.saved),
  );
  return (
    <FormCard
      title={t.profile}
      description={t.profileHint}
      disabled={name.trim() === user.name}
      status={save}
      onSubmit={save.mutate}
    >
      <Field label={t.name}>
        <Input required maxLength={100} autoComplete="name" value={name} onChange={(e) => setName(e.target.value)} />
      </Field>
      <Field label={t.email} hint={t.emailHint}>
        <Input disabled value={user.email} />
      </Field>
    </FormCard>
  );
}

function Password() {
  const t = useText();
  const { user } = useSession();
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const change = useFormMutation(
    () => api.PUT("/api/v1/me/password", { body: { current_password: current, password } }),
    [queryKeys.sessions],
    () => {
      setCurrent("");
      setPassword("");
      toast(t.changed);
    },
  );
  return (
    <FormCard title={t.password} note={t.signsOut} action={t.change} status={change} onSubmit={change.mutate}>
      {/* Tells a password manager which entry to update. */}
      <input hidden readOnly autoComplete="username" value={user.email} />
      <Field label={t.current}>
        <Input
          type="password"
          required
          autoComplete="current-password"
          value={current}
          onChange={(event) => setCurrent(event.target.value)}
        />
      </Field>
      <Field label={t.next} hint={t.nextHint}>
        <Input
          type="password"
          required
          minLength={8}
          autoComplete="new-password"
          value={password}
          onChange={(event) => setPassword(event.target.value)}
        />
      </Field>
    </FormCard>
  );
}
