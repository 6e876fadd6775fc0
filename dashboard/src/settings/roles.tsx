import { useId } from "react";
import type { Schemas } from "@/api/client";
import { useShellText } from "@/app/text";
import { messages } from "@/i18n/language";

export type Role = Schemas["Member"]["role"];

const roles: Role[] = ["viewer", "editor", "owner"];

/** What each role may do. */
const useRoleText = messages(
  {
    role: "Role",
    viewer: "Sees links and statistics, and exports them.",
    editor: "Also creates, edits and imports links, and shares reports.",
    owner: "Also manages members, domains and API keys.",
  },
  {
    role: "角色",
    viewer: "可查看和导出链接与统计。",
    editor: "还可创建、编辑、导入链接，并共享报告。",
    owner: "还可管理成员、域名和 API 密钥。",
  },
);

export function RolePicker({ value, onChange }: { value: Role; onChange: (role: Role) => void }) {
  const t = useRoleText();
  const shell = useShellText();
  const name = useId();
  return (
    <fieldset className="flex flex-col gap-2">
      <legend className="mb-1.5 text-[13px] font-medium">{t.role}</legend>
      {roles.map((role) => (
        <label
          key={role}
          className="flex cursor-pointer items-start gap-3 rounded-lg border px-3 py-2.5 transition-colors hover:bg-subtle has-checked:border-accent has-checked:bg-accent/5"
        >
          <input
            type="radio"
            name={name}
            checked={value === role}
            onChange={() => onChange(role)}
            className="mt-0.5 size-4 shrink-0 accent-accent"
          />
          <span>
            <span className="block font-medium">{shell.roles[role]}</span>
            <span className="block text-[13px] text-muted">{t[role]}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
