import { messages } from "@/i18n/language";
import { Notice } from "@/ui/notice";
import type { ShortLink } from "./api";

type Warning = NonNullable<ShortLink["warnings"]>[number];

/** The server's own words are English, and name the URL. */
export const useWarningText = messages<Partial<Record<string, string>>>({}, {
  two_urls: "目标网址看起来是两个网址连在了一起。访客会被带到这一整串地址。",
  file_name: "目标网址看起来是文件名，而不是网站。请填写该文件的完整网址。",
  doubled_scheme: "目标网址中有两个 http:// 或 https://，请只保留一个。",
} satisfies Record<Warning["code"], string>);

/** The likely mistakes that the server sees in a link's destinations. */
export function LinkWarnings({ link, className }: { link?: ShortLink; className?: string }) {
  const t = useWarningText();
  return link?.warnings?.map(({ code, message }) => (
    <Notice key={message} tone="warning" className={className}>
      {t[code] ?? message}
    </Notice>
  ));
}
