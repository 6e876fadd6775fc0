import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { messages } from "@/i18n/language";
import { Switch } from "@/ui/switch";
import { toast } from "@/ui/toast";
import { FormCard, useFormMutation } from "../forms";
import { useCommonText } from "../text";

const useText = messages(
  {
    title: "Two-factor codes",
    require: "Require two-factor codes",
    hint: "A member who has none must set them up before they see this workspace again. API keys and shared reports go on working.",
    lacking: (count: number) => `${count} ${count === 1 ? "member has" : "members have"} none yet.`,
    ownFirst: "Turn on your own first",
  },
  {
    title: "两步验证",
    require: "要求两步验证",
    hint: "尚未开启的成员必须先设置，才能再次访问此工作区。API 密钥和共享报告不受影响。",
    lacking: (count) => `${count} 位成员尚未开启。`,
    ownFirst: "请先为自己开启",
  },
);

/** An owner's switch that makes every member use two-factor codes. */
export function RequireTwoFactor({ members = [] }: { members?: Schemas["Member"][] }) {
  const t = useText();
  const common = useCommonText();
  const { user, workspace } = useSession();
  const [chosen, setChosen] = useState<boolean>();
  const on = chosen ?? workspace.require_two_factor;
  const save = useFormMutation(
    () => api.PATCH("/api/v1/workspace", { body: { require_two_factor: on } }),
    [queryKeys.me, queryKeys.workspace],
    () => toast(common.saved),
  );
  const lacking = members.filter((member) => !member.two_factor).length;
  const ownFirst = (
    <Link to="/settings/$section" params={{ section: "account" }} className="link">
      {t.ownFirst}
    </Link>
  );
  return (
    <FormCard
      title={t.title}
      note={user.two_factor ? lacking > 0 && t.lacking(lacking) : ownFirst}
      disabled={on === workspace.require_two_factor}
      status={save}
      onSubmit={save.mutate}
    >
      <Switch label={t.require} hint={t.hint} disabled={!user.two_factor} checked={on} onCheckedChange={setChosen} />
    </FormCard>
  );
}
