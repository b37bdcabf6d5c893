//! The functions of complex numbers, in `f64`, written so that they neither overflow early nor cancel.

pub type Complex = num_complex::Complex64;

/// One of a single argument ignores the second. A real result is the real part.
pub type Function = fn(Complex, Complex) -> Complex;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "abs" => |z, _| z.norm().into(),
        "angle" => |z, _| z.arg().into(),
        "atan2" => |y, x| -Complex::I * log(divide(x + Complex::I * y, sqrt(x * x + y * y))),
        "cos" => |z, _| z.cos(),
        "div" => divide,
        "exp" => |z, _| exp(z),
        "expm1" => |z, _| expm1(z),
        "log" => |z, _| log(z),
        "log1p" => |z, _| log1p(z),
        "pow" | "powi" => power,
        "rsqrt" => |z, _| divide(Complex::ONE, sqrt(z)),
        "sign" => |z, _| if z == Complex::ZERO { z } else { rescaled(z).unscale(rescaled(z).norm()) },
        "sin" => |z, _| z.sin(),
        "sqrt" => |z, _| sqrt(z),
        "tan" => |z, _| -Complex::I * tanh(Complex::I * z),
        "tanh" => |z, _| tanh(z),
        _ => return None,
    })
}

/// The exponent of the larger part.
fn magnitude(z: Complex) -> i32 {
    libm::frexp(z.re.abs().max(z.im.abs())).1
}

fn times_power_of_two(z: Complex, exponent: i32) -> Complex {
    Complex::new(libm::scalbn(z.re, exponent), libm::scalbn(z.im, exponent))
}

/// Scaled exactly, so that its larger part is near 1.
fn rescaled(z: Complex) -> Complex {
    times_power_of_two(z, -magnitude(z))
}

fn divide(a: Complex, b: Complex) -> Complex {
    times_power_of_two(rescaled(a) / rescaled(b), magnitude(a) - magnitude(b))
}

fn exp(z: Complex) -> Complex {
    let half = libm::exp(z.re / 2.0);
    Complex::new(libm::cos(z.im) * half * half, libm::sin(z.im) * half * half)
}

fn expm1(z: Complex) -> Complex {
    if z.re.abs() > 1.0 {
        return exp(z) - 1.0;
    }
    let real = libm::expm1(z.re) * libm::cos(z.im) - 2.0 * libm::sin(z.im / 2.0).powi(2);
    Complex::new(real, exp(z).im)
}

fn log(z: Complex) -> Complex {
    let real = match z.norm() {
        0.5..2.0 => libm::log1p((z.re - 1.0) * (z.re + 1.0) + z.im * z.im) / 2.0,
        _ => libm::log(rescaled(z).norm()) + f64::from(magnitude(z)) * std::f64::consts::LN_2,
    };
    Complex::new(real, z.arg())
}

fn log1p(z: Complex) -> Complex {
    let sum = Complex::new(z.re + 1.0, z.im);
    if z.norm() > 0.5 {
        log(sum)
    } else {
        Complex::new(libm::log1p(z.re * (2.0 + z.re) + z.im * z.im) / 2.0, sum.arg())
    }
}

fn power(z: Complex, exponent: Complex) -> Complex {
    match (z == Complex::ZERO, exponent == Complex::ZERO) {
        (_, true) => Complex::ONE,
        (true, _) if exponent.re > 0.0 && exponent.im == 0.0 => Complex::ZERO,
        _ => exp(exponent * log(z)),
    }
}

fn sqrt(z: Complex) -> Complex {
    if z == Complex::ZERO {
        return Complex::new(0.0, z.im);
    }
    let half = magnitude(z) / 2;
    let near_one = times_power_of_two(z, -2 * half);
    let larger = libm::scalbn(((near_one.norm() + near_one.re.abs()) / 2.0).sqrt(), half);
    let smaller = z.im.abs() / larger / 2.0;
    let (real, imaginary) = if z.re >= 0.0 { (larger, smaller) } else { (smaller, larger) };
    Complex::new(real, imaginary.copysign(z.im))
}

/// Kahan's formula, in which the denominator never cancels.
fn tanh(z: Complex) -> Complex {
    if z.re.abs() > 40.0 {
        return Complex::new(z.re.signum(), 2.0 * libm::sin(2.0 * z.im) * libm::exp(-2.0 * z.re.abs()));
    }
    let (tangent, sinh) = (libm::tan(z.im), libm::sinh(z.re));
    let secant_squared = 1.0 + tangent * tangent;
    Complex::new(secant_squared * libm::cosh(z.re) * sinh, tangent)
        .unscale(1.0 + secant_squared * sinh * sinh)
}
