import { messages } from "@/i18n/language";

export const useNoteText = messages(
  {
    add: "Add a note",
    edit: "Edit the note",
    remove: "Delete the note",
    hint: "It shows on the chart for everyone in this workspace, and never in a shared report.",
    text: "What happened",
    example: "Sent the spring newsletter",
    date: "Day",
    onlyThisLink: "Only on this link’s chart",
    notesOn: (when: string) => `Notes on ${when}`,
    saved: (day: string) => `Saved the note on ${day}`,
    deleted: "Deleted the note",
    failed: "Notes could not be loaded",
  },
  {
    add: "添加备注",
    edit: "编辑备注",
    remove: "删除备注",
    hint: "此工作区的所有成员都能在图表上看到，共享报告中不会显示。",
    text: "发生了什么",
    example: "发送了春季邮件",
    date: "日期",
    onlyThisLink: "仅在此链接的图表上显示",
    notesOn: (when) => `${when}的备注`,
    saved: (day) => `已保存 ${day}的备注`,
    deleted: "已删除备注",
    failed: "备注加载失败",
  },
);
