//! Makes the `convention` event of the routes that the compiler has probed.

use mlirplay_api::convention::{Convention, Leg, Parameter};
use mlirplay_protocol::compile::Routes;

use super::levels::levels;

pub fn convention(probed: Routes) -> Convention {
    let column = probed.signature.abi.target as usize;
    let plain = probed.routes.first();
    Convention {
        parameters: plain.map(|plain| machine_parameters(&plain.inward, column)).unwrap_or_default(),
        results: plain.map(|plain| machine_parameters(&plain.outward, column)).unwrap_or_default(),
        levels: levels(&probed),
        routes: probed.routes,
    }
}

/// One for each register or stack slot that the legs take on the target in that column.
fn machine_parameters(legs: &[Leg], column: usize) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    for leg in legs {
        let places = leg.locations.get(column).map_or(&[][..], Vec::as_slice);
        parameters.extend(places.iter().enumerate().map(|(part, location)| Parameter {
            name: if places.len() == 1 { leg.name.clone() } else { format!("{}, part {part}", leg.name) },
            location: location.clone(),
        }));
    }
    parameters
}
