//! The API's OpenAPI description, generated from the routes and the types that they exchange.

use axum::http::header;
use axum::response::IntoResponse;
use utoipa::OpenApi;
use utoipa::openapi::schema::AdditionalProperties;
use utoipa::openapi::{Object, RefOr, Schema};

use super::{debugging, files, run, snippets, status};

#[derive(OpenApi)]
#[openapi(
    info(title = "mlirplay", description = "Runs MLIR functions on several kinds of machine."),
    paths(
        run::run,
        run::views,
        debugging::values,
        debugging::stage_results,
        debugging::reduce,
        debugging::compare,
        run::inspect,
        files::disassemble,
        files::arrays,
        snippets::share,
        snippets::fetch,
        snippets::open,
        status::info,
        status::health
    )
)]
struct Api;

pub fn json() -> String {
    let mut api = Api::openapi();
    // The macro fills this in from the manifest even when that names none.
    api.info.license = None;
    let schemas = &mut api.components.as_mut().expect("the routes exchange types").schemas;
    if let (Some(RefOr::T(Schema::Object(options))), Some(RefOr::T(request))) =
        (schemas.remove("Options"), schemas.get_mut("RunRequest"))
    {
        *request = with_fields_of(options, request).into();
    }
    api.to_pretty_json().expect("the description is plain data")
}

/// The macro describes flattened fields with `allOf`, which cannot say that unknown fields are refused.
fn with_fields_of(mut options: Object, request: &Schema) -> Object {
    let Schema::AllOf(parts) = request else { unreachable!("the request flattens its options") };
    for part in &parts.items {
        if let RefOr::T(Schema::Object(own)) = part {
            options.properties.extend(own.properties.clone());
            options.required.extend(own.required.clone());
        }
    }
    options.additional_properties = Some(Box::new(AdditionalProperties::FreeForm(false)));
    options
}

pub async fn description() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], json())
}
