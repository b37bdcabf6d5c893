//! A transformer encoder as an exporter writes it: one function of linalg ops on tensors, with no loop over the layers.

use super::body::{Body, Tensor};

const TOKENS: u64 = 16;
const WIDTH: u64 = 64;
const HEADS: u64 = 4;

pub fn transformer(layers: usize) -> String {
    let mut body = Body::default();
    let mut x = body.argument(&[TOKENS, WIDTH]);
    for _ in 0..layers {
        for sublayer in [attention, feed_forward] {
            let normal = layer_norm(&mut body, &x);
            let change = sublayer(&mut body, &normal);
            x = body.map("%r = arith.addf %a, %b : f32", &x, &change);
        }
    }
    body.returning(&x)
}

fn layer_norm(body: &mut Body, x: &Tensor) -> Tensor {
    let scaled = format!("%n = arith.constant {WIDTH}.0 : f32 %m = arith.divf %b, %n : f32");
    let sum = body.reduce_rows("arith.addf", x);
    let centred = body.map_rows(&format!("{scaled} %r = arith.subf %a, %m : f32"), x, &sum);
    let squares = body.map("%r = arith.mulf %a, %b : f32", &centred, &centred);
    let variance = body.reduce_rows("arith.addf", &squares);
    let divide = "%e = arith.constant 1.0e-5 : f32 %v = arith.addf %m, %e : f32 %s = math.rsqrt %v : f32 \
                  %r = arith.mulf %a, %s : f32";
    let normal = body.map_rows(&format!("{scaled} {divide}"), &centred, &variance);
    let (gain, bias) = (body.weights(&[WIDTH]), body.weights(&[WIDTH]));
    let gained = body.map("%r = arith.mulf %a, %b : f32", &normal, &gain);
    body.map("%r = arith.addf %a, %b : f32", &gained, &bias)
}

fn dense(body: &mut Body, x: &Tensor, outputs: u64) -> Tensor {
    let (weights, bias) = (body.weights(&[x.shape[1], outputs]), body.weights(&[outputs]));
    let product = body.accumulate("linalg.matmul", x, &weights, &[TOKENS, outputs]);
    body.map("%r = arith.addf %a, %b : f32", &product, &bias)
}

fn attention(body: &mut Body, x: &Tensor) -> Tensor {
    let [queries, keys, values] = [[1, 0, 2], [1, 2, 0], [1, 0, 2]].map(|order| {
        let projected = dense(body, x, WIDTH);
        let heads = body.split_columns(&projected, HEADS);
        body.transpose(&heads, &order)
    });
    let scores = body.accumulate("linalg.batch_matmul", &queries, &keys, &[HEADS, TOKENS, TOKENS]);
    let peaks = body.reduce_rows("arith.maximumf", &scores);
    let grown = body.map_rows("%d = arith.subf %a, %b : f32 %r = math.exp %d : f32", &scores, &peaks);
    let totals = body.reduce_rows("arith.addf", &grown);
    let shares = body.map_rows("%r = arith.divf %a, %b : f32", &grown, &totals);
    let mixed = body.accumulate("linalg.batch_matmul", &shares, &values, &values.shape);
    let by_token = body.transpose(&mixed, &[1, 0, 2]);
    let joined = body.join_columns(&by_token);
    dense(body, &joined, WIDTH)
}

fn feed_forward(body: &mut Body, x: &Tensor) -> Tensor {
    let gelu = "%k = arith.constant 0.7071068 : f32 %half = arith.constant 0.5 : f32 %z = arith.mulf %a, %k : f32 \
                %e = math.erf %z : f32 %h = arith.mulf %a, %half : f32 %p = arith.mulf %h, %e : f32 \
                %r = arith.addf %h, %p : f32";
    let hidden = dense(body, x, 4 * WIDTH);
    let active = body.map(gelu, &hidden, &hidden);
    dense(body, &active, WIDTH)
}
