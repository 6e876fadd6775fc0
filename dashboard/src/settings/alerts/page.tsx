import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { localZone } from "@/i18n/format";
import { Field } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Loaded } from "@/ui/states";
import { Switch } from "@/ui/switch";
import { useUiText } from "@/ui/text";
import { toast } from "@/ui/toast";
import { ZonePicker } from "@/ui/zone-picker";
import { FormCard, useFormMutation } from "../forms";
import { useCommonText } from "../text";
import { useAlertText } from "./text";

type Saved = Schemas["AlertSettings"];
type Edit = Schemas["AlertSettingsEdit"];

const switches = ["traffic", "limits", "expiry", "check_destinations", "pipeline"] as const;

/** What the workspace is told of, and whether the member wants it by mail. */
export function Alerts() {
  const { workspace } = useSession();
  const settings = useQuery({ queryKey: queryKeys.alerts, queryFn: () => body(api.GET("/api/v1/alerts")) });
  return (
    <Loaded key={workspace.id} query={settings}>
      {(saved) => (
        <>
          <Choices saved={saved} />
          <Mail saved={saved} />
        </>
      )}
    </Loaded>
  );
}

function Choices({ saved }: { saved: Saved }) {
  const t = useAlertText();
  const ui = useUiText();
  const common = useCommonText();
  const { isOwner, user } = useSession();
  // Only what was touched is sent, so a stale page undoes nobody's change.
  const [edit, setEdit] = useState<Edit>({});
  const inUse = switches.some((name) => saved[name]);
  const firstZone = isOwner && !inUse && saved.timezone === "UTC" ? { timezone: localZone } : {};
  const shown = { ...saved, ...firstZone, ...edit };
  const save = useFormMutation(
    () => api.PATCH("/api/v1/alerts", { body: { ...firstZone, ...edit } }).then(() => edit),
    [queryKeys.alerts, queryKeys.links],
    (sent) => {
      setEdit((now) => (now === sent ? {} : now));
      toast(common.saved);
    },
  );
  const changed = Object.entries(edit).some(([name, value]) => saved[name as keyof Edit] !== value);
  const webhooks = (
    <Link to="/settings/$section" params={{ section: "webhooks" }} className="link">
      {t.webhooks}
    </Link>
  );
  return (
    <FormCard
      title={t.title}
      description={t.hint}
      note={isOwner ? saved.check_destinations && !shown.check_destinations && t.clears : t.ownersOnly}
      disabled={!changed}
      status={save}
      onSubmit={save.mutate}
    >
      {inUse && saved.receivers === 0 && (
        <Notice tone="warning">
          {t.nobody} {isOwner && webhooks}
        </Notice>
      )}
      {switches
        .filter((name) => name !== "pipeline" || user.admin || saved.pipeline)
        .map((name) => (
          <Switch
            key={name}
            {...t.switches[name]}
            disabled={!isOwner}
            checked={shown[name]}
            onCheckedChange={(on) => setEdit({ ...edit, [name]: on })}
          />
        ))}
      {isOwner && (
        <Field label={ui.timeZone} hint={t.zoneHint}>
          <ZonePicker value={shown.timezone} onChange={(timezone) => setEdit({ ...edit, timezone })} />
        </Field>
      )}
      {saved.check_destinations && (
        <Link to="/links" search={{ broken: "true" }} className="link self-start text-[13px]">
          {t.broken}
        </Link>
      )}
    </FormCard>
  );
}

function Mail({ saved }: { saved: Saved }) {
  const t = useAlertText();
  const common = useCommonText();
  const { user } = useSession();
  const [chosen, setChosen] = useState<boolean>();
  const enabled = chosen ?? saved.mail_me;
  const save = useFormMutation(
    () => api.PUT("/api/v1/alerts/mail", { body: { enabled } }),
    [queryKeys.alerts],
    () => toast(common.saved),
  );
  return (
    <FormCard
      title={t.mail}
      description={t.mailHint}
      disabled={enabled === saved.mail_me}
      status={save}
      onSubmit={save.mutate}
    >
      {!saved.can_mail && <Notice>{t.noMail}</Notice>}
      <Switch
        label={t.mailMe}
        hint={user.email}
        disabled={!saved.can_mail && !saved.mail_me}
        checked={enabled}
        onCheckedChange={setChosen}
      />
    </FormCard>
  );
}
