import { observable, preference } from "./preference";

export const themes = ["system", "light", "dark"] as const;
export const theme = preference<(typeof themes)[number]>("theme", "system", themes);

const dark = observable(false);

/** Whether the page is dark now. A chart redraws when this changes. */
export const useDark = dark.useValue;

/** The present value of a colour in styles.css, such as "chart-1", for drawing on a canvas. */
export function themeColor(token: string) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${token}`).trim();
}

/** Keeps the page's colours in step with the user's choice and the system's. */
export function followTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const isDark = theme.get() === "system" ? system.matches : theme.get() === "dark";
    document.documentElement.className = isDark ? "dark" : "light";
    dark.set(isDark);
  };
  system.addEventListener("change", apply);
  theme.subscribe(apply);
  apply();
}
