import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { useState } from "react";
import { api, body } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { EntryPage } from "@/app/appearance";
import { instanceQuery, useInstance } from "@/app/session";
import { language, messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Loaded } from "@/ui/states";
import { EntryForm } from "./form";
import { useEntryText } from "./text";
import { WaysIn } from "./ways-in";

const useText = messages(
  {
    askAdmin:
      "Ask an admin of this Hoptrail for a reset link. They make one under Settings → Users, and it lets you choose a new password.",
    send: "Send me a link",
    sent: (email: string) =>
      `If ${email} has an account with a password, a link is on its way. It works once, for an hour. If nothing arrives, ask an admin for one.`,
    back: "Back to sign-in",
    choose: "Choose a new password",
    connect: "Connect your account",
    whose: (email: string) => `This link is for ${email}. Using it signs that account out everywhere.`,
    password: "New password",
    save: "Set password",
    done: "Your password is set",
    gone: "This link no longer works",
    goneHint: "It has been used or has expired.",
    askAgain: "Get a new link",
  },
  {
    askAdmin: "请向此 Hoptrail 的管理员索取重置链接。管理员可在“设置 → 用户”中生成，你可以用它设置新密码。",
    send: "给我发送链接",
    sent: (email) => `如果 ${email} 有使用密码的账户，链接即将送达，一小时内可使用一次。如未收到，请向管理员索取。`,
    back: "返回登录",
    choose: "设置新密码",
    connect: "关联你的账户",
    whose: (email) => `此链接属于 ${email}。使用后，该账户在所有设备上的登录都将失效。`,
    password: "新密码",
    save: "设置密码",
    done: "密码已设置",
    gone: "此链接已失效",
    goneHint: "它已被使用或已过期。",
    askAgain: "获取新链接",
  },
);

/** Mails a reset link, or says whom to ask for one. */
export function Forgot() {
  const t = useText();
  const entry = useEntryText();
  return (
    <EntryPage title={entry.forgot}>
      <Loaded query={useQuery(instanceQuery)}>
        {({ sign_in }) =>
          sign_in.reset_by_mail && sign_in.passwords ? <AskByMail /> : <p className="text-muted">{t.askAdmin}</p>
        }
      </Loaded>
      <Link to="/sign-in" className="link self-center text-[13px]">
        {t.back}
      </Link>
    </EntryPage>
  );
}

function AskByMail() {
  const t = useText();
  const entry = useEntryText();
  const [email, setEmail] = useState("");
  const ask = useMutation({
    meta: { inline: true },
    mutationFn: (email: string) => api.POST("/api/v1/password-reset", { body: { email, language: language.get() } }),
  });
  if (ask.isSuccess) return <Notice tone="success">{t.sent(ask.variables)}</Notice>;
  return (
    <EntryForm action={t.send} status={ask} onSubmit={() => ask.mutate(email)}>
      <Field label={entry.email}>
        <Input
          type="email"
          autoComplete="username"
          required
          autoFocus
          value={email}
          onChange={(event) => setEmail(event.target.value)}
        />
      </Field>
    </EntryForm>
  );
}

/** The page behind a reset link. */
export function Reset() {
  const t = useText();
  const entry = useEntryText();
  const { token } = useParams({ from: "/reset/$token" });
  const passwords = useInstance()?.sign_in.passwords ?? true;
  const [password, setPassword] = useState("");
  const offer = useQuery({
    queryKey: queryKeys.reset(token),
    staleTime: Infinity,
    queryFn: () => body(api.GET("/api/v1/password-reset", { params: { query: { token } } })),
  });
  const save = useMutation({
    meta: { inline: true },
    mutationFn: () => api.PUT("/api/v1/password-reset", { body: { token, password } }),
  });
  if (save.isSuccess) {
    return (
      <EntryPage title={t.done}>
        <Button asChild variant="primary" size="lg">
          <Link to="/sign-in">{entry.signIn}</Link>
        </Button>
      </EntryPage>
    );
  }
  if ([offer.error, save.error].some((error) => error instanceof ApiError && error.status === 404)) {
    return (
      <EntryPage title={t.gone} description={t.goneHint}>
        <Button asChild size="lg">
          <Link to="/forgot-password">{t.askAgain}</Link>
        </Button>
      </EntryPage>
    );
  }
  return (
    <EntryPage title={passwords ? t.choose : t.connect} description={offer.data && t.whose(offer.data.email)}>
      <Loaded query={offer}>
        {({ email }) => (
          <WaysIn errand={{ reset: token }}>
            <EntryForm action={t.save} status={save} onSubmit={save.mutate}>
              {/* Tells a password manager which entry to update. */}
              <input hidden readOnly autoComplete="username" value={email} />
              <Field label={t.password} hint={entry.passwordHint}>
                <Input
                  type="password"
                  autoComplete="new-password"
                  required
                  autoFocus
                  minLength={8}
                  value={password}
                  onChange={(event) => setPassword(event.target.value)}
                />
              </Field>
            </EntryForm>
          </WaysIn>
        )}
      </Loaded>
    </EntryPage>
  );
}
