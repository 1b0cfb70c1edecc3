import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { FetchError } from "../errors.ts";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_PROGRAMS = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];

const ADVICE =
  "Install Chromium or Chrome, or give its path or a remote browser's address with --browser or TPGRID_BROWSER.";

/** The user's browser: the one given by its path or command, else the first that is installed. */
export function locateBrowser(given: string | undefined, env = process.env): string {
  const within = (folders: (string | undefined)[], name: string): string[] =>
    folders.flatMap((folder) => (folder ? join(folder, name) : []));
  const onPath = (command: string): string[] => within(env.PATH?.split(delimiter) ?? [], command);
  const candidates = given
    ? [given, ...onPath(given)]
    : [
        ...COMMANDS.flatMap(onPath),
        ...MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`),
        ...WINDOWS_PROGRAMS.flatMap((it) => within([env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA], it)),
      ];
  const found = candidates.find(existsSync);
  if (found) return found;
  throw new FetchError(
    "no-browser",
    `${given ? `There is no browser at ${given}` : "No browser was found"}. ${ADVICE}`,
  );
}
