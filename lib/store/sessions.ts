import type { LoginSettings, Session, SessionStore } from "../fetch/index.ts";
import { sitePartition, stableId } from "./keys.ts";
import type { Key, Table } from "./table.ts";

const MAX_COOKIES_LENGTH = 100_000;

const keyOf = (site: string): Key => ({ pk: sitePartition(site), sk: "session" });

/** A site's session between its runs and crawls. It counts only for the `login` setting that it was made with. */
export function tableSession(table: Table, site: string, setting: LoginSettings): SessionStore {
  // DynamoDB gives a map's keys back in any order.
  const login = stableId(setting.url, ...Object.entries(setting.form).map(String).sort());
  return {
    async get() {
      const kept = await table.get<Session & { login: string }>(keyOf(site));
      return kept?.login === login ? kept : undefined;
    },
    put({ cookies = "", ...session }) {
      return table.put(keyOf(site), { ...session, ...(cookies.length <= MAX_COOKIES_LENGTH && { cookies }), login });
    },
  };
}

export function forgetSession(table: Table, site: string): Promise<void> {
  return table.delete(keyOf(site));
}
