// Describes the functions that the caller declares: their types, their text, their calls, and the pieces that clang
// passes for them.

#include "glue.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/CGFunctionInfo.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>

using namespace clang;
using CodeGen::ABIArgInfo;
namespace json = llvm::json;

namespace {

// Nested structs can stand for exponentially many fields.
constexpr int TYPES_FOR_EACH = 4096, TYPES_FOR_ALL = 1 << 17;

struct Mentions {
  const FunctionDecl *declaration = nullptr;
  llvm::MapVector<SourceLocation, const CallExpr *> calls;
};

struct Finder : DynamicRecursiveASTVisitor {
  llvm::MapVector<const FunctionDecl *, Mentions> found;

  Finder() { ShouldVisitTemplateInstantiations = true; }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    bool isPlain = !isa<CXXMethodDecl, CXXDeductionGuideDecl>(function) && !function->isTemplated() &&
                   function->getTemplatedKind() == FunctionDecl::TK_NonTemplate && function->getIdentifier();
    if (isPlain && function->isExternallyVisible() && !function->isInlined() && !function->isDeleted()) {
      const FunctionDecl *&best = found[function->getCanonicalDecl()].declaration;
      if (!best || function->doesThisDeclarationHaveABody() || (!best->hasPrototype() && !best->hasBody()))
        best = function;
    }
    return true;
  }

  bool VisitCallExpr(CallExpr *call) override {
    if (const FunctionDecl *callee = call->getDirectCallee(); callee && !call->isInstantiationDependent())
      found[callee->getCanonicalDecl()].calls.insert({call->getBeginLoc(), call});
    return true;
  }
};

// The offset and size of each value that is left of `type` once it is taken apart, as the compiler's probes do it.
void addPieces(const llvm::DataLayout &layout, llvm::Type *type, uint64_t offset, json::Array &pieces) {
  if (auto *record = dyn_cast<llvm::StructType>(type)) {
    for (unsigned at = 0; at < record->getNumElements(); at++)
      addPieces(layout, record->getElementType(at),
                offset + layout.getStructLayout(record)->getElementOffset(at).getKnownMinValue(), pieces);
  } else if (auto *array = dyn_cast<llvm::ArrayType>(type)) {
    llvm::Type *element = array->getElementType();
    for (uint64_t at = 0; at < array->getNumElements(); at++)
      addPieces(layout, element, offset + at * layout.getTypeAllocSize(element).getKnownMinValue(), pieces);
  } else if (!type->isVoidTy()) {
    pieces.push_back(json::Array{offset, layout.getTypeStoreSize(type).getKnownMinValue()});
  }
}

json::Value describePassing(const llvm::DataLayout &layout, const ABIArgInfo &info, bool isResult) {
  if (info.isIndirect() || info.isIndirectAliased())
    return !isResult && info.isIndirect() && info.getIndirectByVal() ? "copy" : "reference";
  json::Array pieces;
  if (info.isDirect() || info.isExtend()) {
    addPieces(layout, info.getCoerceToType(), info.getDirectOffset(), pieces);
  } else if (info.isCoerceAndExpand()) {
    llvm::StructType *padded = info.getCoerceAndExpandType();
    for (unsigned at = 0; at < padded->getNumElements(); at++)
      if (!ABIArgInfo::isPaddingForCoerceAndExpand(padded->getElementType(at)))
        addPieces(layout, padded->getElementType(at), layout.getStructLayout(padded)->getElementOffset(at), pieces);
  }
  return json::Object{{"pieces", std::move(pieces)}};
}

bool isAddressOfVariable(const Expr &argument) {
  const auto *address = dyn_cast<UnaryOperator>(argument.IgnoreParenCasts());
  return address && address->getOpcode() == UO_AddrOf && isa<DeclRefExpr>(address->getSubExpr()->IgnoreParens());
}

struct Describer {
  ASTContext &context;
  CodeGenerator &generator;
  int budget = TYPES_FOR_ALL, count = 0;

  json::Value range(SourceRange tokens) const {
    return describeRange(context.getSourceManager(), context.getLangOpts(), CharSourceRange::getTokenRange(tokens));
  }

  json::Value location(SourceLocation at) const { return describeLocation(context.getSourceManager(), at); }

  // A function of its own, which has just the types that travel: `f()` and `f(int, ...)` leave them to the call.
  const FunctionDecl *model(const FunctionDecl &function, ArrayRef<QualType> types) {
    auto convention = function.getType()->castAs<FunctionType>()->getCallConv();
    QualType type = context.getFunctionType(function.getReturnType(), types, FunctionProtoType::ExtProtoInfo(convention));
    IdentifierInfo &name = context.Idents.get("mlirplay_declared_" + std::to_string(count++));
    auto *made = FunctionDecl::Create(context, context.getTranslationUnitDecl(), {}, {}, &name, type, nullptr, SC_Extern);
    SmallVector<ParmVarDecl *> parameters;
    for (QualType each : types)
      parameters.push_back(ParmVarDecl::Create(context, made, {}, {}, nullptr, each, nullptr, SC_None, nullptr));
    made->setParams(parameters);
    return made;
  }

