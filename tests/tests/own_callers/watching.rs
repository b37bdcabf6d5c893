//! What a caller does with descriptors and buffers is watched.

use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_tests::Server;

use crate::kernels::*;
use crate::*;

const DECLARATIONS: &str = "#include <string.h>
void _mlir_ciface_fresh(Row *), _mlir_ciface_global(Row *), _mlir_ciface_same(Row *, Row *), _mlir_ciface_pair(Row two[2]);
void _mlir_ciface_release(Row *);
typedef struct { intptr_t rank; Row *descriptor; } Any;
void _mlir_ciface_unranked(Any *);";

fn owners(statements: &str) -> RunRequest {
    c(OWNERS, &format!("{DECLARATIONS}\nint main(void) {{ {X} Row y, two[2]; Any any;\n{statements}\n}}"))
}

const ON_HEAP: &str = "x.allocated = x.aligned = calloc(3, sizeof(float));";

#[tokio::test]
async fn allocated_and_aligned_are_told_apart_wherever_malloc_lands() {
    let server = Server::start().await;
    // This kernel does not align its result, so at home the two pointers are always equal.
    for (statement, word) in [
        ("printf(\"%g\", y.allocated[0]);", "at `aligned`"),
        ("y.allocated[2] = 1;", "at `aligned`"),
        ("float *last = y.allocated + 2;", "at `aligned`"),
        ("float *p = y.allocated; printf(\"%g\", *p);", "at `aligned`"),
        ("memcpy(data, y.allocated, sizeof data);", "at `aligned`"),
        ("x.aligned = y.allocated; _mlir_ciface_same(two, &x);", "`allocated` of an earlier result"),
        ("free(y.aligned);", "starts at `allocated`"),
        ("void (*release)(void *) = free; release(y.aligned);", "starts at `allocated`"),
    ] {
        assert_fails(
            &server,
            &owners(&format!("_mlir_ciface_fresh(&y);\n{statement} // <-")),
            Status::Crashed,
            &[word],
        )
        .await;
    }
    let zeros = OWNERS.replace(
        "memref.copy %table, %new : memref<3xf32> to memref<3xf32>",
        "%zero = arith.constant 0.0 : f32\nlinalg.fill ins(%zero : f32) outs(%new : memref<3xf32>)",
    );
    let of_calloc = RunRequest { source: zeros, ..owners("_mlir_ciface_fresh(&y);\nfree(y.aligned); // <-") };
    assert_fails(&server, &of_calloc, Status::Crashed, &["starts at `allocated`"]).await;
    for padding in (0..=64).step_by(16) {
        for statement in ["printf(\"%g\", y.allocated[0]);", "free(y.aligned);"] {
            let caller = format!(
                "void _mlir_ciface_twice(Row *, Row *);\nint main(void) {{ {X} Row y; void *volatile gap = malloc({padding} + 1);
                 _mlir_ciface_twice(&y, &x); // note\n{statement} // <-\n}}"
            );
            assert_fails(
                &server,
                &c(TWICE, &caller),
                Status::Crashed,
                &["the result of @twice", "`allocated`", "`aligned`"],
            )
            .await;
        }
    }
}

#[tokio::test]
async fn what_is_not_the_callers_to_free_is_reported() {
    let server = Server::start().await;
    for (statements, words) in [
        ("_mlir_ciface_global(&y); // note\nfree(y.allocated); // <-".to_owned(), &["the result of @global", "a global"][..]),
        ("_mlir_ciface_global(&y);\nfree(y.aligned); // <-".into(), &["a global"]),
        ("_mlir_ciface_global(&y);\nprintf(\"%g\", y.allocated[1]); // <-".into(), &["0xdeadbeef"]),
        ("_mlir_ciface_same(&y, &x);\nfree(y.allocated); // <-".into(), &["alias of %x"]),
        ("static float kept[3]; x.allocated = x.aligned = kept; _mlir_ciface_same(&y, &x);\nfree(y.allocated); // <-".into(), &["alias of %x"]),
        (format!("{ON_HEAP} _mlir_ciface_same(&y, &x);\nfree(x.allocated); // note\nfree(y.allocated); // <-"), &["alias of %x", "twice"]),
        ("_mlir_ciface_pair(two);\nfree(two[0].allocated); // note\nfree(two[1].allocated); // <-".into(), &["alias of result 0"]),
        ("_mlir_ciface_fresh(&y);\nfree(y.allocated); // note\nprintf(\"%g\", y.aligned[0]); // <-".into(), &["use after free"]),
        ("_mlir_ciface_fresh(&y); free(y.allocated);\n_mlir_ciface_same(two, &y); // <-".into(), &["use after free"]),
        ("_mlir_ciface_fresh(&y); _mlir_ciface_release(&y);\nfree(y.allocated); // <-".into(), &["double free"]),
        ("_mlir_ciface_unranked(&any);\nfree(any.descriptor->aligned); // <-".into(), &["starts at `allocated`"]),
        ("free(x.aligned); // <-".into(), &["`malloc` did not return"]),
    ] {
        assert_fails(&server, &owners(&statements), Status::Crashed, words).await;
    }
}

