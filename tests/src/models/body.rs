//! Writes the body of a model's `@main`, one linalg op at a time.

use std::collections::HashMap;

#[derive(Clone)]
pub struct Tensor {
    name: String,
    pub shape: Vec<u64>,
}

#[derive(Default)]
pub struct Body {
    arguments: Vec<Tensor>,
    lines: Vec<String>,
    /// Exporters run `cse`, which leaves one `tensor.empty` and one zeroed tensor of each shape.
    shared: HashMap<String, Tensor>,
}

fn type_of(shape: &[u64]) -> String {
    format!("tensor<{}f32>", shape.iter().map(|size| format!("{size}x")).collect::<String>())
}

/// `ins(…)` or `outs(…)`.
fn operands(keyword: &str, tensors: &[&Tensor]) -> String {
    let (names, types): (Vec<_>, Vec<_>) = tensors.iter().map(|it| (&*it.name, type_of(&it.shape))).unzip();
    format!("{keyword}({} : {})", names.join(", "), types.join(", "))
}

impl Body {
    pub fn argument(&mut self, shape: &[u64]) -> Tensor {
        let argument = Tensor { name: format!("%in{}", self.arguments.len()), shape: shape.to_vec() };
        self.arguments.push(argument.clone());
        argument
    }

    /// A constant whose numbers differ, so that LLVM cannot fold it away. Layers share those of one shape.
    pub fn weights(&mut self, shape: &[u64]) -> Tensor {
        let number = |at: u64| ((at * 7919 % 201) as f32 - 100.0) / 1000.0;
        let bytes = (0..shape.iter().product()).flat_map(|at| number(at).to_le_bytes());
        let key = format!("weights {shape:?}");
        if !self.shared.contains_key(&key) {
            let digits: String = bytes.map(|byte| format!("{byte:02X}")).collect();
            let op = format!("arith.constant dense<\"0x{digits}\"> : {}", type_of(shape));
            let constant = self.define(&op, shape);
            self.shared.insert(key.clone(), constant);
        }
        self.shared[&key].clone()
    }

    /// `region` makes `%r` of `%a` and `%b`. `b` is repeated along the leading dimensions that it lacks.
    pub fn map(&mut self, region: &str, a: &Tensor, b: &Tensor) -> Tensor {
        self.generic(region, a, b, a.shape.len() - b.shape.len()..a.shape.len())
    }

    /// As [`Self::map`], where `b` has one number for each row of `a`.
    pub fn map_rows(&mut self, region: &str, a: &Tensor, b: &Tensor) -> Tensor {
        self.generic(region, a, b, 0..b.shape.len())
    }

    /// As [`Self::map`], where `b` has one number for each channel of the NCHW image `a`.
    pub fn map_channels(&mut self, region: &str, a: &Tensor, b: &Tensor) -> Tensor {
        self.generic(region, a, b, 1..2)
    }

    pub fn reduce_rows(&mut self, combiner: &str, x: &Tensor) -> Tensor {
        let last = x.shape.len() - 1;
        let (ins, outs) = (operands("ins", &[x]), operands("outs", &[&self.zeros(&x.shape[..last])]));
        self.define(
            &format!("linalg.reduce {{ {combiner} }} {ins} {outs} dimensions = [{last}]"),
            &x.shape[..last],
        )
    }

    /// A product or a convolution, summed from zero.
    pub fn accumulate(&mut self, op: &str, a: &Tensor, b: &Tensor, shape: &[u64]) -> Tensor {
        let (ins, outs) = (operands("ins", &[a, b]), operands("outs", &[&self.zeros(shape)]));
        self.define(&format!("{op} {ins} {outs} -> {}", type_of(shape)), shape)
    }

    pub fn transpose(&mut self, x: &Tensor, order: &[usize]) -> Tensor {
        let shape: Vec<_> = order.iter().map(|&at| x.shape[at]).collect();
        let (ins, outs) = (operands("ins", &[x]), operands("outs", &[&self.empty(&shape)]));
        self.define(&format!("linalg.transpose {ins} {outs} permutation = {order:?}"), &shape)
    }

