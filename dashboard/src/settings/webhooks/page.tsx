import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound, MessageSquare, Pencil, Plus, Power, Send, Trash2, Webhook as WebhookIcon } from "lucide-react";
import { useState } from "react";
import { api, body, queries } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useFormat } from "@/i18n/format";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { MenuItem } from "@/ui/menu";
import { Notice } from "@/ui/notice";
import { Card, CardHeader } from "@/ui/page";
import { Empty } from "@/ui/states";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { Confirm, useFormMutation } from "../forms";
import { LoadedRows, Row, RowIcon, RowMenu } from "../rows";
import { useCommonText } from "../text";
import { NewSecret, WebhookForm } from "./form";
import { MessageLanguage } from "./language";
import { Log } from "./log";
import { useWebhookText } from "./text";
import { nameOf, useTest, type Webhook } from "./webhook";

export function Webhooks() {
  const t = useWebhookText();
  const [adding, setAdding] = useState(false);
  const webhooks = useQuery({
    queryKey: queryKeys.webhooks,
    queryFn: () => body(api.GET("/api/v1/webhooks")),
    refetchInterval: 5000,
  });
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      {t.add}
    </Button>
  );
  const empty = (
    <Empty icon={WebhookIcon} title={t.none}>
      {t.noneHint}
    </Empty>
  );
  return (
    <>
      <Card>
        <CardHeader title={t.title} description={t.hint} actions={add} />
        <LoadedRows query={webhooks} empty={empty}>
          {(webhook) => <WebhookRow key={webhook.id} webhook={webhook} />}
        </LoadedRows>
        {adding && <WebhookForm onClose={() => setAdding(false)} />}
      </Card>
      <MessageLanguage />
    </>
  );
}

function WebhookRow({ webhook }: { webhook: Webhook }) {
  const t = useWebhookText();
  const ui = useUiText();
  const common = useCommonText();
  const [open, setOpen] = useState<"log" | "edit" | "renew" | "delete">();
  const close = () => setOpen(undefined);
  const name = nameOf(webhook);
  const params = { path: { id: webhook.id } };
  const test = useTest(webhook);
  const turn = useMutation({
    mutationFn: (enabled: boolean) => api.PATCH("/api/v1/webhooks/{id}", { params, body: { enabled } }),
    async onSuccess(_, enabled) {
      await queries.invalidateQueries({ queryKey: queryKeys.webhooks });
      toast(enabled ? t.turnedOn : t.turnedOff);
    },
  });
  return (
    <Row
      whole
      lead={<RowIcon icon={webhook.format === "json" ? WebhookIcon : MessageSquare} />}
      title={name}
      badges={
        webhook.enabled ? webhook.failing_since && <Badge tone="danger">{t.failing}</Badge> : <Badge>{t.off}</Badge>
      }
      detail={<Details webhook={webhook} />}
    >
      <Button size="sm" aria-label={t.logOf(name)} onClick={() => setOpen("log")}>
        {t.log}
      </Button>
      <RowMenu name={name}>
        {webhook.enabled && (
          <MenuItem icon={Send} onSelect={() => test.mutate(undefined, { onSuccess: () => setOpen("log") })}>
            {t.test}
          </MenuItem>
        )}
        <MenuItem icon={Pencil} onSelect={() => setOpen("edit")}>
          {common.edit}
        </MenuItem>
        <MenuItem icon={Power} onSelect={() => turn.mutate(!webhook.enabled)}>
          {webhook.enabled ? t.turnOff : t.turnOn}
        </MenuItem>
        {webhook.format === "json" && (
          <MenuItem icon={KeyRound} onSelect={() => setOpen("renew")}>
            {t.renew}
          </MenuItem>
        )}
        <MenuItem danger icon={Trash2} onSelect={() => setOpen("delete")}>
          {ui.delete}
        </MenuItem>
      </RowMenu>
      {open === "log" && <Log webhook={webhook} onClose={close} />}
      {open === "edit" && <WebhookForm old={webhook} onClose={close} />}
      {open === "renew" && <RenewSecret id={webhook.id} onClose={close} />}
      {open === "delete" && (
        <Confirm
          title={t.deleteTitle(name)}
          description={t.deleteHint}
          action={ui.delete}
          call={() => api.DELETE("/api/v1/webhooks/{id}", { params })}
          stale={[queryKeys.webhooks]}
          done={t.deleted}
          onClose={close}
        />
      )}
    </Row>
  );
}

function Details({ webhook }: { webhook: Webhook }) {
  const t = useWebhookText();
  const format = useFormat();
  const choice = [
    webhook.format !== "json" && t.formats[webhook.format],
    t.list(webhook.events.map((event) => t.events[event])),
    webhook.tags.length + webhook.links.length > 0 && t.narrowed,
  ];
  const state = [
    webhook.delivered_at ? t.deliveredAt(format.ago(webhook.delivered_at)) : t.neverDelivered,
    webhook.waiting > 0 && t.waiting(format.number(webhook.waiting)),
    webhook.failed > 0 && t.failed(format.number(webhook.failed)),
  ];
  return (
    <>
      <p>{choice.filter(Boolean).join(" · ")}</p>
      <p>{state.filter(Boolean).join(" · ")}</p>
      {webhook.gone && (
        <Notice tone="warning" className="mt-2">
          {t.gone}
        </Notice>
      )}
      {webhook.dropped_at && (
        <Notice tone="warning" className="mt-2">
          {t.dropped(
            format.number(webhook.dropped),
            format.ago(webhook.dropped_at),
            format.number(webhook.backlog_limit),
          )}
        </Notice>
      )}
    </>
  );
}

function RenewSecret({ id, onClose }: { id: string; onClose: () => void }) {
  const t = useWebhookText();
  const renew = useFormMutation(() => body(api.POST("/api/v1/webhooks/{id}/secret", { params: { path: { id } } })), []);
  if (renew.data?.secret) return <NewSecret secret={renew.data.secret} onClose={onClose} />;
  return (
    <FormDialog
      danger
      title={t.renew}
      description={t.renewHint}
      action={t.renew}
      status={renew}
      onSubmit={renew.mutate}
      onClose={onClose}
    />
  );
}
