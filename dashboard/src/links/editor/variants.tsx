import { FlaskConical, Plus, X } from "lucide-react";
import type { Schemas } from "@/api/client";
import { useFormat } from "@/i18n/format";
import { Button, IconButton } from "@/ui/button";
import { Input } from "@/ui/field";
import { Notice } from "@/ui/notice";
import { useUiText } from "@/ui/text";
import type { Editing } from "./draft";
import { Fold } from "./fold";
import { UrlInput } from "./inputs";
import { useReportText } from "./report-text";
import { useEditorText } from "./text";

type Variant = Schemas["Variant"];

const letters = [..."ABCDEFGHIJ"];
const colourAt = (place: number) => `var(--chart-${(place % 5) + 1})`;

/** A variant's name beside its colour. */
export function VariantName({ name, place }: { name?: string; place: number }) {
  return (
    <span className="flex max-w-32 min-w-7 shrink-0 items-center gap-2 font-semibold">
      <span className="size-2.5 shrink-0 rounded-full" style={{ background: colourAt(place) }} />
      <span className="truncate">{name}</span>
    </span>
  );
}

/** running holds the variants as they are saved. */
export function VariantsFold({ draft, set, errorOf, running }: Editing & { running: Variant[] }) {
  const t = useEditorText();
  const report = useReportText();
  const ui = useUiText();
  const format = useFormat();
  const { variants } = draft;
  const total = variants.reduce((sum, { weight }) => sum + weight, 0);
  const error = errorOf("variants");
  const differIn = (field: "url" | "weight") =>
    running.length > 0 &&
    (variants.length !== running.length ||
      variants.some((variant) => running.find(({ name }) => name === variant.name)?.[field] !== variant[field]));
  const consequence = differIn("url") ? report.restarts : differIn("weight") && report.reweighs;
  const edit = (place: number, change: Partial<Variant>) =>
    set({ variants: variants.map((variant, at) => (at === place ? { ...variant, ...change } : variant)) });
  const start = () =>
    set({
      pass_click_id: true,
      variants: [
        { name: "A", url: draft.url, weight: 50 },
        { name: "B", url: "", weight: 50 },
      ],
    });
  const add = () => {
    const name = letters.find((letter) => !variants.some((variant) => variant.name === letter));
    set({ variants: [...variants, { name, url: "", weight: Math.round(total / variants.length) }] });
  };
  return (
    <Fold
      icon={FlaskConical}
      title={t.test}
      summary={variants.length > 0 && t.variants(variants.length)}
      refused={Boolean(error)}
    >
      <p className="text-[13px] text-muted">{t.testHint}</p>
      {variants.length === 0 ? (
        <Button icon={Plus} size="sm" onClick={start} className="self-start">
          {t.startTest}
        </Button>
      ) : (
        <>
          <div className="flex h-1.5 gap-0.5 overflow-hidden rounded-full">
            {variants.map(({ name, weight }, place) => (
              <span key={name} style={{ flexGrow: weight, background: colourAt(place) }} />
            ))}
          </div>
          {variants.map(({ name = "", url, weight }, place) => (
            <div key={name} className="flex flex-wrap items-center gap-2">
              <VariantName name={name} place={place} />
              <UrlInput
                required
                aria-label={t.variantUrl(name)}
                value={url}
                onChange={(next) => edit(place, { url: next })}
                className="max-sm:order-last sm:w-0 sm:grow"
              />
              <Input
                type="number"
                min={0}
                max={10_000}
                aria-label={t.variantWeight(name)}
                title={t.variantWeight(name)}
                value={String(weight)}
                onChange={(event) => edit(place, { weight: Number(event.target.value) })}
                className="ml-auto w-20"
              />
              <span className="w-11 text-right text-[13px] text-muted tabular-nums">
                {format.percent(weight / (total || 1))}
              </span>
              {variants.length > 2 && (
                <IconButton
                  icon={X}
                  label={ui.remove(name)}
                  onClick={() => set({ variants: variants.toSpliced(place, 1) })}
                />
              )}
            </div>
          ))}
          {error && <Notice tone="danger">{error}</Notice>}
          {consequence && <Notice tone="warning">{consequence}</Notice>}
          {!draft.pass_click_id && <Notice>{t.needsClickId}</Notice>}
          <div className="flex justify-between">
            <Button icon={Plus} size="sm" disabled={variants.length >= letters.length} onClick={add}>
              {t.addVariant}
            </Button>
            <Button variant="ghost" size="sm" onClick={() => set({ variants: [] })}>
              {t.removeTest}
            </Button>
          </div>
        </>
      )}
    </Fold>
  );
}
