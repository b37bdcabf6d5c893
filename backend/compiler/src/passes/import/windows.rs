//! Convolutions and poolings on dynamic sizes, such as a symbolic batch, most of which the converter refuses.

use super::attributes::{layouts, numbers_or};
use super::operands::{apply_region, converted, replace, signless, signless_type};
use crate::ir::{Builder, CmpiPredicate, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "lower-dynamic-windows",
    reason: "A convolution or a pooling on dynamic sizes becomes a loop over each result's window.",
    predicate: Predicate::ops(&["stablehlo.convolution", "stablehlo.reduce_window"])
        .that(|op| op.operands().chain(op.results()).any(|it| it.ty().sizes().contains(&None))),
    stand_in: None,
    action: Action::Rewrite(|op, builder| {
        if op.name().ends_with("window") { reduce(op, builder) } else { convolve(op, builder) }
    }),
};

/// How a window moves along one dimension of its input.
struct Axis<'m> {
    size: Value<'m>,
    window: Value<'m>,
    stride: i64,
    padding: [i64; 2],
    input_dilation: i64,
    window_dilation: i64,
}

impl<'m> Axis<'m> {
    /// `dilations` are the names of the op's attributes for the input and for the window.
    fn all(op: Op, sizes: &[Value<'m>], window: &[Value<'m>], dilations: [&str; 2]) -> Vec<Self> {
        let [strides, input_dilations, window_dilations] =
            ["window_strides", dilations[0], dilations[1]].map(|name| numbers_or(op, name, 1, sizes.len()));
        let padding = numbers_or(op, "padding", 0, 2 * sizes.len());
        let axis = |at: usize| Self {
            size: sizes[at],
            window: window[at],
            stride: strides[at],
            padding: [padding[2 * at], padding[2 * at + 1]],
            input_dilation: input_dilations[at],
            window_dilation: window_dilations[at],
        };
        (0..sizes.len()).map(axis).collect()
    }

