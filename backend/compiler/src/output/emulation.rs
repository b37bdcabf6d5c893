//! Refuses a program that the installed QEMU would run to a wrong result.

use mlirplay_targets::{Target, WrongInstructions};

use crate::failure::Failure;
use crate::ir::{Op, TypeExt};
use crate::report::Report;

/// `root` is in the LLVM dialect. A `version` that is not known counts as too old.
pub fn check(root: Op, target: Target, version: Option<[u32; 3]>, report: &Report) -> Result<(), Failure> {
    let known = target.qemu().map_or(&[][..], |qemu| qemu.wrong_instructions);
    for wrong in known.iter().filter(|wrong| version < Some(wrong.mended_in)) {
        if let Some(op) = root.descendants().into_iter().find(|&op| is_one_of(op, wrong)) {
            let [major, minor, patch] = wrong.mended_in;
            let message = format!("this server's QEMU computes {} wrongly, so they are not run", wrong.name);
            let help =
                format!("QEMU {major}.{minor}.{patch} and later get them right; see {}.", wrong.report);
            return Err(Failure::unsupported(report.error_at(op, message).with_help(help)));
        }
    }
    Ok(())
}

fn is_one_of(op: Op, wrong: &WrongInstructions) -> bool {
    let names_one = |text: &str| {
        let mut words = text.split(|it: char| !it.is_ascii_alphanumeric());
        words.any(|word| wrong.mnemonics.iter().any(|mnemonic| mnemonic.eq_ignore_ascii_case(word)))
    };
    // Assembly need not get its lanes from the op's operands.
    if let Some(assembly) = op.text("asm_string") {
        return names_one(&assembly);
    }
    let intrinsic = op.text("intrin").or(op.text("callee")).filter(|name| name.starts_with("llvm."));
    names_one(intrinsic.as_deref().unwrap_or(op.name()))
        && op.operands().any(|operand| operand.ty().scalar().integer_bits() == Some(wrong.lane_bits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Reader;
    use crate::testing::with_compiler;

    fn refused_line(body: &str, version: Option<[u32; 3]>) -> Option<u32> {
        let source = format!(
            "llvm.func @f(%p: vector<[16]xi1>, %x: vector<[16]xi8>, %q: vector<[8]xi1>, %y: vector<[8]xi16>) {{
               {body}
               llvm.return
             }}"
        );
        with_compiler(|compiler| {
            let report = Report::new(&compiler.mlir, &source, &drop);
            let module = Reader::new(&report, &compiler.environment).read(None, None).unwrap().module;
            check(module.root(), Target::Aarch64, version, &report).err()?.diagnostics[0].line
        })
    }

    #[test]
    fn an_old_qemu_is_refused_the_instruction_however_it_is_spelled() {
        for body in [
            r#""arm_sme.intr.umopa.wide"(%p, %p, %x, %x) <{tile_id = 0 : i32}>
                : (vector<[16]xi1>, vector<[16]xi1>, vector<[16]xi8>, vector<[16]xi8>) -> ()"#,
            r#"llvm.call_intrinsic "llvm.aarch64.sme.smops.wide"(%x) : (vector<[16]xi8>) -> ()"#,
            r#"llvm.inline_asm "SMOPA za0.s, p0/m, p0/m, z0.b, z1.b", "" : () -> ()"#,
        ] {
            let versions = [None, Some([7, 2, 22]), Some([8, 2, 3]), Some([10, 0, 0])];
            assert_eq!(versions.map(|it| refused_line(body, it)), [Some(2), Some(2), None, None], "{body}");
        }
    }

    #[test]
    fn wider_lanes_run_on_any() {
        let body = r#""arm_sme.intr.umopa.wide"(%q, %q, %y, %y) <{tile_id = 0 : i32}>
            : (vector<[8]xi1>, vector<[8]xi1>, vector<[8]xi16>, vector<[8]xi16>) -> ()"#;
        assert_eq!(refused_line(body, None), None);
    }
}
