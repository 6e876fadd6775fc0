import { LogOut, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { NewWorkspace } from "@/app/menus";
import { useSession } from "@/app/session";
import { useShellText } from "@/app/text";
import { messages } from "@/i18n/language";
import { Avatar } from "@/ui/avatar";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Field, Input } from "@/ui/field";
import { MenuItem } from "@/ui/menu";
import { Card, CardHeader } from "@/ui/page";
import { toast } from "@/ui/toast";
import { Currency } from "./currency";
import { DeleteWorkspace } from "./delete-workspace";
import { Confirm, FormCard, useFormMutation } from "./forms";
import { OwnTraffic } from "./own-traffic";
import { Row, RowMenu, Rows } from "./rows";
import { useCommonText } from "./text";
import { TrackingDefault } from "./tracking";

const useText = messages(
  {
    title: "Workspace",
    hint: "Members see this name, and so do the readers of shared reports.",
    name: "Workspace name",
    ownersOnly: "Only an owner can change this.",
    yours: "Your workspaces",
    yoursHint: "Each has its own links, statistics, domains and members.",
    current: "Current",
    leave: "Leave",
    leaveTitle: (name: string) => `Leave ${name}?`,
    leaveHint: "Your links stay in the workspace. To come back you will need a new invitation.",
    left: "You have left the workspace.",
  },
  {
    title: "工作区",
    hint: "成员和共享报告的读者都会看到此名称。",
    name: "工作区名称",
    ownersOnly: "仅所有者可以修改。",
    yours: "你的工作区",
    yoursHint: "每个工作区都有独立的链接、统计、域名和成员。",
    current: "当前",
    leave: "退出",
    leaveTitle: (name) => `退出 ${name}？`,
    leaveHint: "你创建的链接会留在工作区中。再次加入需要新的邀请。",
    left: "你已退出该工作区。",
  },
);

export function Workspace() {
  const t = useText();
  const common = useCommonText();
  const { workspace, isOwner } = useSession();
  const [name, setName] = useState(workspace.name);
  const save = useFormMutation(
    () => api.PATCH("/api/v1/workspace", { body: { name } }),
    [queryKeys.me],
    () => toast(common.saved),
  );
  return (
    <>
      <FormCard
        title={t.title}
        description={t.hint}
        note={!isOwner && t.ownersOnly}
        disabled={!isOwner || name.trim() === workspace.name}
        status={save}
        onSubmit={save.mutate}
      >
        <Field label={t.name}>
          <Input required maxLength={100} disabled={!isOwner} value={name} onChange={(e) => setName(e.target.value)} />
        </Field>
      </FormCard>
      <TrackingDefault />
      <Currency />
      <OwnTraffic />
      <Memberships />
      <DeleteWorkspace />
    </>
  );
}

function Memberships() {
  const t = useText();
  const shell = useShellText();
  const { user, workspace, workspaces } = useSession();
  const [creating, setCreating] = useState(false);
  const [leaving, setLeaving] = useState<typeof workspace>();
  const create = (
    <Button icon={Plus} onClick={() => setCreating(true)}>
      {shell.newWorkspace}
    </Button>
  );
  return (
    <Card>
      <CardHeader title={t.yours} description={t.yoursHint} actions={user.admin && create} />
      <Rows>
        {workspaces.map((each) => (
          <Row
            key={each.id}
            lead={<Avatar name={each.name} className="size-9 rounded-lg text-sm" />}
            title={each.name}
            badges={each.id === workspace.id && <Badge tone="accent">{t.current}</Badge>}
            detail={shell.roles[each.role]}
          >
            <RowMenu name={each.name}>
              <MenuItem danger icon={LogOut} onSelect={() => setLeaving(each)}>
                {t.leave}
              </MenuItem>
            </RowMenu>
          </Row>
        ))}
      </Rows>
      {creating && <NewWorkspace onClose={() => setCreating(false)} />}
      {leaving && (
        <Confirm
          title={t.leaveTitle(leaving.name)}
          description={t.leaveHint}
          action={t.leave}
          call={() => api.DELETE("/api/v1/me/workspaces/{id}", { params: { path: { id: leaving.id } } })}
          stale={[queryKeys.me]}
          done={t.left}
          onClose={() => setLeaving(undefined)}
        />
      )}
    </Card>
  );
}
