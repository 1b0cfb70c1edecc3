import { join } from "node:path";
import chromium from "@sparticuz/chromium";
import { renderHandler } from "../lib/aws/renderer.ts";
import { observed } from "../lib/aws/telemetry.ts";
import { launchBrowser } from "../lib/fetch/browser/launch.ts";
import { renderPage } from "../lib/fetch/browser/render.ts";

/** Lambda lets no process fork a sandbox. The package's own list would also turn the same-origin policy off. */
const ON_LAMBDA = ["--single-process", "--no-zygote", "--in-process-gpu", "--use-gl=angle", "--use-angle=swiftshader"];

/** A browser for each page: it has no sandbox here, so nothing of one page may be left for the next. */
export const handler = observed(
  renderHandler({
    async render(job) {
      const executablePath = await chromium.executablePath(join(import.meta.dirname, "bin"));
      const { HOME, FONTCONFIG_PATH, LD_LIBRARY_PATH } = process.env;
      const browser = await launchBrowser({
        executablePath,
        args: ON_LAMBDA,
        env: { HOME, FONTCONFIG_PATH, LD_LIBRARY_PATH },
      });
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      try {
        return await renderPage(browser, job);
      } finally {
        // Asked politely, one whose page hangs would take half a minute to go.
        const own = processInfo.find(({ type }) => type === "browser");
        if (own && browser.isConnected()) process.kill(own.id, "SIGKILL");
        await browser.close();
      }
    },
  }),
);
