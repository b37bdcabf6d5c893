//! QEMU 7.2 aborts on a vector conversion that rounds towards zero, such as `vfcvt.rtz.x.f.v`. The code that runs
//! gets the plain conversion instead, with the rounding mode set around it.
//!
//! Upstream: <https://gitlab.com/qemu-project/qemu/-/issues/1441>

use super::ir::Module;
use super::machine::{Machine, Output};

pub const NAME: &str = "set-rounding-mode-for-qemu";

pub fn emit(machine: &Machine, module: Module) -> Result<Vec<u8>, String> {
    let object = machine.emit(module.clone(), Output::Object)?;
    // Data may look like one too, which costs only time.
    if !object.array_windows().any(|&bytes| rounds_towards_zero(u32::from_le_bytes(bytes))) {
        return Ok(object);
    }
    let carrier = module.emptied();
    let assembly = machine.emit(module, Output::Assembly)?;
    carrier.set_assembly(&String::from_utf8_lossy(&assembly).lines().map(rewrite).collect::<String>());
    machine.emit(carrier, Output::Object)
}

/// The unary group VFUNARY0, in which two bits of `vs1` select those conversions.
fn rounds_towards_zero(instruction: u32) -> bool {
    instruction & 0xfc03_707f == 0x4803_1057
}

fn rewrite(line: &str) -> String {
    let mnemonic = line.split_whitespace().next().unwrap_or_default();
    if !["vfcvt.rtz.", "vfwcvt.rtz.", "vfncvt.rtz."].iter().any(|start| mnemonic.starts_with(start)) {
        return format!("{line}\n");
    }
    let plain = line.replacen(".rtz", "", 1);
    format!("addi sp, sp, -16\nsd t0, 0(sp)\nfsrmi t0, 1\n{plain}\nfsrm t0\nld t0, 0(sp)\naddi sp, sp, 16\n")
}
