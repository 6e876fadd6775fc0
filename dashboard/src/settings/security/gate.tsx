import type { Schemas } from "@/api/client";
import { EntryPage } from "@/app/appearance";
import { useSignOut } from "@/app/menus";
import { restartAt } from "@/app/session";
import { useShellText } from "@/app/text";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { Enrol } from "./enrol";

const useText = messages(
  {
    title: "Turn on two-factor codes",
    hint: (workspace: string) => `${workspace} asks its members for a code from their phone at each sign-in.`,
    setUp: "Set up",
    open: (workspace: string) => `Open ${workspace}`,
  },
  {
    title: "请开启两步验证",
    hint: (workspace) => `${workspace} 要求成员每次登录时输入手机上的验证码。`,
    setUp: "设置",
    open: (workspace) => `打开 ${workspace}`,
  },
);

interface GateProps {
  workspace: Schemas["Membership"];
  all: Schemas["Membership"][];
  enrolling: boolean;
  onEnrolling: (enrolling: boolean) => void;
}

/** Stands in for a workspace that requires two-factor codes, until the user has them. */
export default function Gate({ workspace, all, enrolling, onEnrolling }: GateProps) {
  const t = useText();
  const shell = useShellText();
  const signOut = useSignOut();
  return (
    <EntryPage title={t.title} description={t.hint(workspace.name)}>
      <Button variant="primary" size="lg" onClick={() => onEnrolling(true)}>
        {t.setUp}
      </Button>
      {all
        .filter((each) => !each.require_two_factor)
        .map(({ id, name }) => (
          <Button key={id} onClick={() => restartAt(`/links?workspace=${id}`)}>
            <span className="truncate">{t.open(name)}</span>
          </Button>
        ))}
      <Button variant="ghost" onClick={() => signOut.mutate()}>
        {shell.signOut}
      </Button>
      {enrolling && <Enrol onClose={() => onEnrolling(false)} />}
    </EntryPage>
  );
}
