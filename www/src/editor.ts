// The CodeMirror editor for MLIR source, pipelines and callers.

import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
  tooltips,
} from "@codemirror/view";
import { common, markLines } from "./common";
import { onceFocused, onceShown } from "./deferred";
import { formatDocument, mlirSupport } from "./mlir/assist";
import { opLine } from "./mlir/lines";
import { pipelineSupport } from "./pipeline";
import { smallestChange, spanAt } from "./text";

/** A diagnostic event of the API. */
interface Problem {
  severity: "error" | "warning" | "note";
  message: string;
  line?: number;
  column?: number;
  help?: string;
  fix?: { title: string };
}

const fromPage = Annotation.define<true>();

/** Left to the browser, typing over coloured text makes inline styles, which the page's policy forbids. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  const { from, to, empty } = state.selection.main;
  if (inputType !== "insertText" || !data || empty) return false;
  const insert = () => state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  const handled = state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert));
  if (!handled) view.dispatch(insert());
  return true;
}

const editing = [
  history(),
  drawSelection(),
  bracketMatching(),
  onceFocused(async () => (await import("./completion")).completion),
  tooltips({ parent: document.body }),
  EditorState.allowMultipleSelections.of(true),
  keymap.of([
    // The page runs the program on Mod-Enter.
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
    ...historyKeymap,
  ]),
  EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
  // The page opens dropped files itself.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
];

const program = [
  lineNumbers(),
  indentOnInput(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  onceFocused(async () => (await import("./search")).selectionMatches),
  keymap.of([indentWithTab, { key: "F8", run: nextDiagnostic }]),
];

const LANGUAGES = {
  mlir: [mlirSupport, program, placeholder("Paste or type MLIR")],
  caller: [onceShown(async () => (await import("./c")).cAndCpp), program, placeholder("Paste or type C or C++, with a main")],
  pipeline: [pipelineSupport, placeholder("builtin.module(…), or mlir-opt flags")],
};

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly notes = new Compartment();
  /** Counts calls of `setNotes`, so that a slow import cannot bring back older ones. */
  private notesShown = 0;

  constructor(
    parent: HTMLElement,
    language: keyof typeof LANGUAGES,
    label: string,
    onChange: (text: string) => void,
    onLine: (line: number) => void,
    private readonly onFix: (diagnostic: number) => void,
    private readonly onNote: (line: number) => void,
  ) {
    const reportEdits = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((edit) => edit.annotation(fromPage))) onChange(state.doc.toString());
    });
    const onOp = (line: number) => {
      const { doc } = this.view.state;
      onLine(opLine((number) => doc.line(number).text, doc.lines, line));
    };
    this.extensions = [common(label, onOp), editing, LANGUAGES[language], reportEdits, this.notes.of([])];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  /** Starts on another document, with no history. */
  open(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Replaces the text in one step that can be undone. */
  setText(text: string): void {
    const changes = smallestChange(this.view.state.doc.toString(), text.replace(/\r\n?/g, "\n"));
    if (changes.from === changes.to && !changes.insert) return;
    this.view.dispatch({ changes, annotations: [fromPage.of(true), isolateHistory.of("full")] });
  }

  setDiagnostics(json: string): void {
    const { state } = this.view;
    const placed = (JSON.parse(json) as Problem[]).flatMap((problem, index): Diagnostic[] => {
      const { severity, message, line, column, help, fix } = problem;
      if (!line) return [];
      const text = help ? `${message}\n${help}` : message;
      const actions = fix ? [{ name: fix.title, apply: () => this.onFix(index) }] : [];
      const span = spanAt(state.doc, line, column);
      return [{ ...span, severity: severity === "note" ? "info" : severity, message: text, actions }];
    });
    this.view.dispatch(setDiagnostics(state, placed));
  }

  /** Shows beside each line what it computed. If that code does not load, the editor works without. */
  setNotes(json?: string): void {
    const turn = ++this.notesShown;
    const show = (extension: Extension) => {
      if (turn === this.notesShown) this.view.dispatch({ effects: this.notes.reconfigure(extension) });
    };
    if (json === undefined) return show([]);
    import("./notes").then(
      ({ notes }) => show(notes(json, this.view.state.doc, this.onNote)),
      () => show([]),
    );
  }

  mark(lines: Uint32Array): void {
    markLines(this.view, lines);
  }

  reveal(line: number, column: number): void {
    const { from } = spanAt(this.view.state.doc, line, column);
    this.view.dispatch({ selection: { anchor: from }, scrollIntoView: true });
    this.view.focus();
  }

  format(): void {
    formatDocument(this.view);
    // Undo goes to whatever has the focus.
    this.view.focus();
  }

  search(): void {
    void import("./search").then(({ openSearch }) => openSearch(this.view));
  }

  destroy(): void {
    this.view.destroy();
  }
}
