import { useMutation, useQuery } from "@tanstack/react-query";
import { CreditCard, KeyRound, ShoppingBag, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, queries, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useInstance } from "@/app/session";
import { useFormat } from "@/i18n/format";
import { messages } from "@/i18n/language";
import { Button } from "@/ui/button";
import { CopyInput } from "@/ui/copy";
import { FormDialog } from "@/ui/dialog";
import { Field, Input } from "@/ui/field";
import { MenuItem } from "@/ui/menu";
import { Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Loaded } from "@/ui/states";
import { Switch } from "@/ui/switch";
import { useUiText } from "@/ui/text";
import { Confirm, useFormMutation } from "./forms";
import { RowMenu } from "./rows";
import { ReceivedEvents } from "./sales-events";
import { useCommonText } from "./text";

type Integration = Schemas["Integration"];

const kinds = {
  stripe: {
    name: "Stripe",
    icon: CreditCard,
    events: [
      "checkout.session.completed",
      "checkout.session.async_payment_succeeded",
      "invoice.paid",
      "invoice_payment.paid",
      "refund.created",
      "refund.updated",
      "refund.failed",
    ],
  },
  shopify: { name: "Shopify", icon: ShoppingBag, events: ["Order payment", "Refund create", "Transaction create"] },
};

const useText = messages(
  {
    script: "Script for your site",
    scriptHint:
      "Put it on every page. It remembers the click, and hands it to Stripe’s payment links and Shopify’s cart. It works for links that track conversions.",
    tag: "Script tag",
    consent: "Wait for consent",
    consentHint: 'It stores and sends nothing until your banner calls hoptrail("consent").',
    title: "Stripe and Shopify",
    hint: "Sales, renewals and refunds are credited to the click that brought the customer.",
    connect: (name: string) => `Connect ${name}`,
    added: (when: string) => `Added ${when}`,
    url: "Webhook URL",
    steps: {
      stripe: "In Stripe, open Developers → Webhooks, and add a destination with this URL and these events:",
      shopify: "In Shopify, open Settings → Notifications → Webhooks, and add this URL as JSON for each of these:",
    },
    unreachable: (name: string) =>
      `${name} needs a public HTTPS address. Publish the dashboard, and set --admin-url to its address.`,
    noSecret: "Events are refused until you paste the signing secret.",
    rejected: (when: string) =>
      `A request with a wrong signature was refused (${when}). If sales are missing, check the secret and this server’s clock.`,
    paste: "Paste secret",
    change: "Change secret",
    secret: "Signing secret",
    secretHint: {
      stripe: "Stripe shows it once the destination is added. It starts with whsec_. It is not shown here again.",
      shopify: "Shopify shows it below the list of webhooks. It is not shown here again.",
    },
    removeTitle: (name: string) => `Remove ${name}?`,
    removeHint: "Its URL stops working, and its list of events is deleted. The sales that it counted stay.",
    removed: "Integration removed.",
  },
  {
    script: "网站脚本",
    scriptHint: "请放入每个页面。它会记住点击，并传给 Stripe 付款链接和 Shopify 购物车。仅对跟踪转化的链接有效。",
    tag: "脚本标签",
    consent: "等待访客同意",
    consentHint: '在同意横幅调用 hoptrail("consent") 之前，不保存也不发送任何内容。',
    title: "Stripe 和 Shopify",
    hint: "销售、续费和退款会归到带来该客户的点击上。",
    connect: (name) => `连接 ${name}`,
    added: (when) => `添加于 ${when}`,
    url: "Webhook 网址",
    steps: {
      stripe: "在 Stripe 中打开“开发人员 → Webhook”，用此网址和以下事件添加接收端：",
      shopify: "在 Shopify 中打开“设置 → 通知 → Webhook”，为以下每个事件添加此网址，格式选 JSON：",
    },
    unreachable: (name) => `${name} 需要公开的 HTTPS 地址。请发布控制台，并将 --admin-url 设为它的地址。`,
    noSecret: "粘贴签名密钥之前，事件都会被拒绝。",
    rejected: (when) => `有请求因签名错误被拒绝（${when}）。如果缺少销售记录，请检查密钥和服务器时钟。`,
    paste: "粘贴密钥",
    change: "更换密钥",
    secret: "签名密钥",
    secretHint: {
      stripe: "添加接收端后 Stripe 会显示它，以 whsec_ 开头。之后此处不再显示。",
      shopify: "Shopify 在 Webhook 列表下方显示它。之后此处不再显示。",
    },
    removeTitle: (name) => `移除 ${name}？`,
    removeHint: "它的网址将失效，事件列表将被删除。已计入的销售会保留。",
    removed: "已移除集成。",
  },
);

