// Keeps functions and blocks short. Several of LLVM's passes take quadratic time, and a model is one long function.

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;

namespace {

using Blocks = SmallVector<BasicBlock *>;

// What one function may hold. `thrift.rs` has the same fields.
struct Bounds {
  unsigned blocks, loops, inlinedLevels;
};

// What a function holds once its callees are inlined.
struct Load {
  unsigned loops = 0;
  // The code of the deepest callee is optimised again at every level.
  unsigned levels = 0;
};

using Loads = DenseMap<const Function *, Load>;

// The loops of a function that only this instruction calls. Inlining moves those, where it would copy others.
unsigned loopsBehind(const Instruction &instruction, const Loads &loads) {
  auto *call = dyn_cast<CallInst>(&instruction);
  Function *callee = call && !call->isNoInline() ? call->getCalledFunction() : nullptr;
  return callee && callee->hasLocalLinkage() && callee->hasOneUse() ? loads.lookup(callee).loops : 0;
}

// Gives each call that brings loops a block, so that a piece can begin there. Returns how many they bring.
unsigned separateCalls(Function &function, const Loads &loads, const Bounds &most) {
  SmallVector<Instruction *> calls;
  unsigned loops = 0;
  for (Instruction &instruction : instructions(function))
    if (unsigned more = loopsBehind(instruction, loads)) {
      calls.push_back(&instruction);
      loops += more;
    }
  if (loops > most.loops)
    for (Instruction *call : reverse(calls))
      call->getParent()->splitBasicBlock(call);
  return loops;
}

// Every path to the function's return passes through these stretches, in order, and enters each by its first block.
std::vector<Blocks> stretches(Function &function, const DominatorTree &dominators) {
  std::vector<Blocks> found;
  auto last = find_if(function, [](BasicBlock &block) { return isa<ReturnInst>(block.getTerminator()); });
  DomTreeNode *next = last == function.end() ? nullptr : dominators[&*last];
  for (; next && next->getIDom(); next = next->getIDom()) {
    Blocks &stretch = found.emplace_back(Blocks{next->getIDom()->getBlock()});
    for (DomTreeNode *aside : next->getIDom()->children())
      if (aside != next)
        for (DomTreeNode *node : depth_first(aside))
          stretch.push_back(node->getBlock());
  }
  std::reverse(found.begin(), found.end());
  return found;
}

bool needsItsFrame(BasicBlock *block) {
  return block->isEntryBlock() || any_of(*block, IsaPred<AllocaInst, ReturnInst>);
}

// The runs of stretches that are to become functions. A function that is short enough has none.
std::vector<Blocks> piecesOf(Function &function, const Loads &loads, const Bounds &most) {
  bool callsMuch = separateCalls(function, loads, most) > most.loops;
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  if (!callsMuch && loops.getLoopsInPreorder().size() <= most.loops && function.size() <= most.blocks)
    return {};
  std::vector<Blocks> pieces;
  Blocks piece;
  unsigned count = 0;
  auto isFull = [&] { return count >= most.loops || piece.size() >= most.blocks; };
  auto close = [&] {
    if (count > 0 || isFull())
      pieces.push_back(piece);
    piece.clear();
    count = 0;
  };
  for (Blocks &stretch : stretches(function, dominators)) {
    bool stays = any_of(stretch, needsItsFrame);
    if (stays || (isFull() && loops.getLoopDepth(stretch.front()) == 0))
      close();
    if (!stays) {
      piece.append(stretch);
      for (BasicBlock *block : stretch)
        count += loops.isLoopHeader(block) + loopsBehind(block->front(), loads);
    }
  }
  return pieces;
}

// Returns the functions that were split off.
SmallVector<Function *> split(Function &function, const Loads &loads, const Bounds &most) {
  if (function.isPresplitCoroutine() || function.callsFunctionThatReturnsTwice())
    return {};
  std::vector<Blocks> pieces = piecesOf(function, loads, most);
  if (pieces.empty())
    return {};
  CodeExtractorAnalysisCache cache(function);
  SmallVector<Function *> made;
  // The extractor leaves a piece where it is if it cannot be moved.
  for (Blocks &blocks : pieces)
    if (Function *piece = CodeExtractor(blocks).extractCodeRegion(cache)) {
      piece->setName(function.getName() + ".piece");
      piece->removeFnAttr(Attribute::AlwaysInline);
      piece->addFnAttr(Attribute::NoInline);
      made.push_back(piece);
    }
  return made;
}

// A function may take in its callees until it has its fill.
Load limitInlining(Function &function, const Loads &loads, const Bounds &most) {
  Load own{unsigned(LoopInfo(DominatorTree(function)).getLoopsInPreorder().size()), 1};
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || call->isNoInline())
      continue;
    Load more = loads.lookup(call->getCalledFunction());
    bool overflows = (more.loops > 0 && own.loops + more.loops > most.loops) || more.levels >= most.inlinedLevels;
    if (overflows && !call->hasFnAttr(Attribute::AlwaysInline))
      call->setIsNoInline();
    else
      own = {own.loops + more.loops, std::max(own.levels, more.levels + 1)};
  }
  return own;
}

std::vector<Function *> calleesFirst(Module &module) {
  CallGraph calls(module);
  std::vector<Function *> functions;
  for (auto group = scc_begin(&calls); !group.isAtEnd(); ++group)
    for (CallGraphNode *node : *group)
      if (Function *function = node->getFunction(); function && !function->isDeclaration())
        functions.push_back(function);
  return functions;
}

// Blocks are joined again before this scheduler, which AMD's processors ask for and which takes quadratic time.
// The option holds for the process, which has one job.
void skipLateScheduling() {
  StringRef name = "post-RA-scheduler";
  cl::getRegisteredOptions().lookup(name)->addOccurrence(1, name, "false");
}

} // namespace

extern "C" void mlirplay_bound_functions(LLVMModuleRef module, const Bounds *most) {
  Loads loads;
  for (Function *function : calleesFirst(*unwrap(module))) {
    for (Function *piece : split(*function, loads, *most))
      limitInlining(*piece, loads, *most);
    Load load = limitInlining(*function, loads, *most);
    loads[function] = load;
  }
}

// Leaves each block of scalar code at most twice `length` long, after its last PHI or allocation.
extern "C" void mlirplay_bound_blocks(LLVMModuleRef wrapped, unsigned length) {
  for (Function &function : *unwrap(wrapped))
    for (BasicBlock &block : make_early_inc_range(function)) {
      // wasm32's code generator can abort on a wide mask that lives across blocks.
      if (any_of(block, [](Instruction &it) { return it.getType()->isVectorTy(); }))
        continue;
      auto isMovable = [](Instruction *it) { return !isa<PHINode, AllocaInst>(it) && !it->isEHPad(); };
      auto backwards = to_vector(make_pointer_range(reverse(block)));
      size_t movable = find_if_not(backwards, isMovable) - backwards.begin();
      // From the end, so that no instruction moves twice.
      for (size_t at = length; at + length < movable; at += length) {
        // The code generator would join the parts at once, but spares a block whose address exists.
        BlockAddress::get(block.splitBasicBlock(backwards[at]));
        skipLateScheduling();
      }
    }
}
