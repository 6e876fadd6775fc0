import type { RuleDraft } from "./draft";

/** Whether a condition is shown but says nothing, or has a value with no parameter. Saving would drop it in silence. */
export function isUnfinished(condition: RuleDraft["os" | "query" | "time"]) {
  if (!condition) return false;
  if (!Array.isArray(condition)) return !condition.from && !condition.until;
  return (
    condition.every((each) => typeof each !== "string" && each.key.trim() === "") ||
    condition.some((each) => typeof each !== "string" && each.key.trim() === "" && Boolean(each.value))
  );
}

/** The number in the name that the server gives to a rule with none: its position, or the next one that is free. */
export function defaultNumber(rules: RuleDraft[], place: number) {
  const taken = new Set(rules.map(({ name }) => name?.trim()));
  let number = 0;
  rules.slice(0, place + 1).forEach(({ name }, each) => {
    number = each + 1;
    while (taken.has(`Rule ${number}`)) number++;
    if (!name?.trim()) taken.add(`Rule ${number}`);
  });
  return number;
}

/** Whether the server will add a number to a rule's name, to keep its statistics apart. */
export function isNameTaken(rules: RuleDraft[], place: number) {
  const names = rules.map(({ name }) => name?.trim() ?? "");
  // Visits that go to the fallback are reported as "expired".
  return names[place] !== "" && ["expired", ...names.slice(0, place)].includes(names[place]!);
}
