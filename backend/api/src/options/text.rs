//! How the value of an option is spelled in a snippet file or a flag.

pub trait OptionText: Sized {
    fn text(&self) -> Option<String>;
    /// `name` is the option's, for the error.
    fn read(name: &str, text: &str) -> Result<Self, String>;
}

impl<T: OptionText> OptionText for Option<T> {
    fn text(&self) -> Option<String> {
        self.as_ref()?.text()
    }

    fn read(name: &str, text: &str) -> Result<Self, String> {
        T::read(name, text).map(Some)
    }
}

impl OptionText for String {
    fn text(&self) -> Option<String> {
        Some(self.clone())
    }

    fn read(_: &str, text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

impl OptionText for bool {
    fn text(&self) -> Option<String> {
        Some(self.to_string())
    }

    fn read(name: &str, text: &str) -> Result<Self, String> {
        text.to_lowercase().parse().map_err(|_| format!("`{name}` is `{text}`; it must be true or false"))
    }
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl OptionText for $ty {
            fn text(&self) -> Option<String> {
                Some(self.to_string())
            }

            fn read(name: &str, text: &str) -> Result<Self, String> {
                text.parse().map_err(|_| format!("`{name}` cannot be `{text}`"))
            }
        }
    )*};
}

numbers!(u8, u32);
