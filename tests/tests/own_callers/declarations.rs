//! Declarations are held against the real function.

use mlirplay_api::diagnostic::Severity;
use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::view::View;
use mlirplay_targets::Target::{self, *};
use mlirplay_tests::Server;

use crate::kernels::*;
use crate::*;

/// For a mistake that also takes a change of the calls. The fix makes the declaration right, as `// <-` finds it.
async fn assert_redeclared(server: &Server, source: &str, declaration: &str, words: &[&str]) {
    let name = declaration
        .lines()
        .find(|it| it.ends_with("// <-"))
        .unwrap()
        .split('(')
        .next()
        .unwrap()
        .rsplit([' ', '*'])
        .next()
        .unwrap();
    let request = c(source, &format!("{declaration}\nvoid *used = {name};\nint main(void) {{}}"));
    for (error, &target) in
        assert_fails(server, &request, Status::CompileError, words).await.iter().zip(&request.targets)
    {
        let mut mended = on(&[target], fixed(&request, error));
        let caller = &mut mended.caller.as_mut().unwrap().source;
        *caller = caller.replace(&format!("void *used = {name};"), "");
        assert_prints(server, mended, "").await;
    }
}

#[tokio::test]
async fn a_wrong_shape_gets_the_right_declaration() {
    let server = Server::start().await;
    for (source, declaration, words) in [
        (
            OWNERS,
            "void _mlir_ciface_pair(Row *a, Row *b); // <-",
            &["each of the 2 results", "struct", "Row r0;\n  Row r1;"][..],
        ),
        (
            SCALARS,
            "void _mlir_ciface_divide(int a, int b, int *res0, int *res1); // <-",
            &["struct", "Results *results, int a, int b"],
        ),
        (
            TWICE,
            "Row *_mlir_ciface_twice(Row *x); // <-",
            &["first parameter", "void _mlir_ciface_twice(Row *result, Row *x)"],
        ),
        (SUM, "void _mlir_ciface_sum(float *result, Row *x, float start); // <-", &["directly"]),
        (
            SUM,
            "float sum(float *x, float start); // <-",
            &["an array", "_mlir_ciface_sum(memref_1d_f32 *x, float start)"],
        ),
        (
            SUM,
            "float sum(Row *x, float start); // <-",
            &["5 fields", "_mlir_ciface_sum(Row *x, float start)"],
        ),
        (SUM, "float _mlir_ciface_sum(float *x, float start); // <-", &["array of `float`", "descriptor"]),
        (SUM, "float _mlir_ciface_sum(float x[][3], float start); // <-", &["array of `float`"]),
        (OWNERS, "int _mlir_ciface_fresh(Row *result); // <-", &["returns nothing"]),
        (SUM, "float _mlir_ciface_sum(Row **x, float start); // <-", &["pointer to a pointer"]),
        (SUM, "float _mlir_ciface_sum(Row *x); // <-", &["%start", "2 parameters, and not 1"]),
        (
            SUM,
            "float _mlir_ciface_sum(float *, float *, intptr_t, intptr_t, intptr_t, float); // <-",
            &["one pointer for each memref"],
        ),
        (
            SUM,
            "float sum(float *a, float *b, intptr_t size, intptr_t stride, float start); // <-",
            &["6 parameters, and not 5"],
        ),
        (OWNERS, "void _mlir_ciface_unranked(Row *result); // <-", &["unranked"]),
        (
            SCALARS,
            "typedef struct { int64_t q, r; } Both;\nvoid _mlir_ciface_divide(Both *, int, int); // <-",
            &["`q`", "`i32`"],
        ),
    ] {
        assert_redeclared(&server, source, declaration, words).await;
    }
}

