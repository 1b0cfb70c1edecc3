import type { VNode } from "preact";
import type { AnalysedPage, Analysis } from "../../api/types.ts";
import { link } from "../address.ts";
import { get } from "../api/client.ts";
import { useLoad } from "../api/hooks.ts";
import { Badge, Heading, Outside } from "../ui/parts.tsx";
import { Loaded } from "../ui/states.tsx";
import { counted, percent } from "../ui/words.ts";
import { Markdown } from "./markdown.tsx";
import { lastSearch } from "./pages-view.tsx";

const SHOWN = { dates: 8, signals: 8 };

export function ReaderView({ id }: { id: string }): VNode {
  const state = useLoad([id], () => get<AnalysedPage & { analysis: Analysis }>(`/v1/pages/${encodeURIComponent(id)}`));
  return (
    <div class="page">
      <Loaded state={state}>
        {({ url, site, snapshot, analysis }) => (
          <>
            <Heading
              title={analysis.title ?? "Untitled"}
              about={url && <Outside url={url} />}
              up={{ name: "Pages", href: lastSearch() }}
            >
              <a class="button" href={link(["snapshots"], url ? { url, at: snapshot } : { site, at: snapshot })}>
                Snapshots
              </a>
            </Heading>
            <div class="reader">
              <Text analysis={analysis} />
              <aside>
                <DateEvidence analysis={analysis} />
                <CategoryEvidence category={analysis.category} />
              </aside>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}

function Text({ analysis: { author, published, language, markdown, comments } }: { analysis: Analysis }): VNode {
  return (
    <article class="card padded" lang={language}>
      <p class="muted byline">{[author, published?.date].filter(Boolean).join(" · ")}</p>
      <Markdown text={markdown || "This page has no main text."} />
      {comments.length > 0 && <h2 lang="en">{counted(comments.length, "comment")}</h2>}
      {comments.map((comment, at) => (
        <blockquote key={at}>
          <header>
            <strong>{comment.author}</strong> <span class="muted">{comment.date}</span>{" "}
            {comment.sentiment && <Badge state={comment.sentiment} />}
          </header>
          <p dir="auto">{comment.text}</p>
        </blockquote>
      ))}
    </article>
  );
}

function DateEvidence({ analysis: { published, modified, dates } }: { analysis: Analysis }): VNode {
  const chosen = [published && { ...published, as: "published" }, modified && { ...modified, as: "modified" }].flatMap(
    (each) => each ?? [],
  );
  const others = dates.filter(
    (found) =>
      !chosen.some(
        ({ raw, source, context }) => raw === found.raw && source === found.source && context === found.context,
      ),
  );
  return (
    <section class="card padded evidence">
      <h2>Dates</h2>
      {dates.length === 0 && <p class="muted">The page gives no date.</p>}
      <ul>
        {[...chosen, ...others.slice(0, SHOWN.dates).map((found) => ({ ...found, as: undefined }))].map((found, at) => (
          <li key={at}>
            <strong>{found.date}</strong> {found.as && <span class="badge good">{found.as}</span>}{" "}
            {found.ambiguous && <Badge state="ambiguous" />}
            <small>
              {found.source}: {found.context}
            </small>
          </li>
        ))}
      </ul>
      {others.length > SHOWN.dates && <p class="muted">And {others.length - SHOWN.dates} more.</p>}
    </section>
  );
}

function CategoryEvidence({ category: { label, confidence, evidence } }: Pick<Analysis, "category">): VNode {
  return (
    <section class="card padded evidence">
      <h2>
        Category <span class="badge good">{label}</span> <span class="muted">{percent(confidence)}</span>
      </h2>
      <ul>
        {evidence.slice(0, SHOWN.signals).map((each, at) => (
          <li key={at}>
            <strong>{each.match}</strong>
            <small>
              {each.stage} stage, {each.signal}: {each.weight.toFixed(1)} for {each.label}
            </small>
          </li>
        ))}
      </ul>
    </section>
  );
}
