import { messages } from "@/i18n/language";

export const useSavedViewText = messages(
  {
    views: "Views",
    savedViews: "Saved views",
    none: "Save these dates, filters and comparison, to open them again with one click.",
    saveThis: "Save this view",
    name: "Name",
    moving: (range: string) => `Everyone in this workspace can open it. “${range}” moves on with the date.`,
    fixed: (dates: string) => `Everyone in this workspace can open it. It always shows ${dates}.`,
    replaces: "A view has this name. Saving replaces what it shows.",
    replace: "Replace",
    saved: (name: string) => `Saved the view “${name}”`,
    rename: (name: string) => `Rename “${name}”`,
    remove: (name: string) => `Delete “${name}”`,
    removeHint:
      "It goes for everyone in this workspace, and so do its shared and scheduled reports. No clicks are deleted.",
  },
  {
    views: "视图",
    savedViews: "已保存的视图",
    none: "保存当前的日期、筛选和对比，下次一键打开。",
    saveThis: "保存当前视图",
    name: "名称",
    moving: (range) => `此工作区的所有成员都能打开。“${range}”会随日期推移。`,
    fixed: (dates) => `此工作区的所有成员都能打开，始终显示 ${dates}。`,
    replaces: "已有同名视图，保存后将替换它的内容。",
    replace: "替换",
    saved: (name) => `已保存视图“${name}”`,
    rename: (name) => `重命名“${name}”`,
    remove: (name) => `删除“${name}”`,
    removeHint: "此工作区的所有成员都将看不到它，它的共享报告和定时报告也会删除。点击数据不受影响。",
  },
);
