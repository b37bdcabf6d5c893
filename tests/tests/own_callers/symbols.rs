//! The caller's names are matched with the source's symbols, in both directions.

use mlirplay_api::event::Status;
use mlirplay_tests::Server;

use crate::kernels::*;
use crate::*;

#[tokio::test]
async fn a_name_that_links_to_nothing_is_explained_even_unchecked() {
    let server = Server::start().await;
    let main = format!("int main() {{ {X} printf(\"%g\", _mlir_ciface_sum(&x, 1)); }}");
    let right = format!("float _mlir_ciface_sum(Row *x, float start); // <-\n{main}");
    for adjust in [unchecked, |it| it] {
        assert_mended(&server, adjust(cpp(SUM, &right)), &["extern \"C\""], "7").await;
        assert_mended(&server, adjust(cpp(SUM, &format!("extern {right}"))), &["extern \"C\""], "7").await;
        for attributes in ["", "attributes {no_inline} "] {
            let source = SUM.replace("attributes {llvm.emit_c_interface} ", attributes);
            assert_mended(
                &server,
                adjust(c(&source, &right)),
                &["no C wrapper", "llvm.emit_c_interface"],
                "7",
            )
            .await;
        }
        assert_mended(
            &server,
            adjust(c(SUM, &right.replace("_sum", "_summ"))),
            &["Did you mean `_mlir_ciface_sum`"],
            "7",
        )
        .await;
    }
}

#[tokio::test]
async fn a_callback_is_held_against_its_declaration_in_the_source() {
    let server = Server::start().await;
    let caller = |definition: &str| {
        format!(
            "{definition} {{ return row->aligned[2] * by; }} // <-
             #ifdef __cplusplus\nextern \"C\"\n#endif
             float _mlir_ciface_walk(Row *);\nint main(void) {{ {X} printf(\"%g\", _mlir_ciface_walk(&x)); }}"
        )
    };
    let right = caller("float _mlir_ciface_visit(Row *row, float by)");
    assert_prints(&server, c(CALLS_BACK, &right), "1.5").await;
    assert_mended(&server, cpp(CALLS_BACK, &right), &["extern \"C\""], "1.5").await;
    assert_mended(
        &server,
        c(CALLS_BACK, &caller("float _mlir_ciface_visit(Row *row, double by)")),
        &["`f32`"],
        "1.5",
    )
    .await;
    let misnamed = c(CALLS_BACK, &caller("float visit(Row *row, float by)"));
    assert_fails(&server, &misnamed, Status::CompileError, &["calls `_mlir_ciface_visit`"]).await;
}

#[tokio::test]
async fn a_call_without_a_declaration_is_given_one() {
    let request = c(SUM, &format!("int main(void) {{ {X}\n_mlir_ciface_sum(&x, 1); // <-\n}}"));
    let words = ["undeclared", "float _mlir_ciface_sum(memref_1d_f32 *x, float start);"];
    assert_fails(&Server::start().await, &request, Status::CompileError, &words).await;
}
