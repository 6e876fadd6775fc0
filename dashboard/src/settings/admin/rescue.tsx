import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useInstance } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { FormDialog } from "@/ui/dialog";
import { Confirm, Reveal, useFormMutation } from "../forms";

export const useRescueText = messages(
  {
    make: "Make a reset link",
    makeTitle: (name: string) => `Make a reset link for ${name}?`,
    choose: "Whoever has the link can choose this account’s password, once. Earlier links stop working.",
    connect: "Whoever has the link can connect this account to their single sign-on, once. Earlier links stop working.",
    link: "Reset link",
    send: (email: string, until: string) =>
      `Send it to ${email} yourself. It works until ${until}, and is shown only now.`,
    remove: "Turn two-factor codes off",
    removeTitle: (name: string) => `Turn off the two-factor codes of ${name}?`,
    removeHint:
      "This is for a lost phone with no recovery code. Make sure that it is really they who ask. They are signed out.",
    removed: "Two-factor codes are off.",
  },
  {
    make: "生成重置链接",
    makeTitle: (name) => `为 ${name} 生成重置链接？`,
    choose: "持有链接的人可以为此账户设置一次密码。之前的链接将失效。",
    connect: "持有链接的人可以将此账户关联到其单点登录，仅限一次。之前的链接将失效。",
    link: "重置链接",
    send: (email, until) => `请自行发送给 ${email}。有效期至 ${until}，仅在此时显示。`,
    remove: "关闭两步验证",
    removeTitle: (name) => `关闭 ${name} 的两步验证？`,
    removeHint: "适用于手机丢失且没有恢复码的情况。请确认是本人提出的请求。对方将退出登录。",
    removed: "已关闭两步验证。",
  },
);

interface RescueProps {
  user: Schemas["InstanceUser"];
  onClose: () => void;
}

export function ResetLink({ user, onClose }: RescueProps) {
  const t = useRescueText();
  const format = useFormat();
  const passwords = useInstance()?.sign_in.passwords ?? true;
  const make = useFormMutation(
    () => body(api.POST("/api/v1/admin/users/{id}/reset-link", { params: { path: { id: user.id } } })),
    [],
  );
  if (make.data) {
    const send = t.send(user.email, format.dateTime(make.data.expires_at));
    return <Reveal title={t.link} description={send} label={t.link} secret={make.data.url} onClose={onClose} />;
  }
  return (
    <FormDialog
      title={t.makeTitle(user.name)}
      description={passwords ? t.choose : t.connect}
      action={t.make}
      status={make}
      onSubmit={make.mutate}
      onClose={onClose}
    />
  );
}

export function RemoveTwoFactor({ user, onClose }: RescueProps) {
  const t = useRescueText();
  return (
    <Confirm
      title={t.removeTitle(user.name)}
      description={t.removeHint}
      action={t.remove}
      call={() => api.DELETE("/api/v1/admin/users/{id}/totp", { params: { path: { id: user.id } } })}
      stale={[queryKeys.users]}
      done={t.removed}
      onClose={onClose}
    />
  );
}