    fn positions(&self, builder: Builder<'m>) -> Value<'m> {
        let (zero, stride) = (builder.index(0), builder.index(self.stride));
        let dilated = |size, dilation| {
            builder.binary(
                "arith.maxsi",
                builder.minus(builder.times(size, builder.index(dilation)), builder.index(dilation - 1)),
                zero,
            )
        };
        let padded = builder
            .plus(dilated(self.size, self.input_dilation), builder.index(self.padding[0] + self.padding[1]));
        let room = builder.plus(builder.minus(padded, dilated(self.window, self.window_dilation)), stride);
        builder.arithmetic("div", builder.binary("arith.maxsi", room, zero), stride)
    }

    /// The input's index under an element of the window, and whether there is one, and no padding or hole.
    fn source(&self, position: Value<'m>, offset: Value<'m>, builder: Builder<'m>) -> (Value<'m>, Value<'m>) {
        let start = builder
            .minus(builder.times(position, builder.index(self.stride)), builder.index(self.padding[0]));
        let (place, gap) = (
            builder.plus(start, builder.times(offset, builder.index(self.window_dilation))),
            builder.index(self.input_dilation),
        );
        let index = builder.binary("arith.divsi", place, gap);
        (
            index,
            builder.all([
                builder.compare(CmpiPredicate::Eq, builder.times(index, gap), place),
                builder.is_below(index, self.size),
            ]),
        )
    }
}

fn sources<'m>(
    axes: &[Axis<'m>],
    positions: &[Value<'m>],
    offsets: &[Value<'m>],
    builder: Builder<'m>,
) -> (Vec<Value<'m>>, Value<'m>) {
    let each = axes
        .iter()
        .zip(positions)
        .zip(offsets)
        .map(|((axis, &position), &offset)| axis.source(position, offset, builder));
    let (indices, conditions): (_, Vec<_>) = each.unzip();
    (indices, builder.all(conditions))
}

fn reduce<'m>(op: Op<'m>, builder: Builder<'m>) {
    let promoted = |(operand, result): (Value<'m>, Value)| {
        signless(converted(operand, result.ty().element(), builder), builder)
    };
    let mut inputs: Vec<_> = op.operands().zip(op.results().chain(op.results())).map(promoted).collect();
    let initial: Vec<_> =
        inputs.split_off(inputs.len() / 2).into_iter().map(|it| builder.element(it, &[])).collect();
    let window: Vec<_> =
        op.integers("window_dimensions").into_iter().map(|size| builder.index(size)).collect();
    let axes = Axis::all(op, &builder.sizes(inputs[0]), &window, ["base_dilations", "window_dilations"]);
    let sizes: Vec<_> = axes.iter().map(|axis| axis.positions(builder)).collect();
    let empty: Vec<_> =
        op.results().map(|result| builder.empty(signless_type(result.ty(), builder), &sizes)).collect();
    let results = builder.for_each_index(&sizes, &empty, &|inside, at, outputs| {
        let totals = inside.for_each_index(&window, &initial, &|inside, offsets, totals| {
            let (source, is_inside) = sources(&axes, at, offsets, inside);
            let elements = inside.if_else(
                is_inside,
                |inside| inputs.iter().map(|&it| inside.element(it, &source)).collect(),
                &initial,
            );
            apply_region(op, 0, &[totals, &elements].concat(), inside)
        });
        outputs.iter().zip(totals).map(|(&output, total)| inside.with_element(output, at, total)).collect()
    });
    replace(op, results, builder);
}

fn convolve<'m>(op: Op<'m>, builder: Builder<'m>) {
    let (input, kernel, ty) = (
        signless(op.operand(0), builder),
        signless(op.operand(1), builder),
        signless_type(op.result().ty(), builder),
    );
    // Each list below has the batch or the kernel's output first, then the features, then the spatial dimensions.
    let [input_layout, kernel_layout, output_layout] = layouts(op);
    let listed =
        |values: &[Value<'m>], layout: &[usize]| layout.iter().map(|&at| values[at]).collect::<Vec<_>>();
    let laid_out = |values: &[Value<'m>], layout: &[usize]| {
        let mut placed = values.to_vec();
        layout.iter().zip(values).for_each(|(&at, &value)| placed[at] = value);
        placed
    };
    let (input_sizes, kernel_sizes) =
        (listed(&builder.sizes(input), &input_layout), listed(&builder.sizes(kernel), &kernel_layout));
    let axes = Axis::all(op, &input_sizes[2..], &kernel_sizes[2..], ["lhs_dilation", "rhs_dilation"]);
    let [feature_groups, batch_groups] =
        ["feature_group_count", "batch_group_count"].map(|name| builder.index(op.integer(name).unwrap_or(1)));
    let batch = builder.arithmetic("div", input_sizes[0], batch_groups);
    let sizes: Vec<_> =
        [batch, kernel_sizes[0]].into_iter().chain(axes.iter().map(|axis| axis.positions(builder))).collect();
    let reversals = op.attribute("window_reversal").map(|it| it.to_string()).unwrap_or_default();

    let output = builder.generate(ty, &laid_out(&sizes, &output_layout), |inside, at| {
        let (at, zero) = (listed(at, &output_layout), inside.number(0.0, ty.element()));
        let group = |count| inside.arithmetic("div", at[1], inside.arithmetic("div", kernel_sizes[0], count));
        let (sample, first_feature) = (
            inside.plus(inside.times(group(batch_groups), batch), at[0]),
            inside.times(group(feature_groups), kernel_sizes[1]),
        );
        inside.for_each_index(&kernel_sizes[1..], &[zero], &|inside, weight, sum| {
            let mut offsets = weight[1..].to_vec();
            for (at, _) in reversals.split(',').enumerate().filter(|(_, flag)| flag.contains("true")) {
                offsets[at] = inside.minus(inside.minus(axes[at].window, inside.index(1)), offsets[at]);
            }
            let (source, is_inside) = sources(&axes, &at[2..], &offsets, inside);
            let source = laid_out(
                &[&[sample, inside.plus(first_feature, weight[0])], &source[..]].concat(),
                &input_layout,
            );
            let element =
                inside.if_else(is_inside, |inside| vec![inside.element(input, &source)], &[zero])[0];
            vec![inside.plus(
                sum[0],
                inside.times(
                    element,
                    inside.element(kernel, &laid_out(&[&at[1..2], weight].concat(), &kernel_layout)),
                ),
            )]
        })[0]
    });
    replace(op, vec![output], builder);
}
