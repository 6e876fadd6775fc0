import { CalendarClock, Lock, Route, Signpost } from "lucide-react";
import { localZone, useFormat } from "@/i18n/format";
import { Field, Input, Select } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { Switch } from "@/ui/switch";
import { TemplateButtons } from "../organise/templates";
import { FallbackHint, useBrokenText } from "../broken";
import { readUtm, utmKeys, withUtm } from "../utm";
import { useAppText } from "./app-text";
import { isPermanent, type Editing } from "./draft";
import { Fold } from "./fold";
import { MomentInput, UrlInput, ZoneField } from "./inputs";
import { instantOf } from "./moment";
import { useEditorText } from "./text";

const utmExamples = {
  utm_source: "newsletter",
  utm_medium: "email",
  utm_campaign: "spring-sale",
  utm_term: "",
  utm_content: "",
};
const statuses = [302, 307, 301, 308] as const;

const joined = (parts: unknown[]) => parts.filter(Boolean).join(" · ");

export function UtmFold({ draft, set }: Editing) {
  const appText = useAppText();
  const t = useEditorText();
  return (
    <Fold icon={Signpost} title={t.utm} summary={joined(utmKeys.map((key) => readUtm(draft.url, key)))}>
      <p className="text-[13px] text-muted">{t.utmHint}</p>
      <div className="grid gap-4 sm:grid-cols-3">
        {utmKeys.map((key) => (
          <Field key={key} label={t.utmKeys[key]}>
            <Input
              disabled={draft.url.trim() === ""}
              placeholder={utmExamples[key]}
              value={readUtm(draft.url, key)}
              onChange={(event) => set({ url: withUtm(draft.url, { [key]: event.target.value }) })}
            />
          </Field>
        ))}
      </div>
      <TemplateButtons url={draft.url} onChange={(url) => set({ url })} />
      <Switch
        label={appText.inherit}
        hint={appText.inheritHint}
        checked={draft.inherit_utm}
        onCheckedChange={(inherit_utm) => set({ inherit_utm })}
      />
    </Fold>
  );
}

export function ScheduleFold({ draft, set, zone, errorOf }: Editing) {
  const t = useEditorText();
  const format = useFormat();
  const [start, end] = [draft.starts_at, draft.expires_at].map((moment) => instantOf(moment, zone));
  const summary = joined([
    start && t.from(format.dateTime(start, zone)),
    end && t.until(format.dateTime(end, zone)),
    (start || end) && zone !== localZone && zone.split("/").at(-1)?.replaceAll("_", " "),
    draft.max_clicks && t.atMost(Number(draft.max_clicks)),
  ]);
  const refused = (["starts_at", "expires_at", "max_clicks", "expired_url"] as const).some(errorOf);
  return (
    <Fold icon={CalendarClock} title={t.schedule} summary={summary} refused={refused}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t.starts} error={errorOf("starts_at")}>
          <MomentInput zone={zone} value={draft.starts_at} onChange={(starts_at) => set({ starts_at })} />
        </Field>
        <Field label={t.ends} error={errorOf("expires_at")}>
          <MomentInput zone={zone} value={draft.expires_at} onChange={(expires_at) => set({ expires_at })} />
        </Field>
        <ZoneField />
        <Field label={t.limit} hint={t.limitHint} error={errorOf("max_clicks")}>
          <Input
            type="number"
            min={1}
            max={1e12}
            value={draft.max_clicks}
            onChange={(event) => set({ max_clicks: event.target.value })}
          />
        </Field>
      </div>
      <Field label={t.fallback} hint={t.fallbackHint} error={errorOf("expired_url")}>
        <UrlInput value={draft.expired_url} onChange={(expired_url) => set({ expired_url })} />
      </Field>
    </Fold>
  );
}

export function PasswordFold({ draft, set, errorOf, saved }: Editing & { saved: boolean }) {
  const t = useEditorText();
  const on = draft.password === undefined ? saved : draft.password !== null;
  const off = saved ? null : undefined;
  const empty = saved ? undefined : "";
  // On a link that has a password, only a reload leaves an empty one in the draft.
  const hint = draft.password === "" ? t.passwordAgain : t.keepPassword;
  return (
    <Fold icon={Lock} title={t.password} summary={on && t.on} refused={Boolean(errorOf("password"))}>
      <Switch
        label={t.requirePassword}
        hint={t.passwordHint}
        checked={on}
        onCheckedChange={(wanted) => set({ password: wanted ? empty : off })}
      />
      {on && (
        <Field label={t.newPassword} hint={saved && hint} error={errorOf("password")}>
          {/* It is meant to be passed on, and a password manager must not fill in the user's own. */}
          <Input
            required={draft.password === ""}
            autoComplete="off"
            spellCheck={false}
            value={draft.password ?? ""}
            onChange={(event) => set({ password: event.target.value || empty })}
          />
        </Field>
      )}
    </Fold>
  );
}

export function RedirectFold({ draft, set, errorOf }: Editing) {
  const t = useEditorText();
  const broken = useBrokenText();
  const summary = joined([
    draft.pass_click_id && t.clickId,
    draft.redirect_status !== 302 && draft.redirect_status,
    draft.fallback_url && broken.hasFallback,
  ]);
  const how = (
    <a href="/api/docs#Conversions" target="_blank" className="link">
      {t.clickIdHow}
    </a>
  );
  return (
    <Fold
      icon={Route}
      title={t.redirect}
      summary={summary}
      otherwise={t.standard}
      refused={Boolean(errorOf("redirect_status") ?? errorOf("fallback_url"))}
    >
      <Switch
        label={t.clickId}
        hint={
          <>
            {t.clickIdHint} {how}
          </>
        }
        checked={draft.pass_click_id}
        onCheckedChange={(pass_click_id) => set({ pass_click_id })}
      />
      <Switch
        label={t.forward}
        hint={t.forwardHint}
        checked={draft.forward_query}
        onCheckedChange={(forward_query) => set({ forward_query })}
      />
      <Field label={t.status} error={errorOf("redirect_status")}>
        <Select
          value={draft.redirect_status}
          onChange={(event) => set({ redirect_status: Number(event.target.value) })}
          className="sm:max-w-72"
        >
          {statuses.map((status) => (
            <option key={status} value={status}>
              {t.statuses[status]}
            </option>
          ))}
        </Select>
      </Field>
      {isPermanent(draft.redirect_status) && <Notice tone="warning">{t.permanent}</Notice>}
      <Field label={broken.fallback} hint={<FallbackHint />} error={errorOf("fallback_url")}>
        <UrlInput value={draft.fallback_url} onChange={(fallback_url) => set({ fallback_url })} />
      </Field>
    </Fold>
  );
}
