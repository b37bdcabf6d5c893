//! A residual convolutional network, with batch normalisation folded into a gain and a bias.

use super::body::{Body, Tensor};

const SIDE: u64 = 8;
const CHANNELS: u64 = 16;

pub fn resnet(blocks: usize) -> String {
    let mut body = Body::default();
    let mut x = body.argument(&[1, SIDE, SIDE, CHANNELS]);
    for _ in 0..blocks {
        let first = convolution(&mut body, &x);
        let active = body.map("%r = arith.maximumf %a, %zero : f32", &first, &first);
        let second = convolution(&mut body, &active);
        x = body.map("%s = arith.addf %a, %b : f32 %r = arith.maximumf %s, %zero : f32", &second, &x);
    }
    body.returning(&x)
}

fn convolution(body: &mut Body, x: &Tensor) -> Tensor {
    let (padded, filter) = (body.pad(x, &[0, 1, 1, 0]), body.weights(&[3, 3, CHANNELS, CHANNELS]));
    let sums = body.accumulate("linalg.conv_2d_nhwc_hwcf", &padded, &filter, &x.shape);
    let (gain, bias) = (body.weights(&[CHANNELS]), body.weights(&[CHANNELS]));
    let gained = body.map("%r = arith.mulf %a, %b : f32", &sums, &gain);
    body.map("%r = arith.addf %a, %b : f32", &gained, &bias)
}