export function Sales() {
  const t = useText();
  const integrations = useQuery({
    queryKey: queryKeys.integrations,
    queryFn: () => body(api.GET("/api/v1/integrations")),
    refetchInterval: 10_000,
  });
  return (
    <>
      <Script />
      <Card>
        <CardHeader title={t.title} description={t.hint} />
        <div className="flex flex-wrap items-start gap-2 p-4">
          <Connect kind="stripe" />
          <Connect kind="shopify" />
        </div>
      </Card>
      <Loaded query={integrations}>
        {({ items }) => items.toReversed().map((each) => <Connected key={each.id} integration={each} />)}
      </Loaded>
    </>
  );
}

function Script() {
  const t = useText();
  const instance = useInstance();
  const [consent, setConsent] = useState(false);
  if (!instance) return null;
  const tag = `<script defer src="${instance.base_url}/.hop.js"${consent ? ' data-consent="wait"' : ""}></script>`;
  return (
    <Card>
      <CardHeader title={t.script} description={t.scriptHint} />
      <div className="flex flex-col gap-4 p-4">
        <Field label={t.tag}>
          <CopyInput value={tag} />
        </Field>
        <Switch label={t.consent} hint={t.consentHint} checked={consent} onCheckedChange={setConsent} />
      </div>
    </Card>
  );
}

function Connect({ kind }: { kind: Integration["kind"] }) {
  const t = useText();
  const create = useMutation({
    mutationFn: () => api.POST("/api/v1/integrations", { body: { kind } }),
    onSuccess: () => queries.invalidateQueries({ queryKey: queryKeys.integrations }),
  });
  return (
    <Button icon={kinds[kind].icon} busy={create.isPending} onClick={() => create.mutate()}>
      {t.connect(kinds[kind].name)}
    </Button>
  );
}

function Connected({ integration }: { integration: Integration }) {
  const t = useText();
  const common = useCommonText();
  const format = useFormat();
  const [open, setOpen] = useState<"secret" | "remove">();
  const close = () => setOpen(undefined);
  const { id, kind, url } = integration;
  const { name, events } = kinds[kind];
  const menu = (
    <RowMenu name={name}>
      <MenuItem icon={KeyRound} onSelect={() => setOpen("secret")}>
        {integration.has_secret ? t.change : t.paste}
      </MenuItem>
      <MenuItem danger icon={Trash2} onSelect={() => setOpen("remove")}>
        {common.remove}
      </MenuItem>
    </RowMenu>
  );
  const paste = (
    <Button size="sm" onClick={() => setOpen("secret")}>
      {t.paste}
    </Button>
  );
  return (
    <Card>
      <CardHeader title={name} description={t.added(format.dateTime(integration.created_at))} actions={menu} />
      <div className="flex flex-col gap-3 border-b p-4">
        <Field label={t.url}>
          <CopyInput value={url} />
        </Field>
        <p className="text-[13px] text-muted">{t.steps[kind]}</p>
        <ul className="flex flex-wrap gap-1.5">
          {events.map((event) => (
            <li key={event} className="rounded-md bg-subtle px-1.5 py-0.5 font-mono text-xs wrap-anywhere">
              {event}
            </li>
          ))}
        </ul>
        {!url.startsWith("https:") && <Notice tone="warning">{t.unreachable(name)}</Notice>}
        {!integration.has_secret && (
          <Notice tone="warning" action={paste}>
            {t.noSecret}
          </Notice>
        )}
        {integration.rejected_at && <Notice tone="warning">{t.rejected(format.ago(integration.rejected_at))}</Notice>}
      </div>
      <ReceivedEvents integration={id} />
      {open === "secret" && <SecretForm integration={integration} onClose={close} />}
      {open === "remove" && (
        <Confirm
          title={t.removeTitle(name)}
          description={t.removeHint}
          action={common.remove}
          call={() => api.DELETE("/api/v1/integrations/{id}", { params: { path: { id } } })}
          stale={[queryKeys.integrations]}
          done={t.removed}
          onClose={close}
        />
      )}
    </Card>
  );
}

function SecretForm({
  integration: { id, kind, has_secret },
  onClose,
}: {
  integration: Integration;
  onClose: () => void;
}) {
  const t = useText();
  const ui = useUiText();
  const [secret, setSecret] = useState("");
  const save = useFormMutation(
    () => api.PATCH("/api/v1/integrations/{id}", { params: { path: { id } }, body: { secret } }),
    [queryKeys.integrations],
    onClose,
  );
  return (
    <FormDialog
      title={has_secret ? t.change : t.paste}
      action={ui.save}
      status={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <Field label={t.secret} hint={t.secretHint[kind]}>
        <Input
          required
          autoComplete="off"
          spellCheck={false}
          className="font-mono"
          value={secret}
          onChange={(e) => setSecret(e.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
