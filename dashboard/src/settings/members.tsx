import { useQuery } from "@tanstack/react-query";
import { UserMinus, UserPen, UserPlus } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { useShellText } from "@/app/text";
import { messages } from "@/i18n/language";
import { Avatar } from "@/ui/avatar";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { MenuItem } from "@/ui/menu";
import { Card, CardHeader } from "@/ui/page";
import { useUiText } from "@/ui/text";
import { Invitations, NewInvitation } from "./invitations";
import { Confirm, useFormMutation } from "./forms";
import { RolePicker } from "./roles";
import { LoadedRows, Row, RowMenu } from "./rows";
import { RequireTwoFactor } from "./security/require";
import { useCommonText } from "./text";

type Member = Schemas["Member"];

const useText = messages(
  {
    title: "Members",
    hint: "The people who can open this workspace.",
    invite: "Invite",
    changeRole: "Change role",
    roleOf: (name: string) => `Role of ${name}`,
    removeTitle: (name: string) => `Remove ${name}?`,
    removeHint: "They lose access at once. The links, API keys and shared reports that they made stay.",
    removed: "Member removed.",
  },
  {
    title: "成员",
    hint: "可以访问此工作区的人。",
    invite: "邀请",
    changeRole: "更改角色",
    roleOf: (name) => `${name} 的角色`,
    removeTitle: (name) => `移除 ${name}？`,
    removeHint: "对方将立即失去访问权限。其创建的链接、API 密钥和共享报告会保留。",
    removed: "已移除成员。",
  },
);

// The member may be the user, so their own role is asked for again too.
const stale = [queryKeys.members, queryKeys.me];

export function Members() {
  const t = useText();
  const common = useCommonText();
  const shell = useShellText();
  const { user, isOwner } = useSession();
  const members = useQuery({ queryKey: queryKeys.members, queryFn: () => body(api.GET("/api/v1/members")) });
  const [inviting, setInviting] = useState(false);
  const [editing, setEditing] = useState<Member>();
  const [removing, setRemoving] = useState<Member>();
  const invite = (
    <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
      {t.invite}
    </Button>
  );
  return (
    <>
      <Card>
        <CardHeader title={t.title} description={t.hint} actions={isOwner && invite} />
        <LoadedRows query={members}>
          {(member) => (
            <Row
              key={member.id}
              lead={<Avatar name={member.name} className="size-9 text-sm" />}
              title={member.name}
              badges={
                <>
                  {member.id === user.id && <Badge>{common.you}</Badge>}
                  {member.two_factor && <Badge tone="success">{common.twoFactor}</Badge>}
                </>
              }
              detail={member.email}
            >
              <span className="px-1 text-[13px] text-muted">{shell.roles[member.role]}</span>
              {isOwner && (
                <RowMenu name={member.name}>
                  <MenuItem icon={UserPen} onSelect={() => setEditing(member)}>
                    {t.changeRole}
                  </MenuItem>
                  <MenuItem danger icon={UserMinus} onSelect={() => setRemoving(member)}>
                    {common.remove}
                  </MenuItem>
                </RowMenu>
              )}
            </Row>
          )}
        </LoadedRows>
      </Card>
      {isOwner && <Invitations />}
      {isOwner && <RequireTwoFactor members={members.data?.items} />}
      {inviting && <NewInvitation onClose={() => setInviting(false)} />}
      {editing && <ChangeRole member={editing} onClose={() => setEditing(undefined)} />}
      {removing && (
        <Confirm
          title={t.removeTitle(removing.name)}
          description={t.removeHint}
          action={common.remove}
          call={() => api.DELETE("/api/v1/members/{id}", { params: { path: { id: removing.id } } })}
          stale={removing.id === user.id ? [queryKeys.me] : stale}
          done={t.removed}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </>
  );
}

function ChangeRole({ member, onClose }: { member: Member; onClose: () => void }) {
  const t = useText();
  const ui = useUiText();
  const [role, setRole] = useState(member.role);
  const save = useFormMutation(
    () => api.PATCH("/api/v1/members/{id}", { params: { path: { id: member.id } }, body: { role } }),
    stale,
    onClose,
  );
  return (
    <FormDialog title={t.roleOf(member.name)} action={ui.save} status={save} onSubmit={save.mutate} onClose={onClose}>
      <RolePicker value={role} onChange={setRole} />
    </FormDialog>
  );
}
