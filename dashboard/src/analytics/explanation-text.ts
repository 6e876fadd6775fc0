import { messages } from "@/i18n/language";

export const useExplanationText = messages(
  {
    ask: (day: string, rise: boolean) => `Why the ${rise ? "rise" : "fall"} on ${day}?`,
    totals: (value: string, before: string, running: boolean) =>
      running
        ? `${value} so far, against ${before} by this time yesterday`
        : `${value}, against ${before} the day before`,
    weekTotals: (value: string, before: string, running: boolean) =>
      running
        ? `${value} so far, against ${before} by this time a week ago`
        : `${value}, against ${before} a week before`,
    viewTotals: (value: string, compared: string) => `${value}, against ${compared}`,
    comparedWith: "Compared with",
    baselines: { previous: "The day before", weekday: "A week before" },
    why: "Why?",
    whyChanged: "Why did it change?",
    whyDifferent: "Why do the segments differ?",
    against: (who: string, rise: boolean) =>
      rise ? `${who} rose, while the rest fell by more` : `${who} fell, while the rest rose by more`,
    gap: (who: string, share: string) => `${who} accounts for ${share} of the difference`,
    wholeGap: (who: string) => `${who} accounts for the whole difference`,
    otherWay: (who: string) => `${who} differs the other way from the rest`,
    named: (dimension: string, value: string) => `${dimension} “${value}”`,
    onLink: (other: string, link: string) => `${other} on ${link}`,
    inPlace: (other: string, place: string) => `${other} in ${place}`,
    both: (first: string, second: string) => `${first} with ${second}`,
    part: (who: string, share: string, rise: boolean) =>
      rise ? `${who} brought ${share} of the rise` : `${who} accounts for ${share} of the fall`,
    more: (who: string, rise: boolean) =>
      rise
        ? `${who} brought the whole rise, while the rest fell`
        : `${who} accounts for the whole fall, while the rest rose`,
    nothing:
      "No link, source or other segment stands out. The change is spread evenly, or is within what chance brings.",
  },
  {
    ask: (day, rise) => `${day}为什么${rise ? "上升" : "下降"}？`,
    totals: (value, before, running) =>
      running ? `目前为 ${value}，昨天同一时间为 ${before}` : `当天为 ${value}，前一天为 ${before}`,
    weekTotals: (value, before, running) =>
      running ? `目前为 ${value}，上周同一时间为 ${before}` : `当天为 ${value}，一周前为 ${before}`,
    viewTotals: (value, compared) => `当前为 ${value}，对比值为 ${compared}`,
    comparedWith: "对比对象",
    baselines: { previous: "前一天", weekday: "一周前" },
    why: "为什么？",
    whyChanged: "为什么有变化？",
    whyDifferent: "两个细分为什么不同？",
    against: (who, rise) => (rise ? `${who}有所增长，但其余部分下降得更多` : `${who}有所下降，但其余部分增长得更多`),
    gap: (who, share) => `${who}占差距的 ${share}`,
    wholeGap: (who) => `${who}造成了全部差距`,
    otherWay: (who) => `${who}的差距与其余部分方向相反`,
    named: (dimension, value) => `${dimension}“${value}”`,
    onLink: (other, link) => `${link} 上的${other}`,
    inPlace: (other, place) => `${place}的${other}`,
    both: (first, second) => `${first} + ${second}`,
    part: (who, share, rise) => (rise ? `${who}带来了 ${share} 的增长` : `${who}占降幅的 ${share}`),
    more: (who, rise) => (rise ? `${who}带来了全部增长，其余部分有所下降` : `${who}造成了全部降幅，其余部分有所增长`),
    nothing: "没有哪个链接、来源或其他细分特别突出。变化分布均匀，或在随机波动的范围内。",
  },
);
