// mlirplay 1
// targets: all
// arg: [(-10000000000.0,1.0), (-1.0,0.0), (-4.0,-1e-30), (1.5e308,1.5e308), (5e-324,5e-324), (1.0,1e-09), (3.0,-4.0)]
// expect result: [(5e-06,100000.0), (0.0,1.0), (2.5e-31,-2.0), (1.345607733249115e154,5.5736897274590134e153), (2.4421097261308304e-162,1.0115549693666347e-162), (1.0,5e-10), (2.0,-1.0)]
// expect result: [(5e-16,-1e-05), (0.0,-1.0), (6.25e-32,0.5), (6.343255686650054e-155,-2.6274625350107117e-155), (3.495147582682968e161,-1.4477375312428238e161), (1.0,-5e-10), (0.4,0.2)]
// expect result: [(-1.0,1e-10), (-1.0,0.0), (-1.0,-2.5e-31), (0.7071067811865475,0.7071067811865475), (0.7071067811865475,0.7071067811865475), (1.0,1e-09), (0.6,-0.8)]
// expect result: [(23.025850929940457,3.141592653489793), (0.0,3.141592653589793), (1.3862943611198906,-3.141592653589793), (709.9482473405542,0.7853981633974483), (-744.0934983311014,0.7853981633974483), (5e-19,1e-09), (1.6094379124341003,-0.9272952180016122)]

!numbers = tensor<?xcomplex<f64>>

func.func @edges(%z: !numbers) -> (!numbers, !numbers, !numbers, !numbers) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %z, %c0 : !numbers
  %sqrt = tensor.generate %n {
  ^bb0(%i: index):
    %x = tensor.extract %z[%i] : !numbers
    %r = complex.sqrt %x : complex<f64>
    tensor.yield %r : complex<f64>
  } : !numbers
  %rsqrt = tensor.generate %n {
  ^bb0(%i: index):
    %x = tensor.extract %z[%i] : !numbers
    %r = complex.rsqrt %x : complex<f64>
    tensor.yield %r : complex<f64>
  } : !numbers
  %sign = tensor.generate %n {
  ^bb0(%i: index):
    %x = tensor.extract %z[%i] : !numbers
    %r = complex.sign %x : complex<f64>
    tensor.yield %r : complex<f64>
  } : !numbers
  %log = tensor.generate %n {
  ^bb0(%i: index):
    %x = tensor.extract %z[%i] : !numbers
    %r = complex.log %x : complex<f64>
    tensor.yield %r : complex<f64>
  } : !numbers
  return %sqrt, %rsqrt, %sign, %log : !numbers, !numbers, !numbers, !numbers
}
