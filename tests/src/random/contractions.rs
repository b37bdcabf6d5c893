//! Random contractions, convolutions and reductions that are large enough for the automatic schedule.
//!
//! They vary in their loops, sizes, types and layouts, and some have operands that overlap. Most numbers are small and
//! whole, so that every order of a sum is exact, and the interpreter allows no difference at all.

use fastrand::Rng;
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;

const FEWEST_POINTS: u64 = 1 << 16;
/// The input and accumulator types.
const TYPES: [[&str; 2]; 10] = [
    ["f32", "f32"],
    ["f32", "f32"],
    ["f32", "f32"],
    ["f64", "f64"],
    ["f16", "f32"],
    ["bf16", "f32"],
    ["i8", "i32"],
    ["i16", "i16"],
    ["i32", "i32"],
    ["i64", "i64"],
];
/// The indices of two inputs and the output. A letter is a loop, and `x+u` slides a window.
const FORMS: [[&str; 3]; 14] = [
    ["m k", "k n", "m n"],
    ["m k", "k n", "m n"],
    ["b m k", "b k n", "b m n"],
    ["b m k", "k n", "b m n"],
    ["j m k", "j k n", "m n"],
    ["m k", "k", "m"],
    ["b m k", "b k", "b m"],
    ["k", "k", ""],
    ["x+u y+v k", "u v k n", "x y n"],
    ["b x+u k", "u k n", "b x n"],
    ["x+u y+v n", "u v n", "x y n"],
    ["x+u y+v", "u v", "x y"],
    ["x+u", "u", "x"],
    ["b x+u k", "b u k n", "b x n"],
];

#[derive(Clone, Copy, PartialEq)]
enum Storage {
    Tensors,
    Memrefs,
    /// Each operand is a view of a buffer of its own.
    Views,
    /// All are views of one buffer, and may overlap.
    Aliases,
}

/// A sum of loops, each with its factor.
type Index = Vec<(char, u64)>;

