import { AtSign, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { useShellText } from "@/app/text";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Field, Input, Select } from "@/ui/field";
import { MenuItem } from "@/ui/menu";
import { Card, CardHeader } from "@/ui/page";
import { Confirm, useFormMutation } from "../forms";
import { RolePicker, type Role } from "../roles";
import { Row, RowIcon, RowMenu, Rows } from "../rows";
import { useCommonText } from "../text";

type MailDomain = Schemas["MailDomain"];

const useText = messages(
  {
    title: "Mail domains",
    hint: "Anyone with a verified address at one of these joins by single sign-on, with no invitation.",
    none: "None yet, so people need an invitation.",
    add: "Let a domain in",
    domain: "Mail domain",
    domainHint: "Only your organisation’s own. A public one, such as gmail.com, could let anyone in.",
    workspaceHint: "One that you own.",
    removeTitle: (domain: string) => `Stop letting ${domain} in?`,
    removeHint: "Those who have joined stay members.",
    removed: "Domain removed.",
  },
  {
    title: "邮箱域名",
    hint: "邮箱属于这些域名且已验证的人，无需邀请即可通过单点登录加入。",
    none: "还没有域名，加入需要邀请。",
    add: "允许域名加入",
    domain: "邮箱域名",
    domainHint: "请只填写你所在组织的域名。gmail.com 等公共域名可能让任何人加入。",
    workspaceHint: "须是你拥有的工作区。",
    removeTitle: (domain) => `不再允许 ${domain} 加入？`,
    removeHint: "已加入的人仍是成员。",
    removed: "已移除域名。",
  },
);

export function MailDomains({ domains }: { domains: MailDomain[] }) {
  const t = useText();
  const common = useCommonText();
  const shell = useShellText();
  const [adding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<MailDomain>();
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      {t.add}
    </Button>
  );
  return (
    <Card>
      <CardHeader title={t.title} description={t.hint} actions={add} />
      {domains.length === 0 && <p className="px-4 py-3 text-[13px] text-muted">{t.none}</p>}
      <Rows>
        {domains.map((each) => (
          <Row
            key={each.id}
            lead={<RowIcon icon={AtSign} />}
            title={each.mail_domain}
            detail={`${each.workspace.name} · ${shell.roles[each.role]}`}
          >
            <RowMenu name={each.mail_domain}>
              <MenuItem danger icon={Trash2} onSelect={() => setRemoving(each)}>
                {common.remove}
              </MenuItem>
            </RowMenu>
          </Row>
        ))}
      </Rows>
      {adding && <NewMailDomain onClose={() => setAdding(false)} />}
      {removing && (
        <Confirm
          title={t.removeTitle(removing.mail_domain)}
          description={t.removeHint}
          action={common.remove}
          call={() => api.DELETE("/api/v1/admin/mail-domains/{id}", { params: { path: { id: removing.id } } })}
          stale={[queryKeys.signInPolicy]}
          done={t.removed}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </Card>
  );
}

function NewMailDomain({ onClose }: { onClose: () => void }) {
  const t = useText();
  const shell = useShellText();
  const { workspace, workspaces, isOwner } = useSession();
  const owned = workspaces.filter(({ role }) => role === "owner");
  const [domain, setDomain] = useState("");
  const [into, setInto] = useState(isOwner ? workspace.id : (owned[0]?.id ?? ""));
  const [role, setRole] = useState<Role>("viewer");
  const save = useFormMutation(
    () => api.POST("/api/v1/admin/mail-domains", { body: { mail_domain: domain, workspace_id: into, role } }),
    [queryKeys.signInPolicy],
    onClose,
  );
  return (
    <FormDialog title={t.add} action={t.add} status={save} onSubmit={save.mutate} onClose={onClose}>
      <Field label={t.domain} hint={t.domainHint}>
        <Input
          required
          maxLength={254}
          autoCapitalize="none"
          placeholder="example.com"
          value={domain}
          onChange={(event) => setDomain(event.target.value)}
        />
      </Field>
      <Field label={shell.workspace} hint={t.workspaceHint}>
        <Select required value={into} onChange={(event) => setInto(event.target.value)}>
          {owned.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <RolePicker value={role} onChange={setRole} />
    </FormDialog>
  );
}
