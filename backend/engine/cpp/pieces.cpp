// Bounds the loops in a function. Several of LLVM's passes take quadratic time in them, and a model is one long function.

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;

namespace {

using Blocks = SmallVector<BasicBlock *>;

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
std::vector<Blocks> piecesOf(Function &function, unsigned maxLoops) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  if (loops.getLoopsInPreorder().size() <= maxLoops)
    return {};
  std::vector<Blocks> pieces;
  Blocks piece;
  unsigned count = 0;
  auto close = [&] {
    if (count > 0)
      pieces.push_back(piece);
    piece.clear();
    count = 0;
  };
  for (Blocks &stretch : stretches(function, dominators)) {
    bool stays = any_of(stretch, needsItsFrame);
    if (stays || (count >= maxLoops && loops.getLoopDepth(stretch.front()) == 0))
      close();
    if (!stays) {
      piece.append(stretch);
      count += count_if(stretch, [&](BasicBlock *block) { return loops.isLoopHeader(block); });
    }
  }
  return pieces;
}

void split(Function &function, unsigned maxLoops) {
  if (function.isDeclaration() || function.isPresplitCoroutine() || function.callsFunctionThatReturnsTwice())
    return;
  std::vector<Blocks> pieces = piecesOf(function, maxLoops);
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

// A function may take in the loops of its callees until it has its fill.
void limitInlining(Module &module, unsigned maxLoops) {
  CallGraph calls(module);
  DenseMap<Function *, unsigned> inlinedLoops;
  for (auto group = scc_begin(&calls); !group.isAtEnd(); ++group)
    for (CallGraphNode *node : *group) {
      Function *function = node->getFunction();
      if (!function || function->isDeclaration())
        continue;
      unsigned count = LoopInfo(DominatorTree(*function)).getLoopsInPreorder().size();
      for (Instruction &instruction : instructions(function)) {
        auto *call = dyn_cast<CallBase>(&instruction);
        unsigned more = call && !call->isNoInline() ? inlinedLoops.lookup(call->getCalledFunction()) : 0;
        if (more > 0 && count + more > maxLoops && !call->hasFnAttr(Attribute::AlwaysInline))
          call->setIsNoInline();
        else
          count += more;
      }
      inlinedLoops[function] = count;
    }
}

} // namespace

extern "C" void mlirplay_bound_loops(LLVMModuleRef wrapped, unsigned maxLoops) {
  Module &module = *unwrap(wrapped);
  for (Function *function : to_vector(make_pointer_range(module)))
    split(*function, maxLoops);
  limitInlining(module, maxLoops);
}