    pub fn split_columns(&mut self, x: &Tensor, parts: u64) -> Tensor {
        let shape = [x.shape[0], parts, x.shape[1] / parts];
        let types = format!("{} into {}", type_of(&x.shape), type_of(&shape));
        self.define(
            &format!("tensor.expand_shape {} [[0], [1, 2]] output_shape {shape:?} : {types}", x.name),
            &shape,
        )
    }

    pub fn join_columns(&mut self, x: &Tensor) -> Tensor {
        let shape = [x.shape[0], x.shape[1] * x.shape[2]];
        let types = format!("{} into {}", type_of(&x.shape), type_of(&shape));
        self.define(&format!("tensor.collapse_shape {} [[0], [1, 2]] : {types}", x.name), &shape)
    }

    /// Adds so many zeros at both ends of each of its four dimensions.
    pub fn pad(&mut self, x: &Tensor, zeros: &[u64; 4]) -> Tensor {
        let shape: Vec<_> = x.shape.iter().zip(zeros).map(|(size, zeros)| size + 2 * zeros).collect();
        let op = format!(
            "tensor.pad {} low{zeros:?} high{zeros:?} {{ ^bb0(%i: index, %j: index, %k: index, %l: index): \
             tensor.yield %zero : f32 }} : {} to {}",
            x.name,
            type_of(&x.shape),
            type_of(&shape)
        );
        self.define(&op, &shape)
    }

    pub fn returning(self, result: &Tensor) -> String {
        let arguments: Vec<_> =
            self.arguments.iter().map(|it| format!("{}: {}", it.name, type_of(&it.shape))).collect();
        let (arguments, ty, lines) = (arguments.join(", "), type_of(&result.shape), self.lines.concat());
        format!(
            "func.func @main({arguments}) -> {ty} {{\n  %zero = arith.constant 0.0 : f32\n{lines}  return {} : {ty}\n}}\n",
            result.name
        )
    }

    fn generic(
        &mut self,
        region: &str,
        a: &Tensor,
        b: &Tensor,
        b_dimensions: std::ops::Range<usize>,
    ) -> Tensor {
        let rank = a.shape.len();
        let list =
            |range: std::ops::Range<usize>| range.map(|at| format!("d{at}")).collect::<Vec<_>>().join(", ");
        let [whole, part] =
            [0..rank, b_dimensions].map(|it| format!("affine_map<({}) -> ({})>", list(0..rank), list(it)));
        let (ins, outs) = (operands("ins", &[a, b]), operands("outs", &[&self.empty(&a.shape)]));
        let op = format!(
            "linalg.generic {{indexing_maps = [{whole}, {part}, {whole}], iterator_types = {:?}}} {ins} {outs} \
             {{ ^bb0(%a: f32, %b: f32, %out: f32): {region} linalg.yield %r : f32 }} -> {}",
            vec!["parallel"; rank],
            type_of(&a.shape)
        );
        self.define(&op, &a.shape)
    }

    fn empty(&mut self, shape: &[u64]) -> Tensor {
        self.define_once(format!("tensor.empty() : {}", type_of(shape)), shape)
    }

    fn zeros(&mut self, shape: &[u64]) -> Tensor {
        let outs = operands("outs", &[&self.empty(shape)]);
        self.define_once(format!("linalg.fill ins(%zero : f32) {outs} -> {}", type_of(shape)), shape)
    }

    fn define_once(&mut self, op: String, shape: &[u64]) -> Tensor {
        if !self.shared.contains_key(&op) {
            let defined = self.define(&op, shape);
            self.shared.insert(op.clone(), defined);
        }
        self.shared[&op].clone()
    }

    fn define(&mut self, op: &str, shape: &[u64]) -> Tensor {
        let name = format!("%{}", self.lines.len());
        self.lines.push(format!("  {name} = {op}\n"));
        Tensor { name, shape: shape.to_vec() }
    }
}