struct Contraction {
    rng: Rng,
    loops: Vec<(char, u64)>,
    operands: [Vec<Index>; 3],
    types: [&'static str; 3],
    /// The share of sizes, strides and offsets that the types leave open, in percent.
    dynamic: u32,
    constants: Vec<String>,
}

pub fn contraction(seed: u64) -> RunRequest {
    let mut rng = Rng::with_seed(seed);
    let storage = rng.choice([Storage::Tensors, Storage::Memrefs, Storage::Views, Storage::Aliases]).unwrap();
    // Overlapping floats would grow until the radius of their rounding covered any fault.
    let types = if storage == Storage::Aliases { ["i32"; 2] } else { rng.choice(TYPES).unwrap() };
    let (source, args) = Contraction::new(rng, types).program(storage);
    let source =
        if seed.is_multiple_of(8) { source + crate::programs::BEYOND_THE_INTERPRETER } else { source };
    RunRequest { args: Some(args), targets: Target::ALL.into(), ..RunRequest::new(source) }
        .with_options(|it| it.thorough = true)
}

impl Contraction {
    fn new(mut rng: Rng, [input, sum]: [&'static str; 2]) -> Self {
        let form = rng.choice(FORMS).unwrap();
        let mut loops: Vec<(char, u64)> = Vec::new();
        for name in form.concat().chars().filter(char::is_ascii_alphabetic) {
            loops.extend(loops.iter().all(|it| it.0 != name).then(|| (name, rng.u64(1..5))));
        }
        // Some loops grow much faster than others.
        let weights: Vec<usize> = (0..loops.len()).flat_map(|at| vec![at; rng.usize(1..6)]).collect();
        while loops.iter().map(|it| it.1).product::<u64>() < FEWEST_POINTS {
            let size = &mut loops[*rng.choice(&weights).unwrap()].1;
            *size = if rng.bool() { (*size + 1).next_power_of_two() } else { *size + rng.u64(1..=*size) };
        }
        rng.shuffle(&mut loops);
        let operands = form.map(|indices| {
            let index = |text: &str| {
                let names = text.chars().filter(char::is_ascii_alphabetic);
                names.map(|name| (name, if text.len() > 1 && rng.u8(..3) == 0 { 2 } else { 1 })).collect()
            };
            let mut indices: Vec<Index> = indices.split_whitespace().map(index).collect();
            if rng.u8(..3) == 0 {
                rng.shuffle(&mut indices);
            }
            indices
        });
        let dynamic = rng.choice([0, 0, 40, 100]).unwrap();
        Self { rng, loops, operands, types: [input, input, sum], dynamic, constants: Vec::new() }
    }

    fn sizes(&self, operand: usize) -> Vec<u64> {
        let reach = |&(name, factor): &(char, u64)| {
            factor * (self.loops.iter().find(|it| it.0 == name).unwrap().1 - 1)
        };
        self.operands[operand].iter().map(|index| 1 + index.iter().map(reach).sum::<u64>()).collect()
    }

    /// The number as a type has it, and as an op does.
    fn spell(&mut self, number: i64) -> [String; 2] {
        if self.rng.u32(..100) >= self.dynamic {
            return [number.to_string(), number.to_string()];
        }
        let name = format!("%c{}", self.constants.len());
        self.constants.push(format!("  {name} = arith.constant {number} : index\n"));
        ["?".to_owned(), name]
    }

    fn numbers(&mut self, sizes: &[u64], ty: &str) -> String {
        let shape: String = sizes.iter().map(|size| format!("{size}x")).collect();
        if self.rng.u8(..8) == 0 {
            return format!("{shape}{ty}=random({})", self.rng.u16(..));
        }
        let numbers = (0..sizes.iter().product()).map(|_| self.rng.i8(-3..5).to_string());
        format!("{shape}{ty}={}", numbers.collect::<Vec<_>>().join(" "))
    }

    fn program(mut self, storage: Storage) -> (String, Vec<String>) {
        let (mut parameters, mut args, mut views, mut types, mut end) =
            (Vec::new(), Vec::new(), String::new(), Vec::new(), 0);
        for at in 0..3 {
            let (sizes, element) = (self.sizes(at), self.types[at]);
            if matches!(storage, Storage::Tensors | Storage::Memrefs) {
                let shape: String =
                    sizes.iter().map(|&size| self.spell(size as i64)[0].clone() + "x").collect();
                types.push(format!(
                    "{}<{shape}{element}>",
                    if storage == Storage::Tensors { "tensor" } else { "memref" }
                ));
                parameters.push(format!("%v{at}: {}", types[at]));
                args.push(self.numbers(&sizes, element));
                continue;
            }
            let is_shared = storage == Storage::Aliases;
            let start = if !is_shared {
                self.rng.i64(0..3)
            } else {
                self.rng.choice([0, (end - 1).max(0), end, end]).unwrap()
            };
            let (view, ty, last) = self.view(at, start, is_shared);
            let buffer = if is_shared { 0 } else { at };
            views += &format!(
                "  %v{at} = memref.reinterpret_cast %buffer{buffer} to {view} : memref<?x{element}> to {ty}\n"
            );
            types.push(ty);
            end = if is_shared { end.max(last + 1) } else { last + 1 };
            if !is_shared || at == 2 {
                parameters.push(format!("%buffer{buffer}: memref<?x{element}>"));
                args.push(self.numbers(&[end as u64], element));
            }
        }
        args.push("2".to_owned());
        let (op, parameters) = (self.op(&types), parameters.join(", "));
        let (result, tail) = match storage {
            Storage::Tensors => {
                (format!(" -> {}", types[2]), format!("%r = {op} -> {0}\n  return %r : {0}", types[2]))
            }
            _ => (String::new(), format!("{op}\n  return")),
        };
        let (sum, constants) = (self.types[2], self.constants.concat());
        (
            format!(
                "func.func @f({parameters}, %scalar: {sum}){result} {{\n{constants}{views}  {tail}\n}}\n"
            ),
            args,
        )
    }

    /// A view whose lowest element is `start`: its layout as an op has it, its type, and its highest element.
    fn view(&mut self, operand: usize, start: i64, may_overlap: bool) -> (String, String, i64) {
        let sizes: Vec<i64> = self.sizes(operand).into_iter().map(|size| size as i64).collect();
        let (mut order, mut strides): (Vec<usize>, _) =
            ((0..sizes.len()).rev().collect(), vec![0; sizes.len()]);
        if self.rng.u8(..3) == 0 {
            self.rng.shuffle(&mut order);
        }
        let (mut span, mut offset) = (1, start);
        for at in order {
            let gap = if may_overlap && self.rng.u8(..6) == 0 {
                -1
            } else {
                self.rng.choice([0, 0, 0, 1]).unwrap()
            };
            let (stride, is_reversed) = (span + gap, self.rng.u8(..8) == 0);
            strides[at] = if is_reversed { -stride } else { stride };
            offset += if is_reversed { stride * (sizes[at] - 1) } else { 0 };
            span += stride * (sizes[at] - 1);
        }
        let [offset, sizes, strides] = [vec![offset], sizes, strides]
            .map(|it| it.into_iter().map(|number| self.spell(number)).collect::<Vec<_>>());
        let list = |numbers: &[[String; 2]], form: usize| {
            numbers.iter().map(|it| &*it[form]).collect::<Vec<_>>().join(", ")
        };
        let shape: String = sizes.iter().map(|it| it[0].clone() + "x").collect();
        (
            format!(
                "offset: [{}], sizes: [{}], strides: [{}]",
                list(&offset, 1),
                list(&sizes, 1),
                list(&strides, 1)
            ),
            format!(
                "memref<{shape}{}, strided<[{}], offset: {}>>",
                self.types[operand],
                list(&strides, 0),
                list(&offset, 0)
            ),
            start + span - 1,
        )
    }

    fn op(&mut self, types: &[String]) -> String {
        let names: Vec<String> = self.loops.iter().map(|it| it.0.to_string()).collect();
        let index = |index: &Index| {
            index.iter().map(|(name, factor)| format!("{name} * {factor}")).collect::<Vec<_>>().join(" + ")
        };
        let map = |indices: &Vec<Index>| {
            format!(
                "affine_map<({}) -> ({})>",
                names.join(", "),
                indices.iter().map(index).collect::<Vec<_>>().join(", ")
            )
        };
        let is_parallel = |name: char| self.operands[2].iter().any(|index| index[0].0 == name);
        let iterators: Vec<_> =
            self.loops.iter().map(|it| if is_parallel(it.0) { "parallel" } else { "reduction" }).collect();
        let (maps, [input, _, sum]) = (self.operands.each_ref().map(map).join(", "), self.types);
        format!(
            "linalg.generic {{indexing_maps = [{maps}], iterator_types = {iterators:?}}}\n    \
             ins(%v0, %v1 : {}, {}) outs(%v2 : {}) {{\n  ^bb0(%a: {input}, %b: {input}, %sum: {sum}):\n{}    \
             linalg.yield %next : {sum}\n  }}",
            types[0],
            types[1],
            types[2],
            self.body()
        )
    }

    fn body(&mut self) -> String {
        let [input, _, sum] = self.types;
        let (kind, extend, larger) =
            if sum.starts_with('f') { ("f", "extf", "maximumf") } else { ("i", "extsi", "maxsi") };
        let (mut lines, mut operands) = (Vec::new(), ["%a", "%b"].map(str::to_owned));
        for operand in operands.iter_mut().filter(|_| input != sum) {
            lines.push(format!("{operand}_wide = arith.{extend} {operand} : {input} to {sum}"));
            *operand += "_wide";
        }
        let [mut a, b] = operands;
        if self.rng.u8(..4) == 0 {
            lines.push(format!("%shifted = arith.sub{kind} {a}, %scalar : {sum}"));
            a = "%shifted".to_owned();
        }
        lines.push(format!("%product = arith.mul{kind} {a}, {b} : {sum}"));
        lines.push(match self.rng.u8(..8) {
            0 => format!("%next = arith.sub{kind} %sum, %product : {sum}"),
            1 => format!("%next = arith.{larger} %sum, %product : {sum}"),
            2 => format!("%next = arith.add{kind} %product, %sum : {sum}"),
            _ => format!("%next = arith.add{kind} %sum, %product : {sum}"),
        });
        lines.into_iter().map(|line| format!("    {line}\n")).collect()
    }
}
