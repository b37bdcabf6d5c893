// A read-only view of generated code, optionally as a diff. Only the visible lines are in the DOM.

import { standardKeymap } from "@codemirror/commands";
import { StreamLanguage } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { common, markLines } from "./common";
import { assembly, llvm } from "./machine";
import { mlir } from "./mlir/language";

/** What the first page load does not need is imported when it is first shown. */
const LANGUAGES = {
  text: () => [],
  mlir: () => [mlir, EditorView.lineWrapping],
  llvm: () => [llvm, EditorView.lineWrapping],
  assembly: () => assembly,
  c: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/clike")).c),
  rust: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/rust")).rust),
  python: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/python")).python),
};

type Diff = typeof import("./diff");

export class Listing {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private marked = new Uint32Array();
  /** Set while the text is shown as a diff. */
  private diff: Diff | undefined;
  /** Counts calls of `show`, so that a slow import cannot bring back an older text. */
  private shown = 0;

  constructor(parent: HTMLElement, label: string, onLine: (line: number) => void) {
    this.extensions = [common(label, onLine), lineNumbers(), EditorState.readOnly.of(true), keymap.of(standardKeymap)];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  show(doc: string, language: keyof typeof LANGUAGES, original?: string): void {
    const turn = ++this.shown;
    const display = (extras: Extension, diff?: Diff) => {
      if (turn !== this.shown) return;
      const changes = diff?.diffView(original ?? "", doc) ?? [];
      this.view.setState(EditorState.create({ doc, extensions: [this.extensions, extras, changes] }));
      this.diff = diff;
      this.mark(this.marked);
    };
    Promise.all([LANGUAGES[language](), original === undefined ? undefined : import("./diff")]).then(
      ([extras, diff]) => display(extras, diff),
      () => display([]),
    );
  }

  mark(lines: Uint32Array): void {
    // The array is a view of WebAssembly's memory, valid for this call only.
    this.marked = lines.slice();
    this.diff?.unfold(this.view, this.marked);
    markLines(this.view, this.marked);
  }

  destroy(): void {
    this.shown += 1;
    this.view.destroy();
  }
}
