import { messages } from "@/i18n/language";

export const useJumpText = messages(
  {
    jump: "Jump to…",
    placeholder: "A link, a folder or a page",
    searchFor: (text: string) => `Search the list for “${text}”`,
  },
  { jump: "快速前往…", placeholder: "链接、文件夹或页面", searchFor: (text) => `在列表中搜索“${text}”` },
);
