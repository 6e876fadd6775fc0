import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { useState, type ChangeEvent } from "react";
import { api, body } from "@/api/client";
import { ApiError } from "@/api/problem";
import { queryKeys } from "@/api/query-keys";
import { EntryPage } from "@/app/appearance";
import { meQuery, restartAt } from "@/app/session";
import { useShellText } from "@/app/text";
import { useEntryText } from "@/entry/text";
import { WaysIn } from "@/entry/ways-in";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/notice";
import { Failed, Loading } from "@/ui/states";

const useText = messages(
  {
    invitation: "Invitation",
    gone: "This invitation is no longer open",
    goneHint: "It has been used, was revoked or has expired. Ask whoever sent it for a new one.",
    open: "Open Hoptrail",
    join: (workspace: string) => `Join ${workspace}`,
    as: {
      viewer: "You are invited as a viewer, to see its links and statistics.",
      editor: "You are invited as an editor, to create links and see their statistics.",
      owner: "You are invited as an owner, to manage its links and its team.",
    },
    signedIn: (email: string) => `You are signed in as ${email}.`,
    member: "You already belong to this workspace. The invitation stays open for someone else.",
    accept: "Accept invitation",
    create: "Create account and join",
    haveAccount: "Already have an account?",
  },
  {
    invitation: "邀请",
    gone: "此邀请已失效",
    goneHint: "它已被使用、撤销或已过期。请向邀请人索取新的链接。",
    open: "打开 Hoptrail",
    join: (workspace) => `加入 ${workspace}`,
    as: {
      viewer: "你受邀成为查看者，可查看链接和统计。",
      editor: "你受邀成为编辑者，可创建链接并查看统计。",
      owner: "你受邀成为所有者，可管理链接和团队。",
    },
    signedIn: (email) => `你当前以 ${email} 登录。`,
    member: "你已是此工作区的成员。此邀请仍可供他人使用。",
    accept: "接受邀请",
    create: "创建账户并加入",
    haveAccount: "已有账户？",
  },
);

interface Step {
  token: string;
  onJoined: () => void;
}

/** The page behind an invitation's link. */
export function Invite() {
  const t = useText();
  const { token } = useParams({ from: "/invite/$token" });
  const me = useQuery(meQuery);
  const offer = useQuery({
    queryKey: queryKeys.invitation(token),
    queryFn: () => body(api.GET("/api/v1/invitation", { params: { query: { token } } })),
  });
  const home = (
    <Button asChild size="lg">
      <Link to="/">{t.open}</Link>
    </Button>
  );
  if (offer.error instanceof ApiError && offer.error.status === 404) {
    return (
      <EntryPage title={t.gone} description={t.goneHint}>
        {home}
      </EntryPage>
    );
  }
  if (!offer.data || me.data === undefined) {
    const error = offer.error ?? me.error;
    return (
      <EntryPage title={t.invitation}>
        {error ? <Failed error={error} retry={() => location.reload()} /> : <Loading className="p-0" />}
      </EntryPage>
    );
  }
  const { workspace, role } = offer.data;
  const joined = `/links?workspace=${workspace.id}`;
  const step = { token, onJoined: () => restartAt(joined) };
  return (
    <EntryPage title={t.join(workspace.name)} description={t.as[role]}>
      {!me.data ? (
        <WaysIn errand={{ invitation: token, next: joined }}>
          <SignUp {...step} />
        </WaysIn>
      ) : me.data.workspaces.some(({ id }) => id === workspace.id) ? (
        <>
          <Notice>{t.member}</Notice>
          {home}
        </>
      ) : (
        <Join {...step} email={me.data.user.email} />
      )}
    </EntryPage>
  );
}

function Join({ token, email, onJoined }: Step & { email: string }) {
  const t = useText();
  const shell = useShellText();
  const join = useMutation({
    meta: { inline: true },
    mutationFn: () => api.POST("/api/v1/invitation/join", { body: { token } }),
    onSuccess: onJoined,
  });
  const signOut = useMutation({ mutationFn: () => api.DELETE("/api/v1/session"), onSuccess: () => location.reload() });
  return (
    <>
      <ErrorNotice error={join.error} />
      <Button variant="primary" size="lg" busy={join.isPending || join.isSuccess} onClick={() => join.mutate()}>
        {t.accept}
      </Button>
      <p className="text-center text-[13px] wrap-anywhere text-muted">
        {t.signedIn(email)}{" "}
        <button type="button" className="link" onClick={() => signOut.mutate()}>
          {shell.signOut}
        </button>
      </p>
    </>
  );
}

function SignUp({ token, onJoined }: Step) {
  const t = useText();
  const entry = useEntryText();
  const [user, setUser] = useState({ name: "", email: "", password: "" });
  const bind = (key: keyof typeof user) => ({
    required: true,
    value: user[key],
    onChange: (event: ChangeEvent<HTMLInputElement>) => setUser({ ...user, [key]: event.target.value }),
  });
  const signUp = useMutation({
    meta: { inline: true },
    mutationFn: () => api.POST("/api/v1/invitation/sign-up", { body: { ...user, token } }),
    onSuccess: onJoined,
  });
  return (
    <form
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        signUp.mutate();
      }}
    >
      <Field label={entry.name}>
        <Input autoComplete="name" maxLength={100} autoFocus {...bind("name")} />
      </Field>
      <Field label={entry.email}>
        <Input type="email" autoComplete="username" {...bind("email")} />
      </Field>
      <Field label={entry.password} hint={entry.passwordHint}>
        <Input type="password" autoComplete="new-password" minLength={8} {...bind("password")} />
      </Field>
      <ErrorNotice error={signUp.error} />
      <Button type="submit" variant="primary" size="lg" busy={signUp.isPending || signUp.isSuccess} className="mt-1">
        {t.create}
      </Button>
      <p className="text-center text-[13px] text-muted">
        {t.haveAccount}{" "}
        <Link to="/sign-in" search={{ next: `/invite/${token}` }} className="link">
          {entry.signIn}
        </Link>
      </p>
    </form>
  );
}