  // Behind a `void *`, what the call passes says more.
  QualType meant(QualType declared, const Expr *argument) const {
    if (!argument || !declared->isVoidPointerType())
      return declared;
    QualType passed = argument->IgnoreParenCasts()->getType();
    passed = passed->isArrayType() ? context.getArrayDecayedType(passed) : passed;
    return passed->isPointerType() ? passed : declared;
  }

  std::optional<json::Value> describe(const Mentions &mentions) {
    const FunctionDecl &function = *mentions.declaration;
    const CallExpr *first = mentions.calls.empty() ? nullptr : mentions.calls.front().second;
    bool isOpen = !function.hasBody() && (!function.hasPrototype() || function.isVariadic());
    SmallVector<QualType> types;
    for (const ParmVarDecl *parameter : function.parameters())
      types.push_back(parameter->getType());
    while (isOpen && first && types.size() < first->getNumArgs())
      types.push_back(first->getArg(types.size())->getType());
    auto isUnknown = [](QualType type) { return type->isIncompleteType() || type->isUndeducedType(); };
    QualType result = function.getReturnType();
    if ((isOpen && !first) || llvm::any_of(types, isUnknown) || (!result->isVoidType() && isUnknown(result)))
      return std::nullopt;

    const FunctionDecl *modelled = model(function, types);
    const CodeGen::CGFunctionInfo &passing = CodeGen::arrangeFreeFunctionType(
        generator.CGM(), context.getCanonicalType(modelled->getType()).castAs<FunctionProtoType>());
    const llvm::DataLayout &layout = generator.GetModule()->getDataLayout();
    int granted = std::min(budget, TYPES_FOR_EACH), left = granted;
    json::Array parameters, calls;
    for (auto [at, type] : llvm::enumerate(types)) {
      const ParmVarDecl *written = at < function.getNumParams() ? function.getParamDecl(at) : nullptr;
      const Expr *argument = first && at < first->getNumArgs() ? first->getArg(at) : nullptr;
      parameters.push_back(json::Object{
          {"name", describeText(written ? written->getNameAsString() : "")},
          {"range", written ? range(written->getSourceRange()) : nullptr},
          {"ty", describeType(context, meant(type, argument), left)},
          {"passing", describePassing(layout, passing.arguments()[at].info, false)},
          {"is_one_object", argument && isAddressOfVariable(*argument)},
      });
    }
    json::Object returned{{"name", ""},
                          {"ty", describeType(context, result, left)},
                          {"passing", describePassing(layout, passing.getReturnInfo(), true)}};
    budget -= granted - std::max(left, 0);
    for (auto [at, call] : mentions.calls) {
      json::Array arguments;
      for (const Expr *argument : call->arguments())
        arguments.push_back(range(argument->getSourceRange()));
      calls.push_back(json::Object{{"callee", range(call->getCallee()->getSourceRange())}, {"arguments", std::move(arguments)}});
    }

    FunctionTypeLoc spelled = function.getFunctionTypeLoc();
    const auto *linkage = dyn_cast<LinkageSpecDecl>(function.getLexicalDeclContext());
    const Decl *whole = linkage && !linkage->hasBraces() ? static_cast<const Decl *>(linkage) : &function;
    return json::Object{
        {"name", describeText(function.getName())},
        {"symbol", describeText(generator.GetMangledName(GlobalDecl(&function)).ltrim('\1'))},
        {"model", generator.GetAddrOfGlobal(GlobalDecl(modelled), false)->getName().str()},
        {"is_defined", function.hasBody()},
        {"is_used", function.isUsed()},
        {"at", location(function.getLocation())},
        {"start", location(whole->getBeginLoc())},
        {"header", spelled ? range({function.getBeginLoc(), spelled.getLocalRangeEnd()}) : nullptr},
        {"parameters", std::move(parameters)},
        {"result", std::move(returned)},
        {"calls", std::move(calls)},
    };
  }
};

} // namespace

json::Array describeFunctions(ASTContext &context, CodeGenerator &generator) {
  const SourceManager &sources = context.getSourceManager();
  Finder finder;
  for (Decl *declaration : context.getTranslationUnitDecl()->decls())
    if (sources.isWrittenInMainFile(sources.getExpansionLoc(declaration->getLocation())))
      finder.TraverseDecl(declaration);
  Describer describer{context, generator};
  json::Array functions;
  for (const auto &[first, mentions] : finder.found)
    if (mentions.declaration)
      if (std::optional<json::Value> described = describer.describe(mentions))
        functions.push_back(std::move(*described));
  return functions;
}
