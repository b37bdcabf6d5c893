// Reads the drafts of format 1, which were kept in local storage, so that they can be moved to IndexedDB.

import type { Draft } from "./drafts";

const PREFIX = "mlirplay.draft.";

interface Version1 {
  version: number;
  title: string;
  saved: number;
  from_link: boolean;
  request: { source: string };
}

/** The whole of the old JSON is the new body: its `request` is all that a body must have. */
function convert(key: string): Draft[] {
  try {
    const body = localStorage.getItem(key) ?? "";
    const { version, title, saved, from_link, request } = JSON.parse(body) as Version1;
    const [id, lines] = [key.slice(PREFIX.length), request.source.trimEnd().split("\n").length];
    const summary = { id, title, name: null, saved, lines, from_link, writer: `v1-${saved}`, stamp: "" };
    return version === 1 ? [{ summary, body }] : [];
  } catch {
    // What cannot be read is left where it is.
    return [];
  }
}

/** Local storage may be denied to the page, and then holds none. */
function keys(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
}

export function legacyDrafts(): Draft[] {
  return keys().flatMap(convert);
}

export function forgetLegacyDraft(id: string): void {
  if (keys().includes(PREFIX + id)) localStorage.removeItem(PREFIX + id);
}
