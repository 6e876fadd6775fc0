import { preference } from "@/app/preference";

const languages = ["en", "zh"] as const;
export type Language = (typeof languages)[number];

const browserLocale = (globalThis.navigator as Navigator | undefined)?.language ?? "en";

export const language = preference<Language>("language", browserLocale.startsWith("zh") ? "zh" : "en", languages);

/** The locale for numbers and dates. English keeps the browser's region, so that London reads 25 Dec. */
export function localeOf(chosen: Language) {
  if (chosen === "zh") return "zh-CN";
  return /^en-[A-Z]{2}/.exec(browserLocale)?.[0] ?? "en-US";
}

/**
 * Returns a hook that gives an area's messages in the user's language. A message is text, or a function that
 * returns text. The Chinese must have the shape of the English, so a missing translation fails the type check.
 */
export function messages<T>(en: T, zh: NoInfer<T>) {
  return function useText(): T {
    return language.useValue() === "zh" ? zh : en;
  };
}

/** An English count with its noun: "1 link", "1,200 links". */
export function plural(count: number, one: string, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
