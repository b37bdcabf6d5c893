// Loads the documentation of ops and passes when it is first needed, and renders it.

export interface Pass {
  name: string;
  summary: string;
  options: { name: string; summary: string }[];
  /** A step of the playground's own, which a pipeline names like a pass. */
  internal?: boolean;
}

const loaded = new Map<string, Promise<unknown>>();

/** Without a connection there is no help for now, and the next use asks again. */
async function load<T>(name: string, missing: T): Promise<T> {
  const content = loaded.get(name) ?? fetch(`/assets/reference/${name}.json`).then((reply) => reply.json());
  loaded.set(name, content);
  try {
    return (await content) as T;
  } catch {
    loaded.delete(name);
    return missing;
  }
}

export const opSummaries = () => load<Record<string, string>>("ops", {});
export const passes = async () => (await Promise.all([load<Pass[]>("passes", []), load<Pass[]>("steps", [])])).flat();

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function prose(text: string): HTMLElement[] {
  const paragraphs = text.split(/\n\s*\n|\n(?=\s*[-*] )/).filter((paragraph) => paragraph.trim());
  const withCode = (part: string, at: number) => (at % 2 ? element("code", part) : part);
  const unlinked = (paragraph: string) => paragraph.replace(/\[([^\]]+)\]\([^)\s]+\)/g, "$1");
  return paragraphs.map((paragraph) => element("p", ...unlinked(paragraph).split("`").map(withCode)));
}

function card(name: string, summary: string, markdown: string): HTMLElement {
  const parts = markdown.split(/^\s*```.*\n?/m);
  const body = parts.flatMap((part, at) => (at % 2 ? [element("pre", part.trimEnd())] : prose(part)));
  const node = element("div", element("h3", name), ...prose(summary), ...body);
  node.className = "reference";
  return node;
}

export async function opCard(name: string): Promise<HTMLElement | null> {
  const summaries = await opSummaries();
  if (!Object.hasOwn(summaries, name)) return null;
  const descriptions = await load<Record<string, string>>(`ops-${name.slice(0, name.indexOf("."))}`, {});
  return card(name, summaries[name] ?? "", descriptions[name] ?? "");
}

export function passCard({ name, summary, options, internal }: Pass): HTMLElement {
  if (internal) return card(name, summary, "An internal step of the playground. Stock `mlir-opt` does not have it.");
  return card(name, summary, options.map((option) => `\`${option.name}\` ${option.summary}`).join("\n\n"));
}
