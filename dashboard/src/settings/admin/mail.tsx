import { useQuery } from "@tanstack/react-query";
import { Mail as MailIcon } from "lucide-react";
import { useState } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { language, messages } from "@/i18n/language";
import { Badge } from "@/ui/badge";
import { Field, Input } from "@/ui/field";
import { Card, CardHeader } from "@/ui/page";
import { Empty, Loaded } from "@/ui/states";
import { toast } from "@/ui/toast";
import { FormCard, useFormMutation } from "../forms";
import { Row, RowIcon, Rows } from "../rows";

const useText = messages(
  {
    off: "This Hoptrail sends no e-mail",
    offHint:
      "Invitations and password resets are links that you pass on, and reports and alerts go only to chats and webhooks. To turn mail on, start Hoptrail with:",
    title: "Mail server",
    through: (server: string, from: string) => `Mail goes through ${server}, from ${from}.`,
    to: "Send a test to",
    test: "Send a test",
    tested: "The mail server took the test.",
    latest: "Latest mail",
    latestHint: "What the server does not take is tried again for three days.",
    none: "Nothing was mailed in the last week",
    states: { pending: "Waiting", delivered: "Handed over", failed: "Failed", dropped: "Dropped" },
    types: { invitation: "Invitation", reset: "Password reset", report: "Report", alert: "Alert" },
  },
  {
    off: "此 Hoptrail 不发送邮件",
    offHint:
      "邀请和重置密码的链接需要手动转交，报告和提醒只能发到群聊和 Webhook。要开启邮件，请在启动 Hoptrail 时加上：",
    title: "邮件服务器",
    through: (server, from) => `邮件通过 ${server} 发送，发件人为 ${from}。`,
    to: "测试邮件的收件人",
    test: "发送测试邮件",
    tested: "邮件服务器已接收测试邮件。",
    latest: "最近的邮件",
    latestHint: "服务器未接收的邮件会在三天内重试。",
    none: "最近一周没有发送邮件",
    states: { pending: "等待中", delivered: "已移交", failed: "失败", dropped: "已丢弃" },
    types: { invitation: "邀请", reset: "重置密码", report: "报告", alert: "提醒" },
  },
);

const tones = { pending: "warning", delivered: "success", failed: "danger", dropped: "danger" } as const;

export function Mail() {
  const t = useText();
  const types: Record<string, string> = t.types;
  const format = useFormat();
  const [email, setEmail] = useState(useSession().user.email);
  const status = useQuery({
    queryKey: queryKeys.mail,
    queryFn: () => body(api.GET("/api/v1/admin/mail")),
    refetchInterval: 10_000,
  });
  const test = useFormMutation(
    () => api.POST("/api/v1/admin/mail/test", { body: { email, language: language.get() } }),
    [],
    () => toast(t.tested),
  );
  return (
    <Loaded query={status}>
      {({ server, from, letters }) =>
        server && from ? (
          <>
            <FormCard
              title={t.title}
              description={t.through(server, from)}
              action={t.test}
              status={test}
              onSubmit={test.mutate}
            >
              <Field label={t.to}>
                <Input type="email" required value={email} onChange={(event) => setEmail(event.target.value)} />
              </Field>
            </FormCard>
            <Card>
              <CardHeader title={t.latest} description={t.latestHint} />
              {letters.length === 0 && <Empty icon={MailIcon} title={t.none} className="py-8" />}
              <Rows>
                {letters.map(({ id, to, type, state, error, queued_at }) => (
                  <Row
                    key={id}
                    lead={<RowIcon icon={MailIcon} />}
                    title={to}
                    badges={<Badge tone={tones[state]}>{t.states[state]}</Badge>}
                    detail={[types[type] ?? type, format.dateTime(queued_at), error].filter(Boolean).join(" · ")}
                  />
                ))}
              </Rows>
            </Card>
          </>
        ) : (
          <Card>
            <Empty icon={MailIcon} title={t.off}>
              {t.offHint}
              <code className="mt-3 block text-xs wrap-anywhere text-ink">
                --smtp smtp://user:password@host:587
                <br />
                --mail-from links@example.com
              </code>
            </Empty>
          </Card>
        )
      }
    </Loaded>
  );
}
