// Keeps functions and blocks short. Several of LLVM's passes take quadratic time, and a model is one long function.

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;

namespace {

using Blocks = SmallVector<BasicBlock *>;

// What one function may hold. `thrift.rs` has the same fields.
struct Bounds {
  unsigned blocks, loops, inlinedLevels;
};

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
std::vector<Blocks> piecesOf(Function &function, const Bounds &most) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  if (loops.getLoopsInPreorder().size() <= most.loops && function.size() <= most.blocks)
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
      count += count_if(stretch, [&](BasicBlock *block) { return loops.isLoopHeader(block); });
    }
  }
  return pieces;
}

void split(Function &function, const Bounds &most) {
  if (function.isDeclaration() || function.isPresplitCoroutine() || function.callsFunctionThatReturnsTwice())
    return;
  std::vector<Blocks> pieces = piecesOf(function, most);
  if (pieces.empty())
    return;
  CodeExtractorAnalysisCache cache(function);
  // The extractor leaves a piece where it is if it cannot be moved.
  for (Blocks &blocks : pieces)
    if (Function *piece = CodeExtractor(blocks).extractCodeRegion(cache)) {
      piece->setName(function.getName() + ".piece");
      piece->removeFnAttr(Attribute::AlwaysInline);
      piece->addFnAttr(Attribute::NoInline);
    }
}

// What a function holds once its callees are inlined.
struct Load {
  unsigned loops = 0;
  // The code of the deepest callee is optimised again at every level.
  unsigned levels = 0;
};

// A function may take in its callees until it has its fill.
void limitInlining(Module &module, const Bounds &most) {
  CallGraph calls(module);
  DenseMap<Function *, Load> loads;
  for (auto group = scc_begin(&calls); !group.isAtEnd(); ++group)
    for (CallGraphNode *node : *group) {
      Function *function = node->getFunction();
      if (!function || function->isDeclaration())
        continue;
      Load own{unsigned(LoopInfo(DominatorTree(*function)).getLoopsInPreorder().size()), 1};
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
      loads[function] = own;
    }
}

} // namespace

extern "C" void mlirplay_bound_functions(LLVMModuleRef wrapped, const Bounds *most) {
  Module &module = *unwrap(wrapped);
  for (Function *function : to_vector(make_pointer_range(module)))
    split(*function, *most);
  limitInlining(module, *most);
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
      for (size_t at = length; at + length < movable; at += length)
        // The code generator would join the parts again, but spares a block whose address exists.
        BlockAddress::get(block.splitBasicBlock(backwards[at]));
    }
}
