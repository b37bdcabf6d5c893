//! A result pointer that is last is found, in the declaration or in the call.

use mlirplay_api::event::Status;
use mlirplay_tests::Server;

use crate::kernels::*;
use crate::*;

#[tokio::test]
async fn a_result_pointer_that_is_last_is_found_by_types_by_names_or_in_the_run() {
    let server = Server::start().await;
    let main = format!(
        "int main(void) {{ {X} Row y;\n_mlir_ciface_twice(&x, &y);\nprintf(\"%g\", y.aligned[2]); }}"
    );
    for parameters in ["Row *x, Row *result", "Row *inputTensor, Row *out0", "const Row *, Row *"] {
        let request = c(TWICE, &format!("void _mlir_ciface_twice({parameters}); // <-\n{main}"));
        assert_mended(&server, request, &["result pointer is last", "first"], "6").await;
    }
    for main in [main.clone(), main.replace("Row y;", "Row y = {0};")] {
        let request = c(
            TWICE,
            &format!(
                "void _mlir_ciface_twice(Row *, Row *); // <-\n{}",
                main.replace("&y);", "&y); // note")
            ),
        );
        let errors = assert_fails(&server, &request, Status::Crashed, &["result pointer is last"]).await;
        assert_prints(&server, fixed(&request, &errors[0]), "6").await;
    }
    let divide =
        "typedef struct { int32_t q, r; } Both;\nvoid _mlir_ciface_divide(int32_t, int32_t, Both *); // <-
        int main(void) { Both both; _mlir_ciface_divide(17, 5, &both); printf(\"%d %d\", both.q, both.r); }";
    assert_mended(&server, c(SCALARS, divide), &["first"], "3 2").await;
}

#[tokio::test]
async fn a_call_in_the_wrong_order_is_blamed_if_the_declaration_is_right() {
    let server = Server::start().await;
    let caller = |y: &str| {
        let main = format!(
            "int main(void) {{ {X} float out[3] = {{0}}; Row y = {y};\n_mlir_ciface_twice(&x, &y); // <-\nprintf(\"%g\", y.aligned[2]); }}"
        );
        c(TWICE, &format!("void _mlir_ciface_twice(Row *result, Row *input);\n{main}"))
    };
    for request in [caller("{0}"), caller("{out, out, 0, {3}, {1}}")] {
        let errors =
            assert_fails(&server, &request, Status::Crashed, &["this call passes the result pointer last"])
                .await;
        assert_prints(&server, fixed(&request, &errors[0]), "6").await;
    }
    let forgotten = format!(
        "void _mlir_ciface_twice(Row *, Row *);\nint main(void) {{ {X} Row y; x.aligned = NULL;\n_mlir_ciface_twice(&y, &x); // <-\n}}"
    );
    assert_fails(&server, &c(TWICE, &forgotten), Status::Crashed, &["`aligned` is null"]).await;
}
