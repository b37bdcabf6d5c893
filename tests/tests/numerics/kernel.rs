//! Programs that apply a list of operations to every element of their arguments.

use mlirplay_targets::Target;
use mlirplay_tests::Server;

use crate::float::Float;

/// How many elements an operation takes at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Scalar,
    Vector,
}

pub const SHAPES: [Shape; 2] = [Shape::Scalar, Shape::Vector];

pub struct Kernel {
    /// The type of `%x0`, `%x1` and so on, and their bits.
    pub inputs: Vec<(String, Vec<u64>)>,
    /// MLIR that defines `%r`, and the type of that. `<f32>` stands for an `f32` or a vector of them.
    pub operations: Vec<(String, String)>,
}

/// The width of a float type or an integer type.
fn width(ty: &str) -> u32 {
    let float =
        || crate::float::SMALL.into_iter().chain(["f16", "bf16", "f32", "f64"]).find(|name| *name == ty);
    float().map_or_else(|| ty[1..].parse().unwrap(), |name| Float::named(name).bits)
}

/// From the `i64` in `%{name}_64` to `%{name}`.
pub fn from_bits(name: &str, ty: &str) -> String {
    let bits = width(ty);
    let resize = if bits < 64 { "arith.trunci" } else { "arith.bitcast" };
    format!(
        "%{name}_bits = {resize} %{name}_64 : <i64> to <i{bits}>\n%{name} = arith.bitcast %{name}_bits : <i{bits}> to <{ty}>\n"
    )
}

/// From `%r` to the `i64` in `%r_64`.
pub fn to_bits(ty: &str) -> String {
    let bits = width(ty);
    let resize = if bits < 64 { "arith.extui" } else { "arith.bitcast" };
    format!(
        "%r_bits = arith.bitcast %r : <{ty}> to <i{bits}>\n%r_64 = {resize} %r_bits : <i{bits}> to <i64>\n"
    )
}

/// Spells out each ` <type>` as that scalar, or with `lanes` such as `4x` as a vector.
pub fn shaped(text: &str, lanes: &str) -> String {
    let spell = |piece: &str| match piece.split_once('>') {
        Some((ty, rest)) if lanes.is_empty() => format!(" {ty}{rest}"),
        _ => format!(" vector<{lanes}{piece}"),
    };
    let (first, rest) = text.split_once(" <").unwrap();
    first.to_owned() + &rest.split(" <").map(spell).collect::<String>()
}

impl Kernel {
    /// The bits of each operation's results.
    pub async fn run(&self, server: &Server, target: Target, shape: Shape) -> Result<Vec<Vec<u64>>, String> {
        let length = self.inputs[0].1.len();
        let padded = length.next_multiple_of(4);
        let arguments: Vec<Vec<u64>> =
            self.inputs.iter().map(|(_, bits)| bits.iter().copied().cycle().take(padded).collect()).collect();
        let results = crate::call(server, &self.source(padded, shape), target, &arguments).await?;
        Ok(results.chunks(padded).map(|row| row[..length].to_vec()).collect())
    }

    fn source(&self, length: usize, shape: Shape) -> String {
        let (dialect, lanes, step, accessed) =
            if shape == Shape::Scalar { ("memref", "", 1, "") } else { ("vector", "4x", 4, ", <i64>") };
        let (input, output) =
            (format!("memref<{length}xi64>"), format!("memref<{}x{length}xi64>", self.operations.len()));
        let mut body = String::new();
        for (at, (ty, _)) in self.inputs.iter().enumerate() {
            body += &format!("%x{at}_64 = {dialect}.load %in{at}[%i] : {input}{accessed}\n");
            body += &from_bits(&format!("x{at}"), ty);
        }
        for (row, (operation, ty)) in self.operations.iter().enumerate() {
            body += &format!(
                "scf.execute_region {{\n{operation}\n{}%row = arith.constant {row} : index\n\
                 {dialect}.store %r_64, %out[%row, %i] : {output}{accessed}\nscf.yield\n}}\n",
                to_bits(ty)
            );
        }
        let parameters: Vec<String> = (0..self.inputs.len()).map(|at| format!("%in{at}: {input}")).collect();
        format!(
            "func.func @kernel({}) -> {output} {{
               %out = memref.alloc() : {output}
               %start = arith.constant 0 : index
               %end = arith.constant {length} : index
               %step = arith.constant {step} : index
               scf.for %i = %start to %end step %step {{\n{}}}
               return %out : {output}
             }}",
            parameters.join(", "),
            shaped(&body, lanes)
        )
    }
}
