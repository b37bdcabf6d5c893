// Extensions that stay out of the first page load, and are fetched when a view has use for them.

import { Compartment, type Extension } from "@codemirror/state";
import { type EditorView, ViewPlugin } from "@codemirror/view";

/** If `load` fails, the view works without the extension, and tries again at the next focus. */
function deferred(load: () => Promise<Extension>, isDue: (view: EditorView) => boolean): Extension {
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
    if (isDue(view)) add(view);
    return {};
  };
  return [slot.of([]), ViewPlugin.define(create, { eventObservers: { focus: (_, view) => add(view) } })];
}

export function onceFocused(load: () => Promise<Extension>): Extension {
  return deferred(load, (view) => view.hasFocus);
}

export function onceShown(load: () => Promise<Extension>): Extension {
  return deferred(load, () => true);
}
