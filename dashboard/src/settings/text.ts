import { messages } from "@/i18n/language";

/** The words that several sections use. */
export const useCommonText = messages(
  {
    name: "Name",
    you: "You",
    twoFactor: "Two-factor",
    edit: "Edit",
    revoke: "Revoke",
    remove: "Remove",
    done: "Done",
    saved: "Saved.",
    actions: (name: string) => `Actions for ${name}`,
  },
  {
    name: "名称",
    you: "你",
    twoFactor: "两步验证",
    edit: "编辑",
    revoke: "撤销",
    remove: "移除",
    done: "完成",
    saved: "已保存。",
    actions: (name) => `${name} 的操作`,
  },
);
