import "@fontsource-variable/inter/wght.css";
import "./styles.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { setNonce } from "get-nonce";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { queries } from "./api/client";
import { router } from "./app/router";
import { followTheme } from "./app/theme";
import { language, localeOf } from "./i18n/language";
import { Toaster } from "./ui/toast";

// Radix adds a style element while a dialog is open, which the Content-Security-Policy allows only with this nonce.
setNonce(document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? "");

// The router would fetch the page's code only once it knows who is signed in.
const [opened] = router.getMatchedRoutes(location.pathname);
for (const route of opened) void router.loadRouteChunk(route);

followTheme();

const declareLanguage = () => (document.documentElement.lang = localeOf(language.get()));
language.subscribe(declareLanguage);
declareLanguage();

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <RouterProvider router={router} />
      <Toaster />
    </QueryClientProvider>
  </StrictMode>,
);
