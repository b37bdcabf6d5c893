// Asks LLVM's instruction selector where a function's parameters and results travel.
//
// For each piece there is a probe: a function of the same type that touches that piece alone. The registers
// and stack slots that its machine code uses are the answer, so no calling convention is written down here.

#include "llvm-c/TargetMachine.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace {

// `Kind` in src/llvm/probe.rs repeats these.
enum class Kind : uint32_t { HiddenPointer, Parameter, Result };

using Path = SmallVector<unsigned>;
using Report = void (*)(void *receiver, Kind kind, uint32_t piece, const char *location, size_t length);

struct Probe {
  Kind kind;
  uint32_t piece;
};

// The paths to what is left of a type once its structs and arrays are taken apart.
void collectPieces(Type *type, Path &path, std::vector<Path> &pieces) {
  if (!type->isAggregateType())
    return pieces.push_back(path);
  uint64_t count = type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
  for (unsigned index = 0; index < count; index++) {
    path.push_back(index);
    collectPieces(ExtractValueInst::getIndexedType(type, index), path, pieces);
    path.pop_back();
  }
}

std::vector<Path> piecesOf(Type *type) {
  Path path;
  std::vector<Path> pieces;
  if (!type->isVoidTy())
    collectPieces(type, path, pieces);
  return pieces;
}

// The function's type with each row of an n-D vector as a parameter of its own. Callers pass the two alike,
// but RISC-V would read every row from the first one's place: see workarounds/pass_rows_apart.cpp.
FunctionType *withRowsApart(const Function &function) {
  SmallVector<Type *> parameters;
  for (Type *type : function.getFunctionType()->params()) {
    if (!type->isArrayTy())
      parameters.push_back(type);
    else
      for (const Path &path : piecesOf(type))
        parameters.push_back(ExtractValueInst::getIndexedType(type, path));
  }
  return FunctionType::get(function.getReturnType(), parameters, function.isVarArg());
}

DenseMap<const Function *, Probe> buildProbes(const Function &model, Module &module) {
  FunctionType *type = withRowsApart(model);
  DenseMap<const Function *, Probe> probes;
  IRBuilder<> builder(module.getContext());
  Type *resultType = model.getReturnType();
  Value *somewhere = ConstantPointerNull::get(builder.getPtrTy());
  auto begin = [&](Probe probe) {
    Function *function = Function::Create(type, Function::ExternalLinkage, "probe", module);
    function->setCallingConv(model.getCallingConv());
    if (type->getNumParams() == model.arg_size())
      function->setAttributes(model.getAttributes().removeFnAttributes(module.getContext()));
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
    probes[function] = probe;
    return function;
  };
  std::vector<Path> results = piecesOf(resultType);
  for (auto [piece, path] : enumerate(results)) {
    begin({Kind::Result, uint32_t(piece)});
    Value *value = builder.CreateLoad(ExtractValueInst::getIndexedType(resultType, path), somewhere, true);
    builder.CreateRet(path.empty() ? value : builder.CreateInsertValue(PoisonValue::get(resultType), value, path));
  }
  uint32_t piece = 0;
  for (auto [number, parameter] : enumerate(type->params())) {
    for (const Path &path : piecesOf(parameter)) {
      Value *value = begin({Kind::Parameter, piece++})->getArg(number);
      builder.CreateStore(path.empty() ? value : builder.CreateExtractValue(value, path), somewhere, true);
      builder.CreateUnreachable();
    }
  }
  return probes;
}

// Reads the probes just after instruction selection, while their code is still in SSA form.
class Reader : public MachineFunctionPass {
public:
  static inline char ID;

  Reader(const TargetMachine &machine, DenseMap<const Function *, Probe> probes, Report report, void *receiver)
      : MachineFunctionPass(ID), probes(std::move(probes)), report(report), receiver(receiver),
        printer(machine.getTarget().createMCInstPrinter(machine.getTargetTriple(), 0, *machine.getMCAsmInfo(),
                                                        *machine.getMCInstrInfo(), *machine.getMCRegisterInfo())) {}

