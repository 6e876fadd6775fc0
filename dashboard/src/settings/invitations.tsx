import { useQuery } from "@tanstack/react-query";
import { Mail } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useInstance } from "@/app/session";
import { useShellText } from "@/app/text";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { Card, CardHeader } from "@/ui/page";
import { Empty } from "@/ui/states";
import { Confirm, Reveal, useFormMutation } from "./forms";
import { RolePicker, type Role } from "./roles";
import { LoadedRows, Row, RowIcon } from "./rows";
import { useCommonText } from "./text";

const useText = messages(
  {
    title: "Open invitations",
    none: "No open invitations",
    noneHint: "An invitation is a link that admits one person, within 7 days.",
    unnamed: "Invitation",
    expires: (when: string) => `Expires ${when}`,
    revokeTitle: "Revoke this invitation?",
    revokeHint: "Its link stops working at once.",
    revoked: "Invitation revoked.",
    invite: "Invite someone",
    inviteHint: "This Hoptrail sends no e-mail, so you get a link to pass on yourself.",
    email: "E-mail address",
    emailHint: "Optional. Hoptrail mails the link there. You get it too.",
    mailed: "The invitation is on its way",
    mailedHint: (email: string) => `It goes to ${email}. You can also copy its link now: it is not shown again.`,
    note: "Who is it for?",
    noteHint: "Optional. It helps you tell open invitations apart.",
    create: "Create invitation",
    ready: "Send this link",
    readyHint: "It admits one person, within 7 days. Copy it now: it is not shown again.",
    link: "Invitation link",
  },
  {
    title: "待接受的邀请",
    none: "没有待接受的邀请",
    noneHint: "邀请是一个链接，7 天内有效，仅限一人使用。",
    unnamed: "邀请",
    expires: (when) => `${when} 过期`,
    revokeTitle: "撤销此邀请？",
    revokeHint: "邀请链接将立即失效。",
    revoked: "已撤销邀请。",
    invite: "邀请成员",
    inviteHint: "此 Hoptrail 不发送邮件，你会得到一个链接，请自行转交。",
    email: "邮箱地址",
    emailHint: "可选。Hoptrail 会把链接发到该邮箱，你也会得到链接。",
    mailed: "邀请正在发送",
    mailedHint: (email) => `邀请将发到 ${email}。你也可以立即复制链接，之后不再显示。`,
    note: "邀请谁？",
    noteHint: "可选，便于区分各个邀请。",
    create: "创建邀请",
    ready: "发送此链接",
    readyHint: "7 天内有效，仅限一人使用。请立即复制，之后不再显示。",
    link: "邀请链接",
  },
);

export function Invitations() {
  const t = useText();
  const common = useCommonText();
  const shell = useShellText();
  const format = useFormat();
  const invitations = useQuery({
    queryKey: queryKeys.invitations,
    queryFn: () => body(api.GET("/api/v1/invitations")),
  });
  const [revoking, setRevoking] = useState<Schemas["Invitation"]>();
  return (
    <Card>
      <CardHeader title={t.title} />
      <LoadedRows
        query={invitations}
        rows={1}
        empty={
          <Empty icon={Mail} title={t.none} className="py-8">
            {t.noneHint}
          </Empty>
        }
      >
        {(invitation) => (
          <Row
            key={invitation.id}
            lead={<RowIcon icon={Mail} />}
            title={invitation.note || t.unnamed}
            badges={<Badge>{shell.roles[invitation.role]}</Badge>}
            detail={t.expires(format.dateTime(invitation.expires_at))}
          >
            <Button size="sm" onClick={() => setRevoking(invitation)}>
              {common.revoke}
            </Button>
          </Row>
        )}
      </LoadedRows>
      {revoking && (
        <Confirm
          title={t.revokeTitle}
          description={t.revokeHint}
          action={common.revoke}
          call={() => api.DELETE("/api/v1/invitations/{id}", { params: { path: { id: revoking.id } } })}
          stale={[queryKeys.invitations]}
          done={t.revoked}
          onClose={() => setRevoking(undefined)}
        />
      )}
    </Card>
  );
}

export function NewInvitation({ onClose }: { onClose: () => void }) {
  const t = useText();
  const [note, setNote] = useState("");
  const [email, setEmail] = useState("");
  const mail = useInstance()?.sign_in.reset_by_mail;
  const [role, setRole] = useState<Role>("editor");
  const create = useFormMutation(
    () => body(api.POST("/api/v1/invitations", { body: { role, note, email } })),
    [queryKeys.invitations],
  );
  if (create.data) {
    return (
      <Reveal
        title={email ? t.mailed : t.ready}
        description={email ? t.mailedHint(email) : t.readyHint}
        label={t.link}
        secret={create.data.url}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      title={t.invite}
      description={mail === false && t.inviteHint}
      action={t.create}
      status={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      {mail && (
        <Field label={t.email} hint={t.emailHint}>
          <Input type="email" value={email} onChange={(event) => setEmail(event.target.value)} />
        </Field>
      )}
      <Field label={t.note} hint={t.noteHint}>
        <Input maxLength={100} value={note} onChange={(event) => setNote(event.target.value)} />
      </Field>
      <RolePicker value={role} onChange={setRole} />
    </FormDialog>
  );
}
