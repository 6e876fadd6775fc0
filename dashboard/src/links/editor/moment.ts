import { TZDate } from "@date-fns/tz";

/**
 * A time in the editor: "" for none, an instant as the API gave it, or a clock reading as it was typed. A change of
 * zone then shows a saved time on the other clock, and leaves a typed "09:00" at nine.
 */
export type Moment = string;

const isInstant = (moment: Moment) => /(Z|[+-]\d\d:\d\d)$/.test(moment);

/** The value of a datetime-local input. */
export function clockOf(moment: Moment, zone: string) {
  return isInstant(moment) ? new TZDate(moment, zone).toISOString().slice(0, 16) : moment;
}

/** The instant in RFC 3339, or undefined for none. */
export function instantOf(moment: Moment, zone: string) {
  if (moment === "" || isInstant(moment)) return moment || undefined;
  const [year = 0, month = 1, day = 1, hour = 0, minute = 0] = moment.split(/\D/).map(Number);
  return new Date(new TZDate(year, month - 1, day, hour, minute, zone)).toISOString();
}
