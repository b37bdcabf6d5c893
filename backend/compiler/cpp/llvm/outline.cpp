// Moves runs of a long function's loops into functions of their own.

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;

namespace {

using Blocks = SmallVector<BasicBlock *>;

// Splits the function along the dominators of its return. Every path to the return passes through these regions, in
// order, and enters each by its first block.
std::vector<Blocks> singleEntryRegions(Function &function, const DominatorTree &dominators) {
  std::vector<Blocks> found;
  auto last = find_if(function, [](BasicBlock &block) { return isa<ReturnInst>(block.getTerminator()); });
  DomTreeNode *next = last == function.end() ? nullptr : dominators[&*last];
  for (; next && next->getIDom(); next = next->getIDom()) {
    Blocks &region = found.emplace_back(Blocks{next->getIDom()->getBlock()});
    for (DomTreeNode *aside : next->getIDom()->children())
      if (aside != next)
        for (DomTreeNode *node : depth_first(aside))
          region.push_back(node->getBlock());
  }
  std::reverse(found.begin(), found.end());
  return found;
}

bool needsItsFrame(BasicBlock *block) {
  return block->isEntryBlock() || any_of(*block, IsaPred<AllocaInst, ReturnInst>);
}

// Joins neighbouring regions until they hold `loopsEach` loops. What is left at the end stays in the function.
std::vector<Blocks> regionsToOutline(Function &function, unsigned loopsEach) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  std::vector<Blocks> outlined;
  Blocks joined;
  unsigned count = 0;
  for (Blocks &region : singleEntryRegions(function, dominators)) {
    bool stays = any_of(region, needsItsFrame);
    if (stays || (count >= loopsEach && loops.getLoopDepth(region.front()) == 0)) {
      if (std::exchange(count, 0) > 0)
        outlined.push_back(joined);
      joined.clear();
    }
    if (!stays) {
      joined.append(region);
      count += count_if(region, [&](BasicBlock *block) { return loops.isLoopHeader(block); });
    }
  }
  return loops.getLoopsInPreorder().size() > loopsEach ? outlined : std::vector<Blocks>();
}

} // namespace

extern "C" void mlirplay_outline_loops(LLVMModuleRef module, unsigned loopsEach) {
  for (Function *function : to_vector(make_pointer_range(*unwrap(module)))) {
    if (function->isDeclaration() || function->isPresplitCoroutine() || function->callsFunctionThatReturnsTwice())
      continue;
    std::vector<Blocks> regions = regionsToOutline(*function, loopsEach);
    CodeExtractorAnalysisCache cache(*function);
    // The extractor leaves a region where it is if it cannot be moved.
    for (Blocks &blocks : regions)
      if (Function *outlined = CodeExtractor(blocks).extractCodeRegion(cache)) {
        outlined->setName(function->getName() + ".outlined");
        outlined->removeFnAttr(Attribute::AlwaysInline);
        outlined->addFnAttr(Attribute::NoInline);
      }
  }
}
