import { Braces } from "lucide-react";
import { messages } from "@/i18n/language";
import { Field, Input, Lines } from "@/ui/field";
import type { Editing } from "./draft";
import { Fold } from "./fold";
import { hasLongNumber, parseMetadata } from "./metadata";

export const useOwnDataText = messages(
  {
    title: "Your own data",
    none: "None",
    externalId: "External ID",
    externalIdHint: "Your id for this link, such as a customer’s number. No other link in the workspace may have it.",
    metadata: "Metadata",
    metadataHint: "A JSON object of up to 2,048 bytes. Both are in exports and webhooks, and visitors see neither.",
    notAnObject: 'Write a JSON object, such as {"plan": "pro"}.',
    longNumber: "Put a number of more than 15 digits in quotes, since the browser would round it.",
    rounded: "It has a number of more than 15 digits, which may be shown rounded here. Change it through the API.",
  },
  {
    title: "自定义数据",
    none: "无",
    externalId: "外部 ID",
    externalIdHint: "你自己为此链接设定的 ID，例如客户编号。在工作区内不能重复。",
    metadata: "元数据",
    metadataHint: "不超过 2,048 字节的 JSON 对象。两者都会出现在导出和 Webhook 中，访客不可见。",
    notAnObject: '请填写 JSON 对象，例如 {"plan": "pro"}。',
    longNumber: "超过 15 位的数字请加上引号，否则浏览器会将其舍入。",
    rounded: "其中有超过 15 位的数字，此处显示的可能是舍入后的值。请通过 API 修改。",
  },
);

/** The external id and the metadata. `saved` is the metadata that the link has now. */
export function OwnDataFold({ draft, set, errorOf, saved }: Editing & { saved: string }) {
  const t = useOwnDataText();
  const locked = hasLongNumber(saved) && draft.metadata === saved;
  const parsed = parseMetadata(draft.metadata);
  const fault = parsed === undefined ? t.notAnObject : !locked && hasLongNumber(draft.metadata) ? t.longNumber : "";
  return (
    <Fold
      icon={Braces}
      title={t.title}
      summary={[draft.external_id, ...Object.keys(parsed ?? {})].filter(Boolean).join(" · ")}
      otherwise={t.none}
      refused={Boolean(errorOf("external_id") ?? errorOf("metadata"))}
    >
      <Field label={t.externalId} hint={t.externalIdHint} error={errorOf("external_id")}>
        <Input
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          value={draft.external_id}
          onChange={(event) => set({ external_id: event.target.value })}
        />
      </Field>
      <Field label={t.metadata} hint={locked ? t.rounded : fault || t.metadataHint} error={errorOf("metadata")}>
        <Lines
          ref={(box) => box?.setCustomValidity(fault)}
          readOnly={locked}
          placeholder='{"plan": "pro"}'
          value={draft.metadata}
          onChange={(event) => set({ metadata: event.target.value })}
        />
      </Field>
    </Fold>
  );
}
