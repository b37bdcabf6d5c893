//! The cells of one slice. Only those in sight are in the DOM.

use std::rc::Rc;

use mlirplay_values::display;
use mlirplay_values::value::Value;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::window::Axis;
use super::{Baseline, Plane, Precision};
use crate::widgets::when;

const ROW_HEIGHT: f64 = 24.0;
/// Of the table's font, at its size in `table.css`.
const CHARACTER_WIDTH: f64 = 7.5;
const CELL_PADDING: f64 = 22.0;
/// More than any screen shows, for a table whose box nothing limits.
const LARGEST_VIEWPORT: i32 = 4000;

#[derive(PartialEq, Properties)]
pub struct GridProps {
    pub value: Rc<Value>,
    pub plane: Plane,
    pub label: AttrValue,
    pub precision: Precision,
    /// The length of the widest cell's text.
    pub characters: usize,
    /// The magnitude that gets the deepest shade; `None` without a heat map.
    pub hottest: Option<f64>,
    pub baseline: Option<Rc<Baseline>>,
    pub selected: Option<usize>,
    pub onselect: Callback<usize>,
}

#[derive(Clone, Copy, PartialEq)]
struct Viewport {
    left: i32,
    top: i32,
    width: i32,
    height: i32,
}

#[component]
pub fn Grid(props: &GridProps) -> Html {
    let (plane, scroller) = (props.plane, use_node_ref());
    let (viewport, measure) = use_viewport(&scroller);
    let width = |characters: usize| (characters as f64 * CHARACTER_WIDTH + CELL_PADDING).ceil();
    let rows = Axis {
        count: plane.rows(),
        cell: ROW_HEIGHT,
        header: if plane.rank > 0 { ROW_HEIGHT } else { 0.0 },
        viewport: viewport.height.into(),
    };
    let columns = Axis {
        count: plane.columns,
        cell: width(props.characters.max(plane.column_label(plane.columns - 1).len()).max(3)),
        header: if plane.has_row_labels() { width(plane.row_label(plane.rows()).len()) } else { 0.0 },
        viewport: viewport.width.into(),
    };
    use_effect_with(props.selected.and_then(|position| plane.locate(position)), {
        let scroller = scroller.clone();
        move |&cell| {
            if let (Some((row, column)), Some(scroller)) = (cell, scroller.cast::<Element>()) {
                scroller.set_scroll_top(rows.revealing(row, scroller.scroll_top().into()) as i32);
                scroller.set_scroll_left(columns.revealing(column, scroller.scroll_left().into()) as i32);
            }
        }
    });
    let (shown_rows, top) = rows.window(viewport.top.into());
    let (shown_columns, left) = columns.window(viewport.left.into());
    let element = props.value.ty.element.clone();
    let heading = |column| html!(<th scope="col">{ plane.column_label(column) }</th>);
    let row = |row: usize| {
        let positions = shown_columns.clone().filter_map(|column| plane.position(row, column));
        html! {
            <tr key={row} aria-rowindex={(row + 2).to_string()}>
                if plane.has_row_labels() { <th scope="row">{ plane.row_label(row) }</th> }
                // Yew uses keys only in a list where every item has one.
                <>{ for positions.map(|at| cell(props, at, element.as_ref())) }</>
            </tr>
        }
    };
    let onclick = when(&props.onselect, |event: MouseEvent| {
        event.target_unchecked_into::<Element>().get_attribute("data-position")?.parse().ok()
    });
    let selected = props.selected;
    let onkeydown = when(&props.onselect, move |event: KeyboardEvent| {
        moved(plane, selected, &event.key()).inspect(|_| event.prevent_default())
    });
    let extent = format!("width: {}px; height: {}px", columns.length(), rows.length());
    let table_width = columns.header + columns.cell * shown_columns.len() as f64;
    let placement =
        format!("left: {left}px; top: {top}px; width: {table_width}px; --cell: {}px", columns.cell);
    html! {
        <div
            class="grid"
            ref={scroller}
            tabindex="0"
            role="group"
            aria-label={&props.label}
            onscroll={measure.reform(drop)}
            {onkeydown}
        >
            <div ~style={extent}>
                <table ~style={placement} aria-rowcount={(rows.count + 1).to_string()} {onclick}>
                    if plane.rank > 0 {
                        <thead>
                            <tr>
                                if plane.has_row_labels() { <th class="corner" /> }
                                { for shown_columns.clone().map(heading) }
                            </tr>
                        </thead>
                    }
                    <tbody>
                        { for shown_rows.map(row) }
                    </tbody>
                </table>
            </div>
        </div>
    }
}

