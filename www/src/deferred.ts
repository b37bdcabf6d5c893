// Extensions that are of no use until a view has the focus, and so stay out of the first page load.

import { Compartment, type Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";

/** If `load` fails, the view works without the extension, and tries again at the next focus. */
export function onceFocused(load: () => Promise<Extension>): Extension {
  const slot = new Compartment();
  const add = (view: EditorView) => {
    load().then(
      (extension) => {
        if (slot.get(view.state) !== extension) view.dispatch({ effects: slot.reconfigure(extension) });
      },
      () => undefined,
    );
  };
  // A view that is given a new state creates its plugins again, but gets no new focus event.
  const create = (view: EditorView) => {
    if (view.hasFocus) add(view);
    return {};
  };
  return [slot.of([]), ViewPlugin.define(create, { eventObservers: { focus: (_, view) => add(view) } })];
}
