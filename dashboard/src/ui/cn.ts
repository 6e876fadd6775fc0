import { clsx, type ClassValue } from "clsx";
import { twMerge } from "tailwind-merge";

/** Joins class names. Of two that set the same property, the later wins. */
export const cn = (...classes: ClassValue[]) => twMerge(clsx(classes));
