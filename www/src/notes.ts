// What each line computed, in a column at the editor's right edge, where long lines cannot push it out of sight.

import { type Extension, RangeSet, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";

/** As `frontend/src/effects/values.rs` writes them. */
interface Notes {
  lines: Note[];
  unreached: number[];
}

interface Note {
  line: number;
  text: string;
  title: string;
  tone: string;
}

class NoteMarker extends GutterMarker {
  constructor(private readonly note: Note) {
    super();
  }

  override eq(other: NoteMarker): boolean {
    return JSON.stringify(other.note) === JSON.stringify(this.note);
  }

  override toDOM(): Node {
    const { line, text, title, tone } = this.note;
    const element = Object.assign(document.createElement("span"), { textContent: text, title, className: tone });
    element.dataset.testid = `note-${line}`;
    return element;
  }
}

const unreachedLine = Decoration.line({ class: "cm-unreached" });

/** They are for `doc` alone, and vanish with its first edit. */
export function notes(json: string, doc: Text, onSelect: (line: number) => void): Extension {
  const { lines, unreached } = JSON.parse(json) as Notes;
  const exists = (line: number) => line >= 1 && line <= doc.lines;
  const shown = lines.filter(({ line }) => exists(line));
  const markers = RangeSet.of(shown.map((note) => new NoteMarker(note).range(doc.line(note.line).from)));
  const dimmed = Decoration.set(unreached.filter(exists).map((line) => unreachedLine.range(doc.line(line).from)));
  const column = gutter({
    class: "cm-notes",
    side: "after",
    markers: (view) => (view.state.doc === doc ? markers : RangeSet.empty),
    domEventHandlers: {
      click: (_, block) => {
        const line = doc.lineAt(Math.min(block.from, doc.length)).number;
        if (shown.some((note) => note.line === line)) onSelect(line);
        return true;
      },
    },
  });
  return [
    shown.length ? column : [],
    EditorView.decorations.compute(["doc"], (state) => (state.doc === doc ? dimmed : Decoration.none)),
  ];
}
