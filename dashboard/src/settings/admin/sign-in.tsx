import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { messages } from "@/i18n/language";
import { CopyInput } from "@/ui/copy";
import { Field } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Switch } from "@/ui/switch";
import { toast } from "@/ui/toast";
import { FormCard, useFormMutation } from "../forms";
import { useCommonText } from "../text";
import { MailDomains } from "./mail-domains";

const namedAtMost = 10;

const useText = messages(
  {
    title: "Single sign-on",
    on: (issuer: string) => `People can sign in through ${issuer}.`,
    off: "Let people sign in through an OpenID Connect provider, such as Google, Okta or Keycloak. Register the address below with it, then start Hoptrail with --oidc-issuer, --oidc-client-id and --oidc-client-secret.",
    redirect: "Redirect address",
    passwords: "Passwords",
    allow: "Allow sign-in by password",
    allowHint: "If the provider ever fails, a password reset on the server’s command line still lets you in.",
    staysIn: "Those who are signed in stay so.",
    unconnected: (count: number, names: string) =>
      `${count} not connected to single sign-on: ${names}. Without passwords, each needs a reset link from you to connect.`,
  },
  {
    title: "单点登录",
    on: (issuer) => `用户可通过 ${issuer} 登录。`,
    off: "让用户通过 Google、Okta、Keycloak 等 OpenID Connect 身份提供方登录。先在提供方登记下面的地址，再以 --oidc-issuer、--oidc-client-id 和 --oidc-client-secret 启动 Hoptrail。",
    redirect: "回调地址",
    passwords: "密码",
    allow: "允许使用密码登录",
    allowHint: "即使身份提供方出现故障，仍可在服务器命令行重置密码后登录。",
    staysIn: "已登录的用户不会被退出。",
    unconnected: (count, names) =>
      `${count} 人尚未关联单点登录：${names}。停用密码后，他们需要你生成的重置链接才能关联。`,
  },
);

/** How people get into the instance. */
export function SignInPolicy() {
  const t = useText();
  const policy = useQuery({ queryKey: queryKeys.signInPolicy, queryFn: () => body(api.GET("/api/v1/admin/sign-in")) });
  return (
    <Loaded query={policy}>
      {(saved) => (
        <>
          <Card>
            <CardHeader title={t.title} description={saved.issuer ? t.on(saved.issuer) : t.off} />
            <Field label={t.redirect} className="max-w-xl p-4">
              <CopyInput value={saved.redirect_uri} />
            </Field>
          </Card>
          {saved.issuer && <MailDomains domains={saved.mail_domains} />}
          {saved.issuer && <Passwords saved={saved} />}
        </>
      )}
    </Loaded>
  );
}

function Passwords({ saved: { passwords, unconnected } }: { saved: Schemas["SignInPolicy"] }) {
  const t = useText();
  const common = useCommonText();
  const [chosen, setChosen] = useState<boolean>();
  const on = chosen ?? passwords;
  const save = useFormMutation(
    () => api.PATCH("/api/v1/admin/sign-in", { body: { passwords: on } }),
    [queryKeys.signInPolicy, queryKeys.instance],
    () => toast(common.saved),
  );
  const names = unconnected.slice(0, namedAtMost).join(", ") + (unconnected.length > namedAtMost ? ", …" : "");
  return (
    <FormCard title={t.passwords} note={t.staysIn} disabled={on === passwords} status={save} onSubmit={save.mutate}>
      <Switch label={t.allow} hint={t.allowHint} checked={on} onCheckedChange={setChosen} />
      {!on && names && <Notice tone="warning">{t.unconnected(unconnected.length, names)}</Notice>}
    </FormCard>
  );
}
