import { messages } from "@/i18n/language";

export const useAlertText = messages(
  {
    title: "Alerts",
    hint: "Each is sent once, to the webhooks and chats that ask for alerts and to the members who want them by mail.",
    switches: {
      traffic: {
        label: "Unusual traffic",
        hint: "An hour has four times the usual people, or a quarter. It needs a week of clicks to compare with.",
      },
      limits: { label: "A click limit is near", hint: "A link has used 90% of a limit of 10 or more." },
      expiry: { label: "An expiry is near", hint: "Three days before. Links that expire together make one message." },
      check_destinations: {
        label: "Check destinations",
        hint: "This server opens each link’s destination on a schedule, busiest first, and marks the link as broken after three failures in a row. Links with a click limit are never opened.",
      },
      pipeline: {
        label: "Clicks are dropped or stuck",
        hint: "For the whole instance. Only an admin can turn it on, and only admins get it by mail.",
      },
    },
    zoneHint: "The clock by which hours are compared, and times are written.",
    ownersOnly: "Only an owner can change this.",
    clears: "Saving clears the state of every broken link.",
    nobody: "Nobody gets these alerts yet. Ask for them by mail below, or add a webhook or chat with the event Alerts.",
    webhooks: "Webhooks",
    broken: "Show broken links",
    mail: "By mail",
    mailHint: "Each member chooses for themselves, and is told only of the links that they may see.",
    mailMe: "Mail me this workspace’s alerts",
    noMail: "No mail can be sent until whoever runs this Hoptrail sets --smtp and --mail-from.",
  },
  {
    title: "提醒",
    hint: "每条提醒只发送一次，发往订阅了提醒的 Webhook、群聊，以及选择接收邮件的成员。",
    switches: {
      traffic: {
        label: "流量异常",
        hint: "某小时的真人点击达到平常的四倍，或仅为四分之一。需要至少一周的点击作为对比。",
      },
      limits: { label: "接近点击上限", hint: "链接已用掉上限的 90%（上限不少于 10 次）。" },
      expiry: { label: "即将过期", hint: "提前三天提醒，同时过期的链接合并为一条消息。" },
      check_destinations: {
        label: "检查目标网址",
        hint: "本服务器会定期打开各链接的目标网址，点击多的优先；连续三次失败后标记为失效。设有点击上限的链接从不会被打开。",
      },
      pipeline: { label: "点击被丢弃或停滞", hint: "针对整个实例。仅管理员可以开启，邮件也只发给管理员。" },
    },
    zoneHint: "按此时区比较各小时，并显示时间。",
    ownersOnly: "仅所有者可以修改。",
    clears: "保存后将清除所有链接的失效状态。",
    nobody: "目前没有人会收到这些提醒。请在下方订阅邮件，或添加订阅“提醒”事件的 Webhook 或群聊。",
    webhooks: "Webhook",
    broken: "查看失效链接",
    mail: "邮件提醒",
    mailHint: "由每位成员自行选择，且只会收到自己有权查看的链接的提醒。",
    mailMe: "把此工作区的提醒发到我的邮箱",
    noMail: "运维人员设置 --smtp 和 --mail-from 之后才能发送邮件。",
  },
);