fn cell(props: &GridProps, position: usize, element: Option<&mlirplay_values::types::Element>) -> Html {
    let exact = &*props.value.elements.at(position);
    let magnitude = display::magnitude(exact);
    let baseline = props.baseline.as_ref().filter(|baseline| baseline.differs_at(position));
    let class = classes!(
        baseline.map(|_| "differs"),
        (props.selected == Some(position)).then_some("selected"),
        (!magnitude.is_finite()).then_some(if exact == display::UNDEFINED { "undefined" } else { "special" }),
        (magnitude < 0.0).then_some("negative"),
    );
    let heat =
        props.hottest.filter(|_| magnitude.is_finite()).map(|hottest| magnitude.abs() / hottest * 100.0);
    let title = match baseline {
        Some(baseline) => format!("{exact}\n{}", baseline.describe(&props.value, position)),
        None => exact.to_owned(),
    };
    html! {
        <td
            key={position}
            {class}
            {title}
            data-position={position.to_string()}
            ~style={format!("--heat: {}", heat.unwrap_or(0.0) as u8)}
        >
            { props.precision.show(exact, element) }
        </td>
    }
}

/// The cell that a key selects.
fn moved(plane: Plane, selected: Option<usize>, key: &str) -> Option<usize> {
    const PAGE: isize = 16;
    let (down, right) = match key {
        "ArrowUp" => (-1, 0),
        "ArrowDown" => (1, 0),
        "ArrowLeft" => (0, -1),
        "ArrowRight" => (0, 1),
        "PageUp" => (-PAGE, 0),
        "PageDown" => (PAGE, 0),
        "Home" => (isize::MIN, isize::MIN),
        "End" => (isize::MAX, isize::MAX),
        _ => return None,
    };
    let Some((row, column)) = selected.and_then(|position| plane.locate(position)) else {
        return Some(plane.start);
    };
    let row = row.saturating_add_signed(down).min(plane.rows() - 1);
    let column = column.saturating_add_signed(right).min(plane.columns - 1);
    plane.position(row, column).or(Some(plane.start + plane.length - 1))
}

/// The scroller's position and size, and a callback that measures them again.
#[hook]
fn use_viewport(scroller: &NodeRef) -> (Viewport, Callback<()>) {
    let viewport = use_state_eq(|| Viewport { left: 0, top: 0, width: 800, height: 480 });
    let measure = use_callback((scroller.clone(), viewport.setter()), |(), (scroller, viewport)| {
        if let Some(scroller) = scroller.cast::<Element>() {
            viewport.set(Viewport {
                left: scroller.scroll_left(),
                top: scroller.scroll_top(),
                width: scroller.client_width().min(LARGEST_VIEWPORT),
                height: scroller.client_height().min(LARGEST_VIEWPORT),
            });
        }
    });
    use_effect_with((scroller.clone(), measure.clone()), |(scroller, measure)| {
        let measure = measure.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || measure.emit(()));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok();
        observer.iter().zip(scroller.cast()).for_each(|(observer, scroller)| observer.observe(&scroller));
        move || {
            observer.inspect(ResizeObserver::disconnect);
            drop(on_resize);
        }
    });
    (*viewport, measure)
}