#[tokio::test]
async fn a_result_in_a_dead_frame_is_reported() {
    let caller =
        "void _mlir_ciface_dangling(Row *);\nint main(void) { Row y;\n_mlir_ciface_dangling(&y); // <-\n}";
    assert_fails(&Server::start().await, &c(DANGLING, caller), Status::Crashed, &["stack"]).await;
}

#[tokio::test]
async fn a_narrow_result_is_extended_with_a_warning_where_c_counts_on_that() {
    let server = Server::start().await;
    let caller = "_Bool is_odd(int64_t);\nint main(void) { printf(\"%d %d\", is_odd(1), is_odd(6)); }";
    // LLVM extends a bit on AArch64 unasked.
    assert_prints(&server, on(&[Target::Aarch64], c(SCALARS, caller)), "1 0").await;
    for outcome in
        outcomes(&server, &on(&[Target::X86_64, Target::Riscv64, Target::Wasm32], c(SCALARS, caller))).await
    {
        assert_eq!((outcome.status, outcome.stdout.as_str()), (Status::Ok, "1 0"), "{}", outcome.target);
        let [warning] = &outcome.diagnostics[..] else {
            panic!("{}: {:?}", outcome.target, outcome.diagnostics)
        };
        assert!(
            warning.message.contains("holds 6")
                && warning.help.as_ref().unwrap().contains("(i1 {llvm.zeroext})")
        );
    }
    assert_prints(&server, c(&SCALARS.replace("-> i1", "-> (i1 {llvm.zeroext})"), caller), "1 0").await;
}

#[tokio::test]
async fn owning_memory_rightly_raises_no_alarm() {
    let server = Server::start().await;
    for statements in [
        "_mlir_ciface_fresh(&y); _mlir_ciface_same(two, &y); _mlir_ciface_release(two);".to_owned(),
        format!("{ON_HEAP} _mlir_ciface_same(&y, &x); if (y.allocated != x.allocated) abort(); free(y.allocated);"),
        "_mlir_ciface_pair(two); if (two[0].allocated != two[1].allocated) abort(); free(two[1].allocated);".into(),
        "_mlir_ciface_global(&y); if (y.allocated != (float *)0xdeadbeef) free(y.allocated); y.aligned[0]++;".into(),
        "_mlir_ciface_unranked(&any); free(any.descriptor->allocated); free(any.descriptor);".into(),
        "_mlir_ciface_fresh(&y); if ((char *)y.aligned - (char *)y.allocated > 80) abort(); free(realloc(y.allocated, 99));".into(),
        "for (int i = 0; i < 5000; i++) { _mlir_ciface_fresh(&y); free(strdup(\"text\")); y.aligned[1]++; free(y.allocated); }".into(),
        "static Row all[999]; for (int i = 0; i < 999; i++) _mlir_ciface_fresh(all + i); for (int i = 0; i < 999; i++) free(all[i].allocated);".into(),
        "x.allocated = NULL; _mlir_ciface_same(&y, &x); free(y.allocated); x.allocated = data; x.allocated[0] = 1;".into(),
    ] {
        assert_prints(&server, owners(&statements), "").await;
    }
}

