import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The Chromium named by CHROMIUM, else the one on the PATH. */
export function launchChromium(args: string[] = []): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("These tests need chromium on the PATH, or its path in CHROMIUM.");
  return chromium.launch({ executablePath, args });
}
