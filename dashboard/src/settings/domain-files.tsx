import { Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, type Schemas } from "@/api/client";
import { queryKeys } from "@/api/query-keys";
import { messages } from "@/i18n/language";
import { IconButton } from "@/ui/button";
import { FormDialog } from "@/ui/dialog";
import { Field, Input, Lines } from "@/ui/field";
import { useUiText } from "@/ui/text";
import { useFormMutation } from "./forms";

export const useFilesText = messages(
  {
    files: "Verification files",
    hint: (host: string) => `With these, phones open the links on ${host} in your app, and WeChat trusts the domain.`,
    served: (paths: string[]) => `Serves ${paths.join(", ")}`,
    weChat: "WeChat",
    weChatHint: "Choose the MP_verify_*.txt or WW_verify_*.txt that WeChat gave you.",
    tooLarge: (name: string) => `${name} is over 1 KB, so it is not WeChat’s file.`,
    remove: (name: string) => `Remove ${name}`,
  },
  {
    files: "验证文件",
    hint: (host) => `有了这些文件，手机会用你的 App 打开 ${host} 上的链接，微信也会信任此域名。`,
    served: (paths) => `已提供 ${paths.join("、")}`,
    weChat: "微信",
    weChatHint: "请选择微信提供的 MP_verify_*.txt 或 WW_verify_*.txt。",
    tooLarge: (name) => `${name} 超过 1 KB，不是微信的验证文件。`,
    remove: (name) => `移除 ${name}`,
  },
);

const pasted = [
  { maker: "Apple", path: ".well-known/apple-app-site-association", example: '{"applinks": {"details": […]}}' },
  { maker: "Android", path: ".well-known/assetlinks.json", example: '[{"relation": […], "target": {…}}]' },
];

/** The files by which Apple, Android and WeChat verify a domain. An empty one is removed. */
export function DomainFiles({ domain, onClose }: { domain: Schemas["Domain"]; onClose: () => void }) {
  const t = useFilesText();
  const ui = useUiText();
  const [edits, setEdits] = useState<Record<string, string>>({});
  const [refusal, setRefusal] = useState<string>();
  const files = { ...domain.files, ...edits };
  const edit = (path: string, content: string) => setEdits((earlier) => ({ ...earlier, [path]: content }));
  const save = useFormMutation(
    async () => {
      // The files are replaced as a whole, so they are read again to keep one that a colleague has added meanwhile.
      const { items } = await body(api.GET("/api/v1/domains"));
      const saved = items.find(({ id }) => id === domain.id)?.files;
      const params = { path: { id: domain.id } };
      return api.PATCH("/api/v1/domains/{id}", { params, body: { files: { ...saved, ...edits } } });
    },
    [queryKeys.domains],
    onClose,
  );
  const choose = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    if (!file) return;
    setRefusal(file.size > 1024 ? t.tooLarge(file.name) : undefined);
    // A browser numbers a file that it downloads twice.
    if (file.size <= 1024) edit(file.name.replace(/ ?\(\d+\)/, ""), await file.text());
    input.value = "";
  };
  const chosen = Object.keys(files).filter((path) => files[path] && !pasted.some((each) => each.path === path));
  return (
    <FormDialog
      size="md"
      title={t.files}
      description={t.hint(domain.host)}
      action={ui.save}
      status={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {pasted.map(({ maker, path, example }) => (
        <Field key={path} label={maker} hint={`/${path}`}>
          <Lines placeholder={example} value={files[path] ?? ""} onChange={(event) => edit(path, event.target.value)} />
        </Field>
      ))}
      <Field label={t.weChat} hint={t.weChatHint} error={refusal}>
        <Input
          type="file"
          accept=".txt"
          className="py-1.5 text-muted file:mr-3 file:font-medium file:text-accent"
          onChange={(event) => void choose(event.target)}
        />
      </Field>
      {chosen.map((path) => (
        <div key={path} className="flex items-center justify-between gap-2 text-[13px]">
          <code className="wrap-anywhere">/{path}</code>
          <IconButton icon={Trash2} label={t.remove(path)} onClick={() => edit(path, "")} />
        </div>
      ))}
    </FormDialog>
  );
}
