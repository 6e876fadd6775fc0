import { messages } from "@/i18n/language";

const clicks = (count: string) => (count === "1" ? "1 click" : `${count} clicks`);

export const useMarkText = messages(
  {
    markView: "Mark these clicks",
    markVisitor: "Mark this visitor",
    viewHint: "This covers the clicks that the view holds now. Later ones are judged as usual.",
    visitorHint: "This covers the visitor's clicks so far, on every link. A visitor lasts one UTC day.",
    countAs: "Count as",
    kinds: { bot: "Bots", human: "People" },
    action: { bot: "Mark as bots", human: "Mark as people" },
    willChange: {
      bot: (count: string) => `${clicks(count)} will change from people to bots.`,
      human: (count: string) => `${clicks(count)} will change from bots to people.`,
    },
    willStay: (count: string) => `${clicks(count)} already counted that way will stay so, whatever the rules find.`,
    marked: {
      bot: (count: string) => `Marked ${clicks(count)} as bots`,
      human: (count: string) => `Marked ${clicks(count)} as people`,
    },
    waiting: "Saved. The numbers will follow shortly.",
    undone: "The mark is undone",
    marks: "Marks",
    marksHint: "A mark beats every rule. Where two overlap, the newer one decides.",
    noMarks: "No marks",
    visitor: "One visitor",
    among: { bot: "Among bots", human: "Among people", all: undefined },
    states: { applying: "Being applied", undoing: "Being undone" },
    undo: "Undo",
  },
  {
    markView: "标记这些点击",
    markVisitor: "标记此访客",
    viewHint: "仅涵盖当前视图中已有的点击，之后的点击照常判定。",
    visitorHint: "涵盖该访客至今在所有链接上的点击。一个访客只在一个 UTC 日内有效。",
    countAs: "计为",
    kinds: { bot: "机器人", human: "真人" },
    action: { bot: "标记为机器人", human: "标记为真人" },
    willChange: {
      bot: (count) => `${count} 次点击将从真人改为机器人。`,
      human: (count) => `${count} 次点击将从机器人改为真人。`,
    },
    willStay: (count) => `已如此计数的 ${count} 次点击将保持不变，不再受规则影响。`,
    marked: {
      bot: (count) => `已将 ${count} 次点击标记为机器人`,
      human: (count) => `已将 ${count} 次点击标记为真人`,
    },
    waiting: "已保存，数字稍后更新。",
    undone: "已撤销标记",
    marks: "标记",
    marksHint: "标记优先于所有规则。两个标记重叠时，以较新的为准。",
    noMarks: "暂无标记",
    visitor: "单个访客",
    among: { bot: "在机器人中", human: "在真人中", all: undefined },
    states: { applying: "正在应用", undoing: "正在撤销" },
    undo: "撤销",
  },
);