#[tokio::test]
async fn a_wrong_struct_is_named_with_its_field_and_mended() {
    let server = Server::start().await;
    for (fields, words) in [
        ("float *allocated, *aligned; intptr_t sizes[1], strides[1];", &["no field for the offset"][..]),
        ("float *data; intptr_t offset, sizes[1], strides[1];", &["`allocated` and `aligned`"]),
        ("float *allocated, *aligned; intptr_t offset, size;", &["the strides"]),
        ("float *allocated, *aligned; intptr_t offset, *sizes, *strides;", &["sizes and strides"]),
        (
            "float *allocated, *aligned; intptr_t offset; short sizes[1], strides[1];",
            &["`sizes`", "too narrow"],
        ),
        ("float *allocated, *aligned; intptr_t offset, sizes[2], strides[2];", &["rank 2", "rank 1"]),
        ("float *a, *b; intptr_t c, d[3], e[3];", &["rank 3"]),
        ("float *allocated, *aligned; intptr_t offset, strides[1], sizes[1];", &["`strides` at byte"]),
        ("float *aligned, *allocated; intptr_t offset, sizes[1], strides[1];", &["`aligned` at byte 0"]),
        ("double *allocated, *aligned; intptr_t offset, sizes[1], strides[1];", &["`double`", "`f32`"]),
        ("int32_t *allocated, *aligned; intptr_t offset, sizes[1], strides[1];", &["`f32`"]),
    ] {
        let declaration = format!(
            "typedef struct {{ {fields} }} Mine; // note\nfloat _mlir_ciface_sum(Mine *x, float start); // <-"
        );
        assert_redeclared(&server, SUM, &declaration, words).await;
    }
}

