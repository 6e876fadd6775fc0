import codes from "i18n-iso-countries/codes.json";
import { useMemo } from "react";
import { useFormat } from "@/i18n/format";
import type { Option } from "@/ui/combobox";
import { optionsOf } from "../tags";
import { useAppText } from "./app-text";
import { useRuleText } from "./rule-text";

// The names that the server gives to systems. A rule with any other would match nobody.
const systems = [
  { value: "iOS", label: "iOS", note: "iPhone, iPad" },
  ...optionsOf(["Android", "HarmonyOS", "Windows", "macOS", "Linux", "ChromeOS"]),
  ...optionsOf(["BSD", "KaiOS", "PlayStation", "Tizen", "webOS", "Windows Phone", "Xbox"]),
];
// The commonest in-app browsers. Any other that the statistics name can be typed.
const apps =
  "Instagram Facebook Messenger Threads TikTok X LinkedIn Snapchat Pinterest Reddit Telegram LINE KakaoTalk WeChat WeCom QQ Weibo Douyin Xiaohongshu Alipay DingTalk Feishu".split(
    " ",
  );
// The commonest on the web. Any other tag can be typed.
const languages =
  "ar bg bn ca cs da de el en es et fa fi fil fr he hi hr hu id it ja ko lt lv ms nb nl pl pt pt-BR ro ru sk sl sr sv sw ta th tr uk ur vi zh zh-CN zh-HK zh-TW".split(
    " ",
  );

/** The values that a rule can ask of a visitor, named in the user's language. */
export function useChoices() {
  const format = useFormat();
  const { devices } = useRuleText();
  const { anyApp } = useAppText();
  return useMemo(() => {
    const named = (values: string[], name: (value: string) => string): Option[] =>
      values
        .map((value) => ({ value, label: name(value), note: value }))
        .sort((a, b) => a.label.localeCompare(b.label, format.locale));
    return {
      os: systems,
      apps: [{ value: "any", label: anyApp }, ...optionsOf(apps)],
      devices: Object.entries(devices).map(([value, label]) => ({ value, label })),
      languages: named(languages, format.language),
      countries: named(
        codes.map(([code = ""]) => code),
        format.country,
      ),
    };
  }, [format, devices, anyApp]);
}
