import { cn } from "./cn";

const colours = [
  "bg-teal-100 text-teal-900 dark:bg-teal-950 dark:text-teal-200",
  "bg-indigo-100 text-indigo-900 dark:bg-indigo-950 dark:text-indigo-200",
  "bg-amber-100 text-amber-900 dark:bg-amber-950 dark:text-amber-200",
  "bg-rose-100 text-rose-900 dark:bg-rose-950 dark:text-rose-200",
  "bg-sky-100 text-sky-900 dark:bg-sky-950 dark:text-sky-200",
  "bg-violet-100 text-violet-900 dark:bg-violet-950 dark:text-violet-200",
  "bg-lime-100 text-lime-900 dark:bg-lime-950 dark:text-lime-200",
];

/** Background and text classes that are always the same for one name. */
export function colourOf(name: string) {
  const sum = [...name].reduce((total, character) => (total * 31 + character.charCodeAt(0)) % 9973, 0);
  return colours[sum % colours.length];
}

/** A name's first letter on its colour. It stands in for photos and favicons, which would come from other hosts. */
export function Avatar({ name, className }: { name: string; className?: string }) {
  const look = "grid size-7 shrink-0 place-items-center rounded-full text-xs font-semibold uppercase select-none";
  return (
    <span aria-hidden className={cn(look, colourOf(name), className)}>
      {[...name][0]}
    </span>
  );
}
