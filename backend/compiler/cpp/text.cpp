// Parses and prints MLIR so that every op can be traced to a line of the text.

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace {

// `loc(…)` in the text points into some other file, and users need the line that they see.
void relocate(const AsmParserState &parsed, const llvm::SourceMgr &sources, StringAttr file) {
  auto locate = [&](SMRange range) {
    auto [line, column] = sources.getLineAndColumn(range.Start);
    return FileLineColLoc::get(file, line, column);
  };
  for (const auto &definition : parsed.getOpDefs())
    definition.op->setLoc(locate(definition.loc));
  for (const auto &definition : parsed.getBlockDefs())
    for (auto [argument, written] : llvm::zip(definition.block->getArguments(), definition.arguments))
      if (written.loc.isValid())
        argument.setLoc(locate(written.loc));
}

ModuleOp intoModule(Block &block, StringAttr file) {
  if (llvm::hasSingleElement(block) && isa<ModuleOp>(block.front())) {
    auto module = cast<ModuleOp>(block.front());
    module->remove();
    return module;
  }
  auto module = ModuleOp::create(FileLineColLoc::get(file, 0, 0));
  module.getBody()->getOperations().splice(module.getBody()->end(), block.getOperations());
  return module;
}

} // namespace

// Does not verify, so that a module that is wrong can still be examined.
extern "C" MlirModule mlirplay_parse(MlirContext rawContext, MlirStringRef text, MlirStringRef name, bool relocates) {
  MLIRContext *context = unwrap(rawContext);
  context->printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(unwrap(text), unwrap(name)), SMLoc());
  StringAttr file = StringAttr::get(context, unwrap(name));
  Block block;
  AsmParserState parsed;
  bool hasLocations = relocates && unwrap(text).contains("loc(");
  ParserConfig config(context, /*verifyAfterParse=*/false);
  if (failed(parseAsmSourceFile(sources, &block, config, hasLocations ? &parsed : nullptr)))
    return wrap(ModuleOp());
  if (hasLocations)
    relocate(parsed, sources, file);
  return wrap(intoModule(block, file));
}

extern "C" MlirModule mlirplay_read_bytecode(MlirContext context, MlirStringRef bytecode) {
  // The copy has the alignment that the reader asks for, and resources go on pointing into it.
  auto sources = std::make_shared<llvm::SourceMgr>();
  auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(bytecode.length, "bytecode", llvm::Align(4096));
  llvm::copy(unwrap(bytecode), copy->getBufferStart());
  sources->AddNewSourceBuffer(std::move(copy), SMLoc());
  Block block;
  if (failed(readBytecodeFile(sources, &block, ParserConfig(unwrap(context)))))
    return wrap(ModuleOp());
  return wrap(intoModule(block, StringAttr::get(unwrap(context), "bytecode")));
}

// Calls `place` with each op and the line, from 1, on which it was printed.
extern "C" void mlirplay_print(MlirOperation root, MlirStringCallback write, void *text,
                               void (*place)(MlirOperation, unsigned, void *), void *places) {
  AsmState::LocationMap lines;
  AsmState state(unwrap(root), OpPrintingFlags(), &lines);
  mlir::detail::CallbackOstream stream(write, text);
  unwrap(root)->print(stream, state);
  for (auto &[op, position] : lines)
    place(wrap(op), position.first, places);
}
