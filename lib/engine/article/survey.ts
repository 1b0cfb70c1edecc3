import { type Metadata, readMetadata } from "../dom/metadata.ts";
import type { ParsedPage } from "../dom/page.ts";
import type { Element } from "../dom/tree.ts";
import { type Discussion, findDiscussion } from "./discussion.ts";
import { Layout } from "./layout.ts";
import { findRuns, type Run } from "./repetition.ts";
import { type Roles, readRoles } from "./roles.ts";
import { readStructure, type Structure } from "./structure.ts";
import { findTitle } from "./title.ts";

/** All that is known of a page before its blocks are classified. */
export interface Survey extends Structure {
  readonly layout: Layout;
  readonly metadata: Metadata;
  readonly title: string | undefined;
  readonly headline: Element | undefined;
  readonly roles: Roles;
  readonly runs: readonly Run[];
  readonly discussion: Discussion;
}

export function surveyPage(page: ParsedPage): Survey {
  const layout = new Layout(page);
  const metadata = readMetadata(page);
  const { text: title, headline } = findTitle(layout, metadata);
  const scene = { layout, metadata, headline, roles: readRoles(layout) };
  return {
    ...scene,
    ...readStructure(layout, headline),
    title,
    runs: findRuns(layout),
    discussion: findDiscussion(scene),
  };
}
