//! Read-only code, of any length.

use std::rc::Rc;

use wasm_bindgen::closure::Closure;
use yew::prelude::*;

use crate::bindings;

#[derive(PartialEq, Properties)]
pub struct ListingProps {
    pub text: AttrValue,
    /// `mlir`, `llvm`, `assembly`, `c`, `rust`, `python` or `text`.
    pub language: AttrValue,
    pub label: AttrValue,
    /// Shows `text` as a diff against this.
    #[prop_or_default]
    pub original: Option<AttrValue>,
    /// Lines to highlight, from 1 and ascending.
    #[prop_or_default]
    pub marked: Rc<[u32]>,
    /// The user moved the cursor to this line.
    #[prop_or_default]
    pub online: Callback<u32>,
}

#[component]
pub fn Listing(props: &ListingProps) -> Html {
    let (parent, listing) = (use_node_ref(), use_mut_ref(|| None));
    let online = use_mut_ref(Callback::noop);
    online.replace(props.online.clone());
    use_effect_with((), {
        let (parent, listing, label) = (parent.clone(), listing.clone(), props.label.clone());
        move |()| {
            let on_line = Closure::new(move |line| online.borrow().emit(line));
            listing.replace(parent.cast().map(|parent| bindings::Listing::new(&parent, &label, &on_line)));
            move || {
                listing.take().inspect(bindings::Listing::destroy);
                drop(on_line);
            }
        }
    });
    use_effect_with((props.text.clone(), props.language.clone(), props.original.clone()), {
        let listing = listing.clone();
        move |(text, language, original)| {
            listing.borrow().iter().for_each(|listing| listing.show(text, language, original.as_deref()));
        }
    });
    use_effect_with(props.marked.clone(), move |lines| {
        listing.borrow().iter().for_each(|listing| listing.mark(lines))
    });
    html!(<div class="listing" ref={parent} />)
}
