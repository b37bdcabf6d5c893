//! The registers, stack slots and wasm locals of a call, with the targets side by side.

use mlirplay_api::convention::Leg;
use mlirplay_targets::Target;
use yew::prelude::*;

use super::inspected::Inspected;
use super::marks::Marks;
use crate::widgets::{Segmented, prose};

#[derive(PartialEq, Properties)]
pub struct RoutesProps {
    pub run: Inspected,
    pub marks: Marks,
}

#[component]
pub fn Routes(RoutesProps { run, marks }: &RoutesProps) -> Html {
    let chosen = use_state(|| 0);
    let routes = run.convention().map_or(&[][..], |convention| &convention.routes);
    let selected = if *chosen < routes.len() { *chosen } else { 0 };
    let Some(route) = routes.get(selected) else {
        return html!(<p class="aside">{"The signature has too many pieces to list."}</p>);
    };
    let options: Vec<_> =
        routes.iter().map(|route| AttrValue::from(format!("@{}", route.symbol))).enumerate().collect();
    let places = || route.inward.iter().chain(&route.outward).flat_map(|leg| &leg.locations).flatten();
    let remarks = [
        ("stack+", "`stack+0` is the first argument on the stack. "),
        ("[", "Brackets mean the memory at that address. "),
        ("ymm", "`ymm` and `zmm` registers are used only if the code is built for AVX, as it is here. "),
    ];
    let applies =
        |(start, _): &&(&str, _)| places().any(|place| place.replace("zmm", "ymm").starts_with(start));
    html! {
        <>
            if routes.len() > 1 {
                <Segmented<usize> label="Symbol" {options} {selected} onselect={move |route| chosen.set(route)} />
            }
            if places().next().is_none() {
                <p class="aside">{"Nothing goes in, and nothing comes out."}</p>
            } else {
                <div class="wide">
                    <table class="routes">
                        <thead><tr><td /><th>{"Piece"}</th><th>{"Type"}</th>{for Target::ALL.map(|target| html!(<th>{target.label}</th>))}</tr></thead>
                        {legs("In", &route.inward, marks)}
                        {legs("Out", &route.outward, marks)}
                    </table>
                </div>
                <p class="aside">{prose(&remarks.iter().filter(applies).map(|remark| remark.1).collect::<String>())}</p>
            }
        </>
    }
}

fn legs(direction: &'static str, legs: &[Leg], marks: &Marks) -> Html {
    let row = |(at, leg): (usize, &Leg)| {
        html! {
            <tr class={marks.class(&leg.slots)} onclick={marks.onclick(&leg.slots)}>
                <td class="direction">{if at == 0 { direction } else { "" }}</td>
                <th scope="row">{&leg.name}</th>
                <td class="faint">{&leg.ty}</td>
                {for leg.locations.iter().map(|places| html!(<td>{for places.iter().map(|name| place(name))}</td>))}
            </tr>
        }
    };
    html!(<tbody>{for legs.iter().enumerate().map(row)}</tbody>)
}

fn place(name: &str) -> Html {
    let kind = match name {
        _ if name.starts_with('[') => "behind-pointer",
        _ if name.starts_with("stack+") => "on-stack",
        _ => "in-register",
    };
    html!(<><span class={classes!("place", kind)}>{name}</span>{" "}</>)
}
