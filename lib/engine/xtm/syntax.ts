/** The few constructs of XTM 1.0 that the maps are written with. */
import { escapeAddress, escapeText } from "./escape.ts";

const XTM_NAMESPACE = "http://www.topicmaps.org/xtm/1.0/";
const XLINK_NAMESPACE = "http://www.w3.org/1999/xlink";

export const MAP_START = `<?xml version="1.0" encoding="UTF-8"?>\n<topicMap xmlns="${XTM_NAMESPACE}" xmlns:xlink="${XLINK_NAMESPACE}">\n`;
export const MAP_END = "</topicMap>\n";

const topicRef = (id: string): string => `<topicRef xlink:href="#${id}"/>`;
export const resourceRef = (address: string): string => `<resourceRef xlink:href="${escapeAddress(address)}"/>`;
export const resourceData = (text: string): string => `<resourceData>${escapeText(text)}</resourceData>`;
export const instanceOf = (type: string): string => `<instanceOf>${topicRef(type)}</instanceOf>`;

/** Says that the topic's subject is the resource at this address, so all maps' topics for it merge. */
export function addressedBy(address: string): string {
  return `<subjectIdentity>${resourceRef(address)}</subjectIdentity>`;
}

export function indicatedBy(address: string): string {
  return `<subjectIdentity><subjectIndicatorRef xlink:href="${escapeAddress(address)}"/></subjectIdentity>`;
}

export function topic(id: string, content: string): string {
  return `<topic id="${id}">${content}</topic>\n`;
}

export function baseName(name: string, variants = ""): string {
  return `<baseName><baseNameString>${escapeText(name)}</baseNameString>${variants}</baseName>`;
}

export function variant(parameter: string, value: string): string {
  return `<variant><parameters>${topicRef(parameter)}</parameters><variantName>${resourceData(value)}</variantName></variant>`;
}

/** `resource` is a `resourceRef` or a `resourceData`. */
export function occurrence(type: string, resource: string, scope?: string): string {
  return `<occurrence>${instanceOf(type)}${scope ? `<scope>${topicRef(scope)}</scope>` : ""}${resource}</occurrence>`;
}

export function member(role: string, ...players: string[]): string {
  return `<member><roleSpec>${topicRef(role)}</roleSpec>${players.map(topicRef).join("")}</member>`;
}

export function association(type: string, members: string): string {
  return `<association>${instanceOf(type)}${members}</association>\n`;
}

/** Everything merged in is scoped by `theme`, which keeps one page's `div-1` apart from another's. */
export function mergeMap(address: string, theme: string): string {
  return `<mergeMap xlink:href="${escapeAddress(address)}">${topicRef(theme)}</mergeMap>\n`;
}
