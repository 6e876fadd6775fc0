import { useQuery } from "@tanstack/react-query";
import { KeyRound, Shield, ShieldOff, Smartphone, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Avatar } from "@/ui/avatar";
import { Badge } from "@/ui/badge";
import { MenuItem } from "@/ui/menu";
import { Card, CardHeader } from "@/ui/page";
import { useUiText } from "@/ui/text";
import { Confirm } from "../forms";
import { LoadedRows, Row, RowMenu } from "../rows";
import { useCommonText } from "../text";
import { RemoveTwoFactor, ResetLink, useRescueText } from "./rescue";

type User = Schemas["InstanceUser"];

const useText = messages(
  {
    title: "Users",
    hint: "Everyone with an account here, in any workspace.",
    admin: "Admin",
    signedIn: (when: string) => `Last sign-in ${when}`,
    promote: "Make admin",
    promoteTitle: (name: string) => `Make ${name} an admin?`,
    promoteHint: "An admin can take down any link, delete old clicks and download a backup of every workspace.",
    demote: "Remove admin rights",
    demoteTitle: (name: string) => `Remove the admin rights of ${name}?`,
    demoteHint: "They keep their roles in their workspaces.",
    deleteTitle: (name: string) => `Delete the account of ${name}?`,
    deleteHint: "They are signed out and leave every workspace. Their links stay. This cannot be undone.",
    deleted: "Account deleted.",
  },
  {
    title: "用户",
    hint: "此实例所有工作区中的全部账户。",
    admin: "管理员",
    signedIn: (when) => `最近登录：${when}`,
    promote: "设为管理员",
    promoteTitle: (name) => `将 ${name} 设为管理员？`,
    promoteHint: "管理员可以下架任何链接、删除旧点击，并下载包含所有工作区的备份。",
    demote: "取消管理员权限",
    demoteTitle: (name) => `取消 ${name} 的管理员权限？`,
    demoteHint: "其在各工作区中的角色不变。",
    deleteTitle: (name) => `删除 ${name} 的账户？`,
    deleteHint: "对方将退出登录并离开所有工作区，其链接会保留。此操作无法撤销。",
    deleted: "已删除账户。",
  },
);

export function AllUsers() {
  const t = useText();
  const ui = useUiText();
  const common = useCommonText();
  const rescue = useRescueText();
  const format = useFormat();
  const me = useSession().user;
  const users = useQuery({ queryKey: queryKeys.users, queryFn: () => body(api.GET("/api/v1/admin/users")) });
  const [toggling, setToggling] = useState<User>();
  const [deleting, setDeleting] = useState<User>();
  const [resetting, setResetting] = useState<User>();
  const [phoneless, setPhoneless] = useState<User>();
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} />
      <LoadedRows query={users}>
        {(user) => (
          <Row
            key={user.id}
            lead={<Avatar name={user.name} className="size-9 text-sm" />}
            title={user.name}
            badges={
              <>
                {user.admin && <Badge tone="accent">{t.admin}</Badge>}
                {user.id === me.id && <Badge>{common.you}</Badge>}
                {user.two_factor && (
                  <Badge tone="success" className="max-sm:hidden">
                    {common.twoFactor}
                  </Badge>
                )}
              </>
            }
            detail={user.email}
          >
            {user.signed_in_at && (
              <span className="px-1 text-[13px] text-muted max-sm:hidden">
                {t.signedIn(format.date(user.signed_in_at))}
              </span>
            )}
            <RowMenu name={user.name}>
              <MenuItem icon={user.admin ? ShieldOff : Shield} onSelect={() => setToggling(user)}>
                {user.admin ? t.demote : t.promote}
              </MenuItem>
              <MenuItem icon={KeyRound} onSelect={() => setResetting(user)}>
                {rescue.make}
              </MenuItem>
              {user.two_factor && user.id !== me.id && (
                <MenuItem icon={Smartphone} onSelect={() => setPhoneless(user)}>
                  {rescue.remove}
                </MenuItem>
              )}
              <MenuItem danger icon={Trash2} disabled={user.id === me.id} onSelect={() => setDeleting(user)}>
                {ui.delete}
              </MenuItem>
            </RowMenu>
          </Row>
        )}
      </LoadedRows>
      {resetting && <ResetLink user={resetting} onClose={() => setResetting(undefined)} />}
      {phoneless && <RemoveTwoFactor user={phoneless} onClose={() => setPhoneless(undefined)} />}
      {toggling && (
        <Confirm
          title={(toggling.admin ? t.demoteTitle : t.promoteTitle)(toggling.name)}
          description={toggling.admin ? t.demoteHint : t.promoteHint}
          action={toggling.admin ? t.demote : t.promote}
          call={() =>
            api.PATCH("/api/v1/admin/users/{id}", {
              params: { path: { id: toggling.id } },
              body: { admin: !toggling.admin },
            })
          }
          stale={[toggling.id === me.id ? queryKeys.me : queryKeys.users]}
          done={common.saved}
          onClose={() => setToggling(undefined)}
        />
      )}
      {deleting && (
        <Confirm
          title={t.deleteTitle(deleting.name)}
          description={t.deleteHint}
          action={ui.delete}
          call={() => api.DELETE("/api/v1/admin/users/{id}", { params: { path: { id: deleting.id } } })}
          stale={[queryKeys.users]}
          done={t.deleted}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </Card>
  );
}