  bool runOnMachineFunction(MachineFunction &function) override {
    auto found = probes.find(&function.getFunction());
    if (found == probes.end())
      return false;
    auto [kind, piece] = found->second;
    std::vector<std::string> locations = inputsOf(function);
    // A result's probe reads no parameter, so whatever it does read is the pointer to return through.
    if (kind == Kind::Result && locations.empty()) {
      locations = outputsOf(function);
    } else if (kind == Kind::Result) {
      if (!hiddenPointer.empty())
        return false;
      kind = Kind::HiddenPointer;
      hiddenPointer = StringRef(locations.front()).ltrim('[').rtrim(']');
      locations = {hiddenPointer};
    }
    for (const std::string &location : locations)
      if (kind != Kind::Parameter || location != hiddenPointer)
        report(receiver, kind, piece, location.data(), location.size());
    return false;
  }

private:
  // The name of the whole register, or of a group of them.
  std::string nameOf(const MachineFunction &function, MCRegister part) const {
    const TargetRegisterInfo &registers = *function.getSubtarget().getRegisterInfo();
    auto spell = [&](MCRegister reg) {
      std::string name;
      raw_string_ostream stream(name);
      printer->printRegName(stream, reg);
      return StringRef(name).ltrim('%').str();
    };
    if (function.getTarget().getTargetTriple().isRISCV()) {
      std::vector<std::string> group;
      for (MCRegister member : registers.subregs(part))
        if (spell(member).front() == 'v' && registers.subregs(member).empty())
          group.push_back(spell(member));
      return group.size() > 1 ? group.front() + "-" + group.back() : spell(part);
    }
    for (MCRegister whole : registers.superregs_inclusive(part))
      if (registers.getDwarfRegNum(whole, false) >= 0)
        return spell(whole);
    return spell(part);
  }

  // The offsets of the stack slots that it reads. One load may span neighbours, and name only the first.
  static std::vector<int64_t> stackArgumentsOf(const MachineInstr &instruction) {
    const MachineFrameInfo &frame = instruction.getMF()->getFrameInfo();
    std::vector<int64_t> offsets;
    for (const MachineOperand &operand : instruction.operands())
      if (operand.isFI() && frame.isFixedObjectIndex(operand.getIndex()))
        offsets.push_back(frame.getObjectOffset(operand.getIndex()));
    for (const MachineMemOperand *access : instruction.memoperands()) {
      const auto *slot = dyn_cast_if_present<FixedStackPseudoSourceValue>(access->getPseudoValue());
      if (!slot || !frame.isFixedObjectIndex(slot->getFrameIndex()) || !access->getSize().hasValue())
        continue;
      int64_t start = frame.getObjectOffset(slot->getFrameIndex()) + access->getOffset();
      int64_t end = start + int64_t(access->getSize().getValue().getKnownMinValue());
      for (int index = frame.getObjectIndexBegin(); index < 0; index++)
        if (int64_t offset = frame.getObjectOffset(index); start <= offset && offset < end)
          offsets.push_back(offset);
    }
    return offsets;
  }

  // Whether the register holds the address of a value that is passed by reference.
  static bool isFollowed(const MachineRegisterInfo &values, Register value) {
    return any_of(values.use_nodbg_instructions(value), [&](const MachineInstr &user) {
      if (user.isCopy() && user.getOperand(0).getReg().isVirtual())
        return isFollowed(values, user.getOperand(0).getReg());
      auto isArgumentLoad = [](const MachineMemOperand *access) {
        return access->isLoad() && !access->getPseudoValue();
      };
      return any_of(user.memoperands(), isArgumentLoad);
    });
  }

