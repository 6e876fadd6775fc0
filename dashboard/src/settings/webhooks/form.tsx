import { useState } from "react";
import { api, body } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { TagsInput } from "@/links/tags";
import { toggled } from "@/ui/combobox";
import { FormDialog } from "@/ui/dialog";
import { Checkbox, Field, Input, Select } from "@/ui/field";
import { Switch } from "@/ui/switch";
import { useUiText } from "@/ui/text";
import { Reveal, useFormMutation } from "../forms";
import { LinksInput } from "./links-input";
import { useWebhookText } from "./text";
import type { Webhook } from "./webhook";

type Choice = Pick<Webhook, "name" | "events" | "tags" | "links" | "bots" | "batch" | "limited_folders">;

const blank: Choice = {
  name: "",
  events: ["conversion", "link.created"],
  tags: [],
  links: [],
  bots: false,
  batch: false,
  limited_folders: false,
};

export function WebhookForm({ old, onClose }: { old?: Webhook; onClose: () => void }) {
  const t = useWebhookText();
  const ui = useUiText();
  const [format, setFormat] = useState(old?.format ?? "json");
  const [url, setUrl] = useState(old?.format === "json" ? old.url : "");
  const [firstUrl] = useState(url);
  const [secret, setSecret] = useState("");
  // Only what was touched is sent, so that an open form does not undo another owner's change.
  const [changes, setChanges] = useState<Partial<Choice>>({});
  const change = (more: Partial<Choice>) => setChanges({ ...changes, ...more });
  const choice = { ...(old ?? blank), ...changes };
  const isChat = format !== "json";
  const signs = format === "feishu" || format === "dingtalk";
  const fields = { ...changes, secret: (signs && secret) || undefined };
  const save = useFormMutation(
    async () => {
      if (!old)
        return (await body(api.POST("/api/v1/webhooks", { body: { ...blank, ...fields, format, url } }))).secret;
      const params = { path: { id: old.id } };
      await api.PATCH("/api/v1/webhooks/{id}", {
        params,
        body: { ...fields, url: url === firstUrl ? undefined : url },
      });
    },
    [queryKeys.webhooks],
    (newSecret) => newSecret ?? onClose(),
  );
  if (save.data) return <NewSecret secret={save.data} onClose={onClose} />;
  const option = (field: "bots" | "batch" | "limited_folders", label: string, hint: string) => (
    <Switch label={label} hint={hint} checked={choice[field]} onCheckedChange={(on) => change({ [field]: on })} />
  );
  return (
    <FormDialog
      size="md"
      title={old ? t.editTitle : t.add}
      action={old ? ui.save : t.add}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t.format}>
          <Select disabled={Boolean(old)} value={format} onChange={(e) => setFormat(e.target.value as typeof format)}>
            {Object.entries(t.formats).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t.optionalName}>
          <Input maxLength={100} value={choice.name} onChange={(e) => change({ name: e.target.value })} />
        </Field>
      </div>
      <Field label={t.url} hint={isChat && (old ? t.keep : t.chatUrlHint)}>
        <Input
          type="url"
          autoComplete="off"
          required={!old || !isChat}
          placeholder={old?.url ?? "https://"}
          value={url}
          onChange={(e) => setUrl(e.target.value)}
        />
      </Field>
      {signs && (
        <Field label={t.secret} hint={old?.has_secret ? t.keep : t.chatSecretHint}>
          <Input autoComplete="off" spellCheck={false} value={secret} onChange={(e) => setSecret(e.target.value)} />
        </Field>
      )}
      <fieldset>
        <legend className="mb-1.5 text-[13px] font-medium">{t.which}</legend>
        <div className="grid grid-cols-2 gap-x-3 sm:grid-cols-3">
          {(Object.keys(t.events) as Webhook["events"]).map((event) => (
            <label key={event} className="flex min-h-8 items-center gap-2 text-[13px]">
              <Checkbox
                checked={choice.events.includes(event)}
                onChange={() => change({ events: toggled(choice.events, event) })}
              />
              {t.events[event]}
            </label>
          ))}
        </div>
      </fieldset>
      {choice.events.includes("click") && option("bots", t.bots, t.botsHint)}
      {choice.events.includes("click") && !isChat && option("batch", t.batch, t.batchHint)}
      <Field label={t.tags}>
        <TagsInput value={choice.tags} onChange={(tags) => change({ tags })} />
      </Field>
      <Field label={t.links} hint={t.allLinks}>
        <LinksInput value={choice.links} onChange={(links) => change({ links })} />
      </Field>
      {option("limited_folders", t.limited, t.limitedHint)}
    </FormDialog>
  );
}

export function NewSecret({ secret, onClose }: { secret: string; onClose: () => void }) {
  const t = useWebhookText();
  return <Reveal title={t.ready} description={t.readyHint} label={t.secret} secret={secret} onClose={onClose} />;
}
