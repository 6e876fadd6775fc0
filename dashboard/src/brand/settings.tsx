import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, apiUrl, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { useSession } from "@/app/session";
import { FormCard, useFormMutation } from "@/settings/forms";
import { useCommonText } from "@/settings/text";
import { ErrorNotice } from "@/ui/notice";
import { Loaded } from "@/ui/states";
import { Segmented } from "@/ui/tabs";
import { toast } from "@/ui/toast";
import { useDebounced } from "@/ui/use-debounced";
import { useDesign, useLook } from "./api";
import { ColorInput, colorOf, ImageInput } from "./inputs";
import { BrandMark } from "./mark";
import { useBrandText } from "./text";

export function BrandSettings() {
  const [look, design] = [useLook(), useDesign()];
  return (
    <>
      <Loaded query={look}>{(saved) => <LookForm saved={saved} />}</Loaded>
      <Loaded query={design}>{(saved) => <DesignForm saved={saved} />}</Loaded>
    </>
  );
}

/** Holds only what was edited, so the rest follows what is saved. An edit during a save outlasts it. */
function useEdits<T extends object>(saved: T, send: (value: T) => Promise<unknown>, stale: readonly string[]) {
  const common = useCommonText();
  const [edits, setEdits] = useState<Partial<T>>({});
  const value = { ...saved, ...edits };
  const save = useFormMutation(
    () => send(value).then(() => edits),
    [stale],
    (sent) => {
      setEdits((now) => (now === sent ? {} : now));
      toast(common.saved);
    },
  );
  const set = (change: Partial<T>) => setEdits((now) => ({ ...now, ...change }));
  return { value, set, save, same: JSON.stringify(value) === JSON.stringify(saved) };
}

function LookForm({ saved }: { saved: Schemas["Brand"] }) {
  const t = useBrandText();
  const { isOwner } = useSession();
  const { value, set, save, same } = useEdits(
    saved,
    ({ logo, color }) => api.PUT("/api/v1/brand", { body: { logo, color: color.trim() } }),
    queryKeys.brand,
  );
  const color = colorOf(value.color);
  return (
    <FormCard
      title={t.look}
      description={t.lookHint}
      note={!isOwner && t.ownersOnly}
      disabled={!isOwner || same}
      status={save}
      onSubmit={save.mutate}
    >
      <fieldset disabled={!isOwner} className="flex min-w-0 flex-col gap-4">
        <ImageInput label={t.logo} use="logo" value={value.logo} onChange={(logo) => set({ logo })} />
        <ColorInput label={t.color} value={value.color} onChange={(color) => set({ color })} />
      </fieldset>
      <div role="img" aria-label={t.samplePage} className="rounded-lg bg-subtle p-4">
        <div
          className="flex flex-col gap-3 rounded-xl border bg-surface p-4"
          style={color ? { borderTop: `5px solid ${color}` } : undefined}
        >
          {(value.logo || color) && <BrandMark {...value} />}
          <p className="font-semibold">{t.sampleTitle}</p>
          <div className="h-8 rounded-lg border" />
          <div className="h-8 rounded-lg bg-ink" style={{ background: color }} />
        </div>
      </div>
    </FormCard>
  );
}

const styles = ["square", "rounded", "dots"] as const;

function DesignForm({ saved }: { saved: Schemas["QRDesign"] }) {
  const t = useBrandText();
  const { canEdit } = useSession();
  const { value, set, save, same } = useEdits(
    saved,
    (body) => api.PUT("/api/v1/qr-design", { body }),
    queryKeys.qrDesign,
  );
  // An image cannot say why it was refused, so the design is tried first.
  const query = JSON.parse(useDebounced(JSON.stringify(value))) as typeof value;
  const sample = useQuery<string>({
    queryKey: queryKeys.qrSample(query),
    placeholderData: (last) => last,
    async queryFn({ signal }) {
      await api.GET("/api/v1/qr-design/sample", { signal, params: { query }, parseAs: "text" });
      return apiUrl("/api/v1/qr-design/sample", query);
    },
  });
  return (
    <FormCard
      title={t.design}
      description={t.designHint}
      note={!canEdit && t.editorsOnly}
      disabled={!canEdit || same || sample.isError}
      status={{ isPending: save.isPending, error: sample.isError ? null : save.error }}
      onSubmit={save.mutate}
    >
      <fieldset disabled={!canEdit} className="flex min-w-0 flex-col gap-4">
        <div className="grid grid-cols-2 gap-4">
          <ColorInput
            label={t.foreground}
            value={value.foreground ?? ""}
            onChange={(foreground) => set({ foreground })}
          />
          <ColorInput
            label={t.background}
            value={value.background ?? ""}
            onChange={(background) => set({ background })}
          />
        </div>
        <Segmented
          label={t.style}
          value={value.style ?? "square"}
          options={styles.map((style) => ({ value: style, label: t.styles[style] }))}
          onChange={(style) => set({ style })}
        />
        <ImageInput label={t.codeLogo} use="logo" value={value.logo ?? ""} onChange={(logo) => set({ logo })} />
      </fieldset>
      <div className="grid min-h-56 place-items-center rounded-lg bg-subtle p-4">
        {sample.isError ? (
          <ErrorNotice error={sample.error} />
        ) : (
          sample.data && <img src={sample.data} alt={t.sampleCode} className="size-48 rounded-lg shadow-xs" />
        )}
      </div>
    </FormCard>
  );
}
