//! Compares a value with an array that another tool computed, perhaps in another type.

use crate::cell::{coordinates, product};
use crate::display::magnitude;
use crate::files::Array;
use crate::number::{Format, parts};
use crate::types::Element;
use crate::value::Value;

/// As in NumPy's `allclose`: floats agree if they differ by at most `absolute + relative × |expected|`.
#[derive(Clone, Copy)]
pub struct Closeness {
    pub relative: f64,
    pub absolute: f64,
}

/// Either way, the text says how far apart they are. Integers must be equal, and a NaN agrees with a NaN.
pub fn compare(got: &Value, expected: &Array, closeness: Closeness) -> Result<String, String> {
    let element = got.ty.element.as_ref().ok_or_else(|| format!("{} is no array of numbers", got.ty))?;
    if got.shape != expected.shape {
        return Err(format!("its shape is {:?}, and the file's {:?}", got.shape, expected.shape));
    } else if got.cut {
        return Err("it was cut at --max-elements, so it cannot be compared".to_owned());
    }
    let format = Format::widest(element.scalar());
    let are_integers =
        [element, &expected.element].map(|it| matches!(Format::widest(it.scalar()), Format::Integer(_)));
    let (mut misses, mut largest, mut worst) = (0u64, 0f64, None);
    for (at, text) in (0..).zip(got.elements.iter()) {
        let wanted = expected.text(at);
        let (a, b) = (complex(&text, element), complex(&wanted, &expected.element));
        let apart = |a: f64, b: f64| if a == b || a.is_nan() && b.is_nan() { 0.0 } else { (a - b).abs() };
        let mut distance = apart(a[0], b[0]).hypot(apart(a[1], b[1]));
        let agrees = if are_integers == [true; 2] {
            // A signless integer has two readings, and `f64` would confuse large neighbours.
            let is_equal =
                text == wanted || format.parse(&text).is_ok_and(|bits| format.parse(&wanted) == Ok(bits));
            distance = if is_equal { 0.0 } else { distance };
            is_equal
        } else {
            distance == 0.0
                || distance.is_finite()
                    && distance <= closeness.absolute + closeness.relative * b[0].hypot(b[1])
        };
        largest = largest.max(distance);
        misses += u64::from(!agrees);
        if !agrees && worst.as_ref().is_none_or(|(most, _): &(f64, _)| distance.total_cmp(most).is_gt()) {
            worst =
                Some((distance, format!("at {:?} it is {text}, for {wanted}", coordinates(at, &got.shape))));
        }
    }
    match worst {
        None if largest == 0.0 => Ok("exactly".to_owned()),
        None => Ok(format!("the largest difference is {largest:.1e}")),
        Some((distance, place)) => {
            Err(format!("{misses} of {} elements, by up to {distance:.1e}: {place}", product(&got.shape)))
        }
    }
}

/// The real and the imaginary part. The shortest text of a narrow float is another number as an `f64`.
fn complex(text: &str, element: &Element) -> [f64; 2] {
    let format = Format::widest(element.scalar());
    let mut numbers = parts(text).map(|part| match (format, format.parse(part)) {
        (Format::Float(float), Ok(bits)) => float.value(bits as u64),
        _ => magnitude(part),
    });
    [(); 2].map(|()| numbers.next().unwrap_or(0.0))
}
