/** A page's tree with its open shadow roots, which are written as the templates that declare them. */
export function openTree() {
  const inert = document.implementation.createHTMLDocument();

  function elementsIn(root: ParentNode, found: Element[] = []): Element[] {
    for (const element of root.querySelectorAll("*")) {
      found.push(element);
      if (element.shadowRoot) elementsIn(element.shadowRoot, found);
    }
    return found;
  }

  function htmlOf(element: Element): string {
    const shadowRoots = [
      element,
      ...elementsIn(element),
      ...(element.shadowRoot ? elementsIn(element.shadowRoot) : []),
    ].flatMap(({ shadowRoot }) => shadowRoot ?? []);
    if (shadowRoots.length === 0) return element.outerHTML;
    // In a document with no window, a copy runs no constructor.
    const tags = inert.importNode(element).outerHTML;
    const end = tags.lastIndexOf("</");
    return tags.slice(0, end) + element.getHTML({ shadowRoots }) + tags.slice(end);
  }

  return { elementsIn, htmlOf };
}

export type Tree = ReturnType<typeof openTree>;
