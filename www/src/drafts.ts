// Keeps drafts in IndexedDB. A draft is a small summary, which the File menu lists, and a body, which only
// frontend/src/drafts.rs reads.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { forgetLegacyDraft, legacyDrafts } from "./legacy-drafts";

/** `Summary` of frontend/src/drafts.rs. */
export interface Summary {
  id: string;
  title: string;
  name: string | null;
  saved: number;
  lines: number;
  from_link: boolean;
  writer: string;
  stamp: string;
  unsaved?: boolean;
}

export interface Draft {
  summary: Summary;
  body: string;
}

interface Schema extends DBSchema {
  summaries: { key: string; value: Summary };
  bodies: { key: string; value: string };
}

const STORES = ["summaries", "bodies"] as const;

/** Drafts that are on their way to the database, or that it refused. They can be listed and opened all the same. */
const unsaved = new Map<string, Draft>();
let connection: Promise<IDBPDatabase<Schema>> | undefined;
let queue: Promise<unknown> | undefined;

function database(): Promise<IDBPDatabase<Schema>> {
  const forget = () => (connection = undefined);
  const open = async () =>
    openDB<Schema>("mlirplay", 1, {
      upgrade: (db) => STORES.forEach((name) => db.createObjectStore(name)),
      // A later release, or the clearing of site data, waits until every tab has let go.
      blocking: () => void connection?.then((db) => db.close()).finally(forget),
      terminated: forget,
    });
  connection ??= open().catch((error: unknown) => {
    forget();
    throw error;
  });
  return connection;
}

/** Runs `task` after all earlier ones, so that a read sees this tab's writes. */
function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const result = (queue ?? migrate()).then(task);
  queue = result.catch(() => undefined);
  return result;
}

/** A draft leaves local storage only once the database has it. */
async function migrate(): Promise<void> {
  for (const draft of legacyDrafts()) {
    const { id } = draft.summary;
    await store(draft).then(
      () => forgetLegacyDraft(id),
      () => unsaved.set(id, draft),
    );
  }
}

/** Stores the draft, as a copy if someone else has changed it since the writer read it. Returns its id. */
async function store({ summary, body }: Draft): Promise<string> {
  const transaction = (await database()).transaction(STORES, "readwrite");
  const [summaries, bodies] = [transaction.objectStore("summaries"), transaction.objectStore("bodies")];
  const write = async () => {
    let { id, name } = summary;
    let stored = await summaries.get(id);
    while (stored && stored.writer !== summary.writer && stored.stamp !== summary.stamp) {
      [id, name] = [`${id}.${summary.writer}`, `${stored.name ?? summary.title} (copy)`];
      stored = await summaries.get(id);
    }
    const stamp = Math.random().toString(36).slice(2);
    const written = { ...summary, id, name: stored ? stored.name : name, stamp, unsaved: false };
    await Promise.all([summaries.put(written, id), bodies.put(body, id)]);
    return id;
  };
  const [id] = await Promise.all([write(), transaction.done]);
  return id;
}

/** Resolves to the id that the draft is stored under, or to nothing if a newer write has taken this one's place. */
export function writeDraft(summaryJson: string, body: string): Promise<string | undefined> {
  const draft = { summary: { ...(JSON.parse(summaryJson) as Summary), unsaved: true }, body };
  const { id } = draft.summary;
  unsaved.set(id, draft);
  return inTurn(async () => {
    if (unsaved.get(id) !== draft) return undefined;
    const storedAs = await store(draft);
    if (unsaved.get(id) === draft) unsaved.delete(id);
    return storedAs;
  });
}

/** The summaries as JSON, the newest first. */
export function listDrafts(): Promise<string> {
  return inTurn(async () => {
    const stored = await database()
      .then((db) => db.getAll("summaries"))
      .catch(() => []);
    const all = [...stored.filter(({ id }) => !unsaved.has(id)), ...[...unsaved.values()].map((it) => it.summary)];
    return JSON.stringify(all.sort((a, b) => b.saved - a.saved));
  });
}

/** The summary as JSON and the body, or nothing if there is no such draft. */
export function readDraft(id: string): Promise<string[]> {
  const read = async () => {
    const transaction = (await database()).transaction(STORES);
    const summary = await transaction.objectStore("summaries").get(id);
    const body = await transaction.objectStore("bodies").get(id);
    return summary && body !== undefined ? { summary, body } : undefined;
  };
  return inTurn(async () => {
    const draft = unsaved.get(id) ?? (await read());
    return draft ? [JSON.stringify(draft.summary), draft.body] : [];
  });
}

export function renameDraft(id: string, name: string | undefined): Promise<void> {
  return inTurn(async () => {
    const waiting = unsaved.get(id);
    if (waiting) waiting.summary.name = name ?? null;
    const { store: summaries, done } = (await database()).transaction("summaries", "readwrite");
    const stored = await summaries.get(id);
    await Promise.all([stored && summaries.put({ ...stored, name: name ?? null }, id), done]);
  });
}

export function deleteDraft(id: string): Promise<void> {
  return inTurn(async () => {
    unsaved.delete(id);
    forgetLegacyDraft(id);
    const transaction = (await database()).transaction(STORES, "readwrite");
    await Promise.all([...STORES.map((name) => transaction.objectStore(name).delete(id)), transaction.done]);
  });
}

/** Has the browser ask before a reload or a closed tab loses a draft. */
export function guardUnsavedDrafts(): void {
  addEventListener("beforeunload", (event) => {
    if ([...unsaved.values()].some(({ summary }) => summary.unsaved)) event.preventDefault();
  });
}
