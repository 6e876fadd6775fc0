import { useState } from "react";
import { api } from "@/api/client";
import { restartAt, useSession } from "@/app/session";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { Card, CardHeader } from "@/ui/page";
import { useFormMutation } from "./forms";

const useText = messages(
  {
    title: "Delete this workspace",
    hint: "Its links stop working, and its data is erased. This cannot be undone.",
    action: "Delete workspace",
    ask: (name: string) => `Delete ${name}?`,
    effects: [
      "All its links stop redirecting, printed QR codes too. Nobody can use its slugs on the shared domain again.",
      "Its clicks, conversions and audit log are erased. Export first what you want to keep.",
      "Its API keys, shared reports, webhooks and domains are removed.",
      "Its members keep their accounts, and their other workspaces.",
    ],
    type: "Type the workspace’s name to confirm",
  },
  {
    title: "删除此工作区",
    hint: "其链接将失效，数据将被清除。此操作无法撤销。",
    action: "删除工作区",
    ask: (name) => `删除 ${name}？`,
    effects: [
      "所有链接将停止跳转，已印刷的二维码也不例外。它在共用域名上的短码，任何人都无法再使用。",
      "点击、转化和审计日志将被清除。请先导出需要保留的内容。",
      "API 密钥、共享报告、Webhook 和域名将被移除。",
      "成员的账户及其他工作区不受影响。",
    ],
    type: "输入工作区名称以确认",
  },
);

export function DeleteWorkspace() {
  const t = useText();
  const [asking, setAsking] = useState(false);
  if (!useSession().isOwner) return null;
  const action = (
    <Button variant="danger" onClick={() => setAsking(true)}>
      {t.action}
    </Button>
  );
  return (
    <Card className="*:border-b-0">
      <CardHeader title={t.title} description={t.hint} actions={action} />
      {asking && <Question onClose={() => setAsking(false)} />}
    </Card>
  );
}

function Question({ onClose }: { onClose: () => void }) {
  const t = useText();
  const { workspace } = useSession();
  const [name, setName] = useState("");
  const remove = useFormMutation(
    () => api.DELETE("/api/v1/workspaces/{id}", { params: { path: { id: workspace.id } }, body: { name } }),
    [],
    () => restartAt("/"),
  );
  return (
    <FormDialog
      danger
      title={t.ask(workspace.name)}
      action={t.action}
      status={{ isPending: remove.isPending || remove.isSuccess, error: remove.error }}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <ul className="flex list-disc flex-col gap-1 pl-5 text-muted">
        {t.effects.map((effect) => (
          <li key={effect}>{effect}</li>
        ))}
      </ul>
      <Field label={t.type}>
        <Input
          required
          autoComplete="off"
          autoCapitalize="none"
          value={name}
          onChange={(e) => setName(e.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
