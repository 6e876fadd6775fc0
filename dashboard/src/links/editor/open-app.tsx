import { Smartphone } from "lucide-react";
import type { Schemas } from "@/api/client";
import { Field } from "@/ui/field";
import { useAppText } from "./app-text";
import type { Editing } from "./draft";
import { Fold } from "./fold";
import { UrlInput } from "./inputs";

const systems = [
  { key: "ios", name: "iOS", store: "https://apps.apple.com/app/id…" },
  { key: "android", name: "Android", store: "https://play.google.com/store/apps/…" },
] as const;

/** The app that the link opens on each kind of phone. */
export function OpenAppFold({ draft, set, errorOf }: Editing) {
  const t = useAppText();
  const apps = draft.open_app;
  const error = errorOf("open_app");
  const change = (key: keyof typeof apps, part: Partial<Schemas["AppTarget"]>) => {
    const app = { url: "", ...apps[key], ...part };
    set({ open_app: { ...apps, [key]: Object.values(app).some(Boolean) ? app : undefined } });
  };
  const summary = systems.flatMap(({ key, name }) => (apps[key] ? [name] : [])).join(" · ");
  return (
    <Fold icon={Smartphone} title={t.openApp} summary={summary} refused={Boolean(error)}>
      <p className="text-[13px] text-muted">{t.hint}</p>
      {systems.map(({ key, name, store }) => (
        <div key={key} className="grid gap-4 sm:grid-cols-2">
          <Field label={t.appUrl(name)}>
            <UrlInput
              required={Boolean(apps[key])}
              placeholder="shop://item/42"
              value={apps[key]?.url ?? ""}
              onChange={(url) => change(key, { url })}
            />
          </Field>
          <Field label={t.storeUrl(name)}>
            <UrlInput
              placeholder={store}
              value={apps[key]?.store_url ?? ""}
              onChange={(url) => change(key, { store_url: url || undefined })}
            />
          </Field>
          {key === "android" && (
            <Field label={t.package} hint={t.optional}>
              <UrlInput
                placeholder="com.example.shop"
                value={apps[key]?.package ?? ""}
                onChange={(name) => change(key, { package: name || undefined })}
              />
            </Field>
          )}
        </div>
      ))}
      {error && (
        <p role="alert" className="text-xs/normal wrap-anywhere text-danger">
          {error}
        </p>
      )}
    </Fold>
  );
}
