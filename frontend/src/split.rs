//! Marks the functions whose code is fetched when they are first called, to keep the first load small.

pub use wasm_split_helpers::SplitLoaderError as NotLoaded;

/// Makes each function `async`, with a result that fails if its code does not load.
///
/// `frontend/splitter` moves whatever only that function reaches into a module of its name. The component tests run
/// without the splitter, and so without the feature `split`.
macro_rules! on_demand {
    ($($(#[$doc:meta])* $visibility:vis fn $name:ident($($parameter:ident: $ty:ty),*) -> $output:ty $body:block)*) => {$(
        $(#[$doc])*
        #[cfg(feature = "split")]
        #[wasm_split_helpers::wasm_split($name, fallible)]
        $visibility fn $name($($parameter: $ty),*) -> Result<$output, $crate::split::NotLoaded> {
            fn run($($parameter: $ty),*) -> $output $body
            Ok(run($($parameter),*))
        }

        $(#[$doc])*
        #[cfg(not(feature = "split"))]
        $visibility async fn $name($($parameter: $ty),*) -> Result<$output, $crate::split::NotLoaded> {
            fn run($($parameter: $ty),*) -> $output $body
            Ok(run($($parameter),*))
        }
    )*};
}

pub(crate) use on_demand;