#[tokio::test]
async fn an_index_has_the_width_of_its_target() {
    let server = Server::start().await;
    let caller = |ty: &str| {
        format!(
            "typedef struct {{ float *allocated, *aligned; {ty} offset, size, stride; }} Mine;
             float _mlir_ciface_sum(Mine *x, float start); // <-
             int main(void) {{ float data[] = {{1, 2, 3}}; Mine x = {{data, data, 0, 3, 1}}; printf(\"%g\", _mlir_ciface_sum(&x, 1)); }}"
        )
    };
    let (wide, narrow) = ([X86_64, Riscv64, Aarch64], [Wasm32]);
    assert_prints(&server, on(&wide, c(SUM, &caller("int64_t"))), "7").await;
    assert_prints(&server, on(&narrow, c(SUM, &caller("int"))), "7").await;
    assert_mended(&server, on(&wide, c(SUM, &caller("int"))), &["too narrow", "64 bits"], "7").await;
    assert_mended(&server, on(&narrow, c(SUM, &caller("int64_t"))), &["too wide", "32 bits"], "7").await;
}

#[tokio::test]
async fn a_number_of_the_wrong_type_is_mended() {
    let server = Server::start().await;
    let sum = format!("int main(void) {{ {X} printf(\"%g\", (double)_mlir_ciface_sum(&x, 1)); }}");
    for (declaration, words) in [
        ("float _mlir_ciface_sum(Row *x, double start);", &["`start` is `double`", "`f32`"][..]),
        ("double _mlir_ciface_sum(Row *x, float start);", &["the result", "`double`"]),
        ("int _mlir_ciface_sum(Row *x, int start);", &["`int`", "`f32`"]),
    ] {
        assert_mended(&server, c(SUM, &format!("{declaration} // <-\n{sum}")), words, "7").await;
    }
    let odd = "int main(void) { printf(\"%d\", is_odd(1)); }";
    assert_mended(&server, c(SCALARS, &format!("int is_odd(int64_t); // <-\n{odd}")), &["`i1`"], "1").await;
    assert_mended(&server, c(SCALARS, &format!("_Bool is_odd(int); // <-\n{odd}")), &["`i64`"], "1").await;
    // Without a prototype, a float is passed as a double.
    let open = "#pragma clang diagnostic ignored \"-Wdeprecated-non-prototype\"
        float mix(); // <-\nint main(void) { printf(\"%g\", mix(3, 1.5f)); }";
    assert_mended(&server, c(SCALARS, open), &["`double`"], "4.5").await;
}

#[tokio::test]
async fn what_is_wrong_depends_on_where_the_pieces_travel() {
    let server = Server::start().await;
    let by_value = format!(
        "float _mlir_ciface_sum(Row x, float start); // <-\nint main(void) {{ {X} printf(\"%g\", _mlir_ciface_sum(x, 1)); }}"
    );
    let returned = format!(
        "Row _mlir_ciface_twice(Row *x); // <-\nint main(void) {{ {X} printf(\"%g\", _mlir_ciface_twice(&x).aligned[2] + 1); }}"
    );
    let swapped = "float mix(float x, int n); // <-\nint main(void) { printf(\"%g\", mix(3.5, 2)); }";
    for (request, wrong_on, word) in [
        (c(SUM, &by_value), X86_64, "by value"),
        (c(TWICE, &returned), Aarch64, "first parameter"),
        (c(SCALARS, swapped), Wasm32, "wrong order"),
    ] {
        let others: Vec<_> = Target::ALL.into_iter().filter(|&it| it != wrong_on).collect();
        assert_prints(&server, on(&others, request.clone()), "7").await;
        assert_fails(&server, &on(&[wrong_on], request), Status::CompileError, &[word]).await;
    }
    assert_mended(&server, on(&[X86_64], c(SUM, &by_value)), &[], "7").await;
    // C packs the two into one register, and LLVM does not.
    let both = "typedef struct { int q, r; } Both;\nBoth divide(int, int); // <-\nint main(void) { printf(\"%d\", divide(23, 8).r); }";
    assert_prints(&server, on(&[Wasm32], c(SCALARS, both)), "7").await;
    assert_fails(
        &server,
        &on(&[X86_64, Riscv64, Aarch64], c(SCALARS, both)),
        Status::CompileError,
        &["_mlir_ciface_divide"],
    )
    .await;
}

#[tokio::test]
async fn other_spellings_are_fine() {
    let server = Server::start().await;
    for (declaration, call) in [
        ("float _mlir_ciface_sum(const void *, float);", "_mlir_ciface_sum(&x, 1)"),
        (
            "struct Hidden; float _mlir_ciface_sum(struct Hidden *, const float);",
            "_mlir_ciface_sum((struct Hidden *)&x, 1)",
        ),
        ("float _mlir_ciface_sum(intptr_t words[5], float);", "_mlir_ciface_sum((intptr_t *)&x, 1)"),
        (
            "typedef struct { void *base, *data; size_t offset, n, step; } V; float _mlir_ciface_sum(V *, float);",
            "_mlir_ciface_sum((V *)&x, 1)",
        ),
        (
            "typedef struct { float *p[2]; intptr_t offset, rest[]; } V; float _mlir_ciface_sum(V *, float);",
            "_mlir_ciface_sum((V *)&x, 1)",
        ),
        (
            "typedef struct { Row row; int sizes[4]; } V; float _mlir_ciface_sum(V *, float);",
            "_mlir_ciface_sum(&(V){x}, 1)",
        ),
        (
            "float sum(float *, const float *, size_t, size_t, ptrdiff_t, float);",
            "sum(data, data, 0, 3, 1, 1)",
        ),
        ("float total(Row *, float) __asm__(\"_mlir_ciface_sum\");", "total(&x, 1)"),
        (
            "float _mlir_ciface_sum(Row *, float); float (*pointer)(Row *, float) = _mlir_ciface_sum;",
            "pointer(&x, 1)",
        ),
    ] {
        let caller =
            format!("#include <stddef.h>\n{declaration}\nint main(void) {{ {X} printf(\"%g\", {call}); }}");
        assert_prints(&server, c(SUM, &caller), "7").await;
    }
    let array = "void _mlir_ciface_pair(Row *results);
        int main(void) { Row two[2]; _mlir_ciface_pair(two); printf(\"%g\", two[1].aligned[2]); free(two[0].allocated); }";
    assert_prints(&server, c(OWNERS, array), "5").await;
    let one = c(
        OWNERS,
        &array
            .replace("results);", "results); // <-")
            .replace("(two)", "(&one)")
            .replace("two[2];", "two[2], one;"),
    );
    assert_fails(&server, &one, Status::CompileError, &["one struct"]).await;
    let plain = format!(
        "Row twice(float *, float *, intptr_t, intptr_t, intptr_t);\nint main(void) {{ {X} printf(\"%g\", twice(data, data, 0, 3, 1).aligned[2]); }}"
    );
    assert_prints(&server, on(&[X86_64, Riscv64, Wasm32], c(TWICE, &plain)), "6").await;
}

#[tokio::test]
async fn a_template_gets_its_own_arguments_as_the_fix() {
    let server = Server::start().await;
    let caller = |ty: &str| {
        format!(
            "#include \"mlir/ExecutionEngine/CRunnerUtils.h\"
             {ty} spare;
             extern \"C\" float _mlir_ciface_sum({ty} *, float); // <-
             int main() {{ float data[] = {{1, 2, 3}}; StridedMemRefType<float, 1> x{{data, data, 0, {{3}}, {{1}}}};
               printf(\"%g\", reinterpret_cast<float (*)(void *, float)>(_mlir_ciface_sum)(&x, 1)); }}"
        )
    };
    assert_mended(&server, cpp(SUM, &caller("StridedMemRefType<float, 2>")), &["rank 2", "<float, 1>"], "7")
        .await;
    assert_mended(&server, cpp(SUM, &caller("StridedMemRefType<double, 1>")), &["`f32`", "<float, 1>"], "7")
        .await;
    assert_fails(
        &server,
        &cpp(SUM, &caller("UnrankedMemRefType<float>")),
        Status::CompileError,
        &["not the descriptor"],
    )
    .await;
}

#[tokio::test]
async fn a_wrong_declaration_that_is_never_used_is_a_warning() {
    let server = Server::start().await;
    let outcome =
        server.outcome(&on(&[X86_64], c(SCALARS, "double mix(int, float);\nint main(void) {}"))).await;
    assert_eq!((outcome.status, outcome.diagnostics[0].severity), (Status::Ok, Severity::Warning));
}

#[tokio::test]
async fn a_variadic_function_runs_and_is_said_to_be_unchecked() {
    let source = "llvm.func @first(%n: i32, ...) -> i32 { llvm.return %n : i32 }";
    let request = c(source, "int first(int, ...);\nint main(void) { printf(\"%d\", first(7, 8)); }");
    for Outcome { target, status, diagnostics, stdout, .. } in
        outcomes(&Server::start().await, &request).await
    {
        let said: Vec<_> = diagnostics.iter().map(|it| (it.severity, it.message.as_str())).collect();
        let warning = "this declaration is not checked: the source's function is variadic";
        assert_eq!(
            (status, &*stdout, said),
            (Status::Ok, "7", vec![(Severity::Warning, warning)]),
            "{target}"
        );
    }
}

#[tokio::test]
async fn a_file_as_windows_saves_it_has_the_same_lines_and_fixes() {
    let server = Server::start().await;
    let mut request = c(
        SUM,
        &format!(
            "/* é */ float _mlir_ciface_sum(float *x, double start); // <-\nint main(void) {{ {X} printf(\"%g\", _mlir_ciface_sum((void *)&x, 1)); }}"
        ),
    );
    let caller = &mut request.caller.as_mut().unwrap().source;
    *caller = format!("\u{feff}{}", caller.replace('\n', "\r\n"));
    let errors = assert_fails(&server, &request, Status::CompileError, &["array"]).await;
    assert_eq!(errors[0].column, Some(15));
    let mended = fixed(&request, &errors[0]);
    assert!(!text(&mended).replace("\r\n", "").contains('\n'));
    assert_prints(&server, mended, "7").await;
}

#[tokio::test]
async fn a_fix_keeps_what_the_caller_means() {
    let server = Server::start().await;
    let swapped = "float mix(float x, int n); // <-\nint main(void) { printf(\"%g\", mix(1.5, 2)); }";
    assert_mended(&server, on(&[Wasm32], c(SCALARS, swapped)), &["wrong order"], "3").await;
    let class = "struct Mine { float *allocated, *aligned; intptr_t size, stride; float first() { return *aligned; } };
        extern \"C\" float _mlir_ciface_sum(Mine *, float); // <-\nauto used = _mlir_ciface_sum;\nint main() {}";
    let request = cpp(SUM, class);
    let errors = assert_fails(&server, &request, Status::CompileError, &["the offset"]).await;
    assert!(text(&fixed(&request, &errors[0])).contains("float first()"));
}

#[tokio::test]
async fn tuples_complex_numbers_and_vectors_are_explained() {
    let server = Server::start().await;
    let tuple =
        "#include <tuple>\nextern \"C\" void _mlir_ciface_divide(std::tuple<int, int> *, int, int); // <-
        int main() { std::tuple<int, int> both; _mlir_ciface_divide(&both, 7, 2); }";
    assert_fails(&server, &cpp(SCALARS, tuple), Status::CompileError, &["std::tuple", "plain struct"]).await;
    let source =
        "func.func @re(%z: complex<f32>) -> f32 { %r = complex.re %z : complex<f32>  return %r : f32 }
        func.func @same(%v: vector<4xf32>) -> vector<4xf32> { return %v : vector<4xf32> }";
    let complex = c(source, "float re(float _Complex); // <-\nint main(void) { return re(0); }");
    assert_fails(
        &server,
        &on(&[X86_64, Wasm32], complex),
        Status::CompileError,
        &["two parts", "float z_re, float z_im"],
    )
    .await;
    let vector = c(
        source,
        "typedef float V __attribute__((vector_size(16)));\nV same(V); // <-\nint main(void) { printf(\"%g\", same((V){1, 7})[1]); }",
    );
    assert_prints(&server, on(&[X86_64, Wasm32, Aarch64], vector.clone()), "7").await;
    assert_fails(&server, &on(&[Riscv64], vector), Status::CompileError, &["adapter"]).await;
}

#[tokio::test]
async fn a_source_in_the_llvm_dialect_gives_its_descriptors_away_in_its_wrapper() {
    let server = Server::start().await;
    let events = server.run(&RunRequest { views: vec![View::Stages], ..RunRequest::new(TWICE) }).await;
    let last = events
        .into_iter()
        .rev()
        .find_map(|it| if let EventBody::Stage(stage) = it.body { Some(stage.ir) } else { None })
        .unwrap();
    let caller = |ty: &str, mark: &str, field: &str| {
        let text = format!(
            "typedef struct {{ float *allocated, *aligned; intptr_t offset, size, stride; }} Mine;\nvoid _mlir_ciface_twice(Mine *, Mine *); {mark}
             int main(void) {{ float data[] = {{1, 2, 3}}; Mine x = {{data, data, 0, 3, 1}}, y; _mlir_ciface_twice(&y, &x);\nprintf(\"%g\", y.{field}\n}}"
        );
        on(&[X86_64, Riscv64], c(&last, &text.replace("float", ty)))
    };
    assert_prints(&server, caller("float", "", "aligned[2]);"), "6").await;
    assert_fails(&server, &caller("float", "", "allocated[2]); // <-"), Status::Crashed, &["at `aligned`"])
        .await;
    assert_fails(&server, &caller("double", "// <-", "aligned[2]);"), Status::CompileError, &["`f32`"]).await;
}
