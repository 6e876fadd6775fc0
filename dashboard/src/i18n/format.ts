import { language, localeOf, type Language } from "./language";

type Instant = string | number | Date;

const spans: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86400],
  ["month", 30 * 86400],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const byteUnits = ["B", "kB", "MB", "GB", "TB"];

/** The browser's IANA time zone. */
export const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

const dateFormats = new Map<string, Intl.DateTimeFormat>();

/** A format of dates, made once. Making one takes far longer than using it. */
export function dateFormat(locale: string, options: Intl.DateTimeFormatOptions) {
  const key = JSON.stringify([locale, options]);
  if (!dateFormats.has(key)) dateFormats.set(key, new Intl.DateTimeFormat(locale, options));
  return dateFormats.get(key)!;
}

/** Writes numbers, times and names as a locale does. Times are in the browser's zone unless one is given. */
export function formats(locale: string) {
  const whole = new Intl.NumberFormat(locale);
  const compact = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 });
  const percent = new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 1 });
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
  const regions = new Intl.DisplayNames(locale, { type: "region" });
  const tongues = new Intl.DisplayNames(locale, { type: "language" });
  return {
    locale,
    number: (value: number) => whole.format(value),
    /** Exact below 10,000, then 12.3K. */
    compact: (value: number) => (Math.abs(value) < 10_000 ? whole : compact).format(value),
    /** 0.125 is 12.5%. */
    percent: (share: number) => percent.format(share),
    money: (amount: number, currency: string) => amount.toLocaleString(locale, { style: "currency", currency }),
    bytes: (count: number) => {
      const power = Math.min(Math.floor(Math.log10(Math.max(count, 1)) / 3), byteUnits.length - 1);
      return `${(count / 1000 ** power).toLocaleString(locale, { maximumFractionDigits: 1 })} ${byteUnits[power]}`;
    },
    date: (at: Instant, timeZone?: string) => new Date(at).toLocaleString(locale, { dateStyle: "medium", timeZone }),
    time: (at: Instant, timeZone?: string) => new Date(at).toLocaleString(locale, { timeStyle: "medium", timeZone }),
    dateTime: (at: Instant, timeZone?: string) =>
      new Date(at).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short", timeZone }),
    /** "3 minutes ago", "in 2 days", or "now" within a minute. */
    ago: (at: Instant, now = Date.now()) => {
      const seconds = (new Date(at).getTime() - now) / 1000;
      const span = spans.find(([, length]) => Math.abs(seconds) >= length);
      return span ? relative.format(Math.trunc(seconds / span[1]), span[0]) : relative.format(0, "second");
    },
    country: (code: string) => nameOf(regions, code),
    language: (tag: string) => nameOf(tongues, tag),
  };
}

// Visitors send any text as their language, and DisplayNames throws on what is no code.
function nameOf(names: Intl.DisplayNames, code: string) {
  try {
    return names.of(code) ?? code;
  } catch {
    return code;
  }
}

type Formats = ReturnType<typeof formats>;

// Making them is slow, and every row of a list asks for them.
const byLanguage: Partial<Record<Language, Formats>> = {};

/** The formats of the user's language. */
export function useFormat() {
  return (byLanguage[language.useValue()] ??= formats(localeOf(language.get())));
}
