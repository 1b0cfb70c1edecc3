const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

export function ago(time: string): string {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  if (!unit || !length) return seconds > 1 ? "within a minute" : "just now";
  return new Intl.RelativeTimeFormat("en").format(Math.round(seconds / length), unit);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function size(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function hostOf(url: string | undefined): string | undefined {
  return url && URL.canParse(url) ? new URL(url).hostname.replace(/^www\./, "") : undefined;
}

/** An address as people type it. What has no name on the web, such as localhost:8080, seldom has a certificate. */
export function webAddress(typed: string): string {
  if (/^[a-z][\w+.-]*:\/\//i.test(typed)) return typed;
  return `${/^(?:[^./:]+|[\d.]+|\[.*\])(?:[:/]|$)/.test(typed) ? "http" : "https"}://${typed}`;
}

export function listed(names: string[]): string {
  return new Intl.ListFormat("en-GB").format(names);
}

export function namesIn(text: string | undefined): string[] {
  return (text ?? "").split(",").flatMap((name) => name.trim() || []);
}