  // The incoming registers, wasm locals and stack slots that the code reads, in the order of passing.
  std::vector<std::string> inputsOf(const MachineFunction &function) const {
    const MachineRegisterInfo &values = function.getRegInfo();
    auto marked = [&](const std::string &place, Register value) {
      return value.isVirtual() && isFollowed(values, value) ? "[" + place + "]" : place;
    };
    std::vector<std::string> inputs;
    for (auto [reg, value] : values.liveins())
      if (value && !values.use_nodbg_empty(value))
        inputs.push_back(marked(nameOf(function, reg), value));
    std::map<int64_t, std::string> numbered;
    for (const MachineBasicBlock &block : function) {
      for (const MachineInstr &instruction : block) {
        Register value = instruction.getNumExplicitDefs() ? instruction.getOperand(0).getReg() : Register();
        StringRef opcode = function.getSubtarget().getInstrInfo()->getName(instruction.getOpcode());
        if (opcode.starts_with("ARGUMENT_") && !values.use_nodbg_empty(value)) {
          int64_t local = instruction.getOperand(1).getImm();
          numbered[local] = "local " + std::to_string(local);
        }
        for (int64_t offset : stackArgumentsOf(instruction))
          numbered[offset] = marked("stack+" + std::to_string(offset), value);
      }
    }
    append_range(inputs, make_second_range(numbered));
    return inputs;
  }

  // The places in which the code returns something that it has loaded.
  std::vector<std::string> outputsOf(const MachineFunction &function) const {
    DenseSet<Register> loaded;
    auto isLoaded = [&](const MachineOperand &operand) { return loaded.contains(operand.getReg()); };
    // A conversion may take the value through a stack slot.
    DenseSet<const PseudoSourceValue *> spilled;
    auto readsLoaded = [&](const MachineMemOperand *access) {
      return access->isLoad() && (access->isVolatile() || spilled.contains(access->getPseudoValue()));
    };
    std::vector<std::string> outputs;
    bool isWasm = function.getTarget().getTargetTriple().isWasm();
    for (const MachineBasicBlock &block : function) {
      for (const MachineInstr &instruction : block) {
        if (instruction.isReturn()) {
          // Only the two machines with a stack of values, wasm and the x87, return a virtual register.
          unsigned depth = 0;
          for (const MachineOperand &operand : instruction.all_uses()) {
            Register reg = operand.getReg();
            if (isLoaded(operand) && reg.isPhysical())
              outputs.push_back(nameOf(function, reg));
            else if (isLoaded(operand))
              outputs.push_back(isWasm ? "value stack" : "st(" + std::to_string(depth) + ")");
            depth += reg.isVirtual();
          }
        } else if (any_of(instruction.memoperands(), readsLoaded) || any_of(instruction.all_uses(), isLoaded)) {
          for (const MachineOperand &operand : instruction.defs())
            loaded.insert(operand.getReg());
          for (const MachineMemOperand *access : instruction.memoperands())
            if (access->isStore())
              spilled.insert(access->getPseudoValue());
        }
      }
    }
    return outputs;
  }

  DenseMap<const Function *, Probe> probes;
  Report report;
  void *receiver;
  std::unique_ptr<MCInstPrinter> printer;
  std::string hiddenPointer;
};

} // namespace

// Reports each location of each piece of `function`, which is only read. `[a0]` is a value passed by reference.
extern "C" void mlirplay_locate(LLVMTargetMachineRef like, LLVMValueRef function, Report report, void *receiver) {
  // A machine of its own, since -O0's selector keeps unused parameters alive and wasm's passes change theirs.
  const auto &original = *reinterpret_cast<TargetMachine *>(like);
  std::unique_ptr<TargetMachine> machine(original.getTarget().createTargetMachine(
      original.getTargetTriple(), original.getTargetCPU(), original.getTargetFeatureString(), original.Options,
      Reloc::Static, std::nullopt, CodeGenOptLevel::Less));
  machine->setFastISel(false);
  const Function &model = *unwrap<Function>(function);
  Module module("probes", model.getContext());
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());

  legacy::PassManager passes;
  TargetPassConfig *config = machine->createPassConfig(passes);
  config->setDisableVerify(true);
  passes.add(config);
  passes.add(new MachineModuleInfoWrapperPass(machine.get()));
  config->addISelPasses();
  config->setInitialized();
  passes.add(new Reader(*machine, buildProbes(model, module), report, receiver));
  passes.run(module);
}