#[tokio::test]
async fn a_descriptor_must_say_what_its_type_does() {
    let server = Server::start().await;
    let caller = |function: &str, fields: &str| {
        let text = format!(
            "float _mlir_ciface_{function}(Grid *, intptr_t, intptr_t);\nint main(void) {{ float d[] = {{0, 1, 2, 3, 4, 5, 6}}, *few = calloc(5, 4);
             Grid m = {{{fields}}};\nprintf(\"%g\", _mlir_ciface_{function}(&m, 1, 0)); // <-\n}}"
        );
        c(PICK, &text)
    };
    for (fields, words) in [
        ("d, d, 0, {2, 3}, {1, 2}", &["strides[1] = 2", "says 1", "ignores"][..]),
        ("d, d, 0, {2, 3}, {12, 4}", &["not bytes"]),
        ("d, d, 1, {2, 3}, {3, 1}", &["offset = 1"]),
        ("d, d, 0, {3, 2}, {2, 1}", &["sizes[0] = 3", "says 2"]),
        ("d, NULL, 0, {2, 3}, {3, 1}", &["empty"]),
        ("few, few, 0, {2, 3}, {3, 1}", &["24 bytes", "has 20"]),
    ] {
        assert_fails(&server, &caller("pick", fields), Status::Crashed, words).await;
    }
    let view = "d, d, 1, {2, 3}, {1, 2}";
    assert_prints(&server, caller("pick_view", view), "2").await;
    // As at home, the type wins.
    assert_prints(&server, unchecked(caller("pick", view)), "3").await;
}

#[tokio::test]
async fn a_fault_of_the_kernel_names_its_line_and_the_call() {
    let server = Server::start().await;
    let caller = "float _mlir_ciface_pick(Grid *, intptr_t, intptr_t);\nint main(void) { float d[6] = {0}; Grid m = {d, d, 0, {2, 3}, {3, 1}};
        _mlir_ciface_pick(&m, 2, 0); // note\n}";
    let errors = assert_fails(&server, &c(PICK, caller), Status::Crashed, &["bounds"]).await;
    assert!(errors.iter().all(|error| error.line == Some(3)));
}

#[tokio::test]
async fn cpp_is_watched_through_its_library() {
    let server = Server::start().await;
    let caller = |statement: &str| {
        let text = format!(
            "#include <algorithm>\n#include <memory>\n#include <vector>
             extern \"C\" {{ void _mlir_ciface_fresh(Row *), _mlir_ciface_same(Row *, Row *); }}
             int main() {{ std::vector<float> v(3); Row x{{v.data(), v.data(), 0, {{3}}, {{1}}}}, y, z; _mlir_ciface_fresh(&y); _mlir_ciface_same(&z, &x);
             {statement} // <-\nprintf(\"%g\", v[2]); }}"
        );
        cpp(OWNERS, &text)
    };
    for (statement, word) in [
        ("std::copy_n(y.allocated, 3, v.begin());", "at `aligned`"),
        ("v.assign(y.allocated, y.allocated + 3);", "at `aligned`"),
        ("{ std::unique_ptr<float, decltype(&free)> owner(y.aligned, free); }", "starts at `allocated`"),
        ("delete[] y.aligned;", "starts at `allocated`"),
        ("free(z.allocated);", "alias of %x"),
        ("v.reserve(99); _mlir_ciface_same(&z, &x);", "use after free"),
        ("x.allocated = x.aligned = new float[2]; _mlir_ciface_same(&z, &x);", "heap block has 8"),
    ] {
        assert_fails(&server, &caller(statement), Status::Crashed, &[word]).await;
    }
    let right = "std::unique_ptr<float, decltype(&free)> owner(y.allocated, free); std::copy_n(y.aligned, 3, v.begin());";
    assert_prints(&server, caller(right), "5").await;
}

#[tokio::test]
async fn unchecked_a_mistake_can_be_watched() {
    let server = Server::start().await;
    assert_prints(
        &server,
        unchecked(owners("_mlir_ciface_fresh(&y); printf(\"%g\", y.allocated[2]); free(y.aligned);")),
        "5",
    )
    .await;
    // The low half of the double 2.0 is the float 0.
    let double =
        c(SCALARS, "float mix(int, double);\nint main(void) {\nprintf(\"%g\", mix(3, 2.0)); // <-\n}");
    assert_prints(&server, unchecked(on(&[Target::X86_64, Target::Aarch64], double.clone())), "0").await;
    assert_fails(&server, &unchecked(on(&[Target::Wasm32], double)), Status::Crashed, &["type mismatch"])
        .await;
}

#[tokio::test]
async fn a_buffer_that_is_handed_in_for_the_result_is_pointed_out_if_the_result_is_never_read() {
    let server = Server::start().await;
    let caller = |read: &str| {
        let main = format!(
            "int main(void) {{ {X} float out[3] = {{0}}; Row y = {{out, out, 0, {{3}}, {{1}}}};\nfor (int i = 0; i < 3; i++) _mlir_ciface_twice(&y, &x);\n{read} }}"
        );
        c(TWICE, &format!("void _mlir_ciface_twice(Row *, Row *), printMemrefF32(intptr_t, Row *);\n{main}"))
    };
    for outcome in outcomes(&server, &caller("printf(\"%g\", out[2]);")).await {
        let [warning] = &outcome.diagnostics[..] else { panic!("{:?}", outcome.diagnostics) };
        assert!(warning.message.contains("never read") && warning.line == Some(8), "{warning:?}");
    }
    assert_prints(&server, caller("printf(\"%g\", y.aligned[2]);"), "6").await;
    for outcome in outcomes(&server, &caller("printMemrefF32(1, &y);")).await {
        assert_eq!(outcome.diagnostics, []);
    }
}

#[tokio::test]
async fn a_result_has_bounds_and_needs_room() {
    let server = Server::start().await;
    for (statements, word) in [
        (
            "_mlir_ciface_fresh(&y); float sum = 0;\nfor (int i = 0; i <= 3; i++) sum += y.aligned[i]; // <-",
            "element 3",
        ),
        ("_mlir_ciface_fresh(NULL); // <-", "is null"),
        ("_mlir_ciface_release(&x); // <-", "`malloc` did not return"),
        (
            "Row *pointer = &x, *some[] = {pointer, pointer, pointer, pointer, pointer};\n_mlir_ciface_same(&y, (Row *)some); // <-",
            "no descriptor",
        ),
    ] {
        assert_fails(&server, &owners(statements), Status::Crashed, &[word]).await;
    }
}
