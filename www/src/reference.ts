// Loads the documentation of ops and passes when it is first needed, and renders it.

export interface Pass {
  name: string;
  summary: string;
  options: { name: string; summary: string }[];
  /** A step of the playground's own, which a pipeline names like a pass. */
  internal?: boolean;
}

interface ServerInfo {
  internal_steps: { name: string; reason: string }[];
}

const loaded = new Map<string, Promise<unknown>>();

function bodyOf(reply: Response): Promise<unknown> {
  return reply.ok ? reply.json() : Promise.reject(new Error(reply.statusText));
}

/** Without a connection there is no help for now, and the next use asks again. */
async function load<T>(path: string, missing: T): Promise<T> {
  const content = loaded.get(path) ?? fetch(path).then(bodyOf);
  loaded.set(path, content);
  try {
    return (await content) as T;
  } catch {
    loaded.delete(path);
    return missing;
  }
}

const loadReference = <T>(name: string, missing: T) => load(`/assets/reference/${name}.json`, missing);

export const opSummaries = () => loadReference<Record<string, string>>("ops", {});

/** MLIR's passes, and the server's internal steps. */
export async function passes(): Promise<Pass[]> {
  const info = load<ServerInfo>("/api/v1/info", { internal_steps: [] });
  const [stock, { internal_steps }] = await Promise.all([loadReference<Pass[]>("passes", []), info]);
  const steps = internal_steps.map(({ name, reason }) => ({ name, summary: reason, options: [], internal: true }));
  return [...stock, ...steps];
}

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
  const descriptions = await loadReference<Record<string, string>>(`ops-${name.slice(0, name.indexOf("."))}`, {});
  return card(name, summaries[name] ?? "", descriptions[name] ?? "");
}

export function passCard({ name, summary, options, internal }: Pass): HTMLElement {
  if (internal) return card(name, summary, "An internal step of the playground. Stock `mlir-opt` does not have it.");
  return card(name, summary, options.map((option) => `\`${option.name}\` ${option.summary}`).join("\n\n"));
}
