//! ResNet-18 at its real size and in the form that PyTorch exports, with its large weights as arguments.

use super::body::{Body, Tensor};

const RELU: &str = "%p = arith.cmpf ugt, %a, %zero : f32 %r = arith.select %p, %a, %zero : f32";
const ADD: &str = "%r = arith.addf %a, %b : f32";

pub fn resnet18() -> String {
    let mut body = Body::default();
    let image = body.argument(&[1, 3, 224, 224]);
    let stem = convolution(&mut body, &image, 64, 7, 2);
    let active = body.map(RELU, &stem, &stem);
    let (padded, window) = (body.pad(&active, &[0, 0, 1, 1]), body.weights(&[3, 3]));
    let mut x = body.accumulate(&strided("pooling_nchw_max", 2), &padded, &window, &[1, 64, 56, 56]);
    for channels in [64, 64, 128, 128, 256, 256, 512, 512] {
        let stride = channels / x.shape[1];
        let first = convolution(&mut body, &x, channels, 3, stride);
        let active = body.map(RELU, &first, &first);
        let second = convolution(&mut body, &active, channels, 3, 1);
        let shortcut = if stride == 1 { x } else { convolution(&mut body, &x, channels, 1, stride) };
        let sum = body.map(ADD, &second, &shortcut);
        x = body.map(RELU, &sum, &sum);
    }
    let rows = body.reduce_rows("arith.addf", &x);
    let (features, weights) = (body.reduce_rows("arith.addf", &rows), body.argument(&[1000, 512]));
    let transposed = body.transpose(&weights, &[1, 0]);
    let classes = body.accumulate("linalg.matmul", &features, &transposed, &[1, 1000]);
    body.returning(&classes)
}

fn strided(op: &str, stride: u64) -> String {
    format!("linalg.{op} {{strides = dense<{stride}> : vector<2xi64>}}")
}

/// With its batch normalisation, which is four ops.
fn convolution(body: &mut Body, x: &Tensor, channels: u64, window: u64, stride: u64) -> Tensor {
    let padded = if window == 1 { x.clone() } else { body.pad(x, &[0, 0, window / 2, window / 2]) };
    let (filter, side) = (body.argument(&[channels, x.shape[1], window, window]), x.shape[2] / stride);
    let mut y =
        body.accumulate(&strided("conv_2d_nchw_fchw", stride), &padded, &filter, &[1, channels, side, side]);
    for op in ["subf", "mulf", "mulf", "addf"] {
        let numbers = body.weights(&[channels]);
        y = body.map_channels(&format!("%r = arith.{op} %a, %b : f32"), &y, &numbers);
    }
    y
}
