// Describes a C or C++ type by its layout.

#include "glue.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/AST/TypeLoc.h>

using namespace clang;
namespace json = llvm::json;

namespace {

// A parameter's pointer, and the data pointer of its descriptor. What lies further on makes no difference.
constexpr int MOST_POINTERS = 2;
// JSON's reader has a limit on nesting.
constexpr int MOST_DEPTH = 12;

struct TypeDescriber {
  ASTContext &context;
  int &budget;

  json::Value range(SourceRange tokens) const {
    return describeRange(context.getSourceManager(), context.getLangOpts(), CharSourceRange::getTokenRange(tokens));
  }

  json::Value type(QualType type, int pointers, int depth) {
    bool isSized = !type->isIncompleteType() && !type->isFunctionType() && type->isConstantSizeType();
    QualType stored = type->isReferenceType() ? context.VoidPtrTy : type;
    PrintingPolicy policy = context.getPrintingPolicy();
    policy.AnonymousTagLocations = false;
    bool isDescribed = budget-- > 0 && depth < MOST_DEPTH;
    return json::Object{
        {"spelling", describeText(type.getUnqualifiedType().getAsString(policy))},
        {"size", isSized ? context.getTypeSizeInChars(stored).getQuantity() : 0},
        {"is_const", type.isConstQualified()},
        {"shape", isDescribed ? shape(type, pointers, depth + 1) : "opaque"},
    };
  }

  json::Value shape(QualType written, int pointers, int depth) {
    if (written->isPointerType() || written->isReferenceType()) {
      QualType pointee = pointers < MOST_POINTERS ? written->getPointeeType() : context.VoidTy;
      return json::Object{{"pointer", type(pointee, pointers + 1, depth)}};
    }
    if (written->isVoidType())
      return "void";
    if (written->isIntegralOrEnumerationType())
      return written->isUnsignedIntegerOrEnumerationType() ? "unsigned" : "signed";
    if (written->isRealFloatingType())
      return written->isBFloat16Type() ? "bfloat" : "float";
    if (written->isVectorType())
      return "vector";
    if (const auto *complex = written->getAs<ComplexType>())
      return array(complex->getElementType(), 2, pointers, depth);
    if (const clang::ArrayType *any = context.getAsArrayType(written)) {
      const auto *fixed = dyn_cast<ConstantArrayType>(any);
      return array(any->getElementType(), fixed ? json::Value(fixed->getZExtSize()) : nullptr, pointers, depth);
    }
    const RecordDecl *record = written->isIncompleteType() ? nullptr : written->getAsRecordDecl();
    json::Array members;
    if (!record || !addFields(*record->getDefinition(), 0, members, pointers, depth))
      return "opaque";
    const auto *cpp = dyn_cast<CXXRecordDecl>(record);
    auto isField = [](const Decl *member) { return member->isImplicit() || isa<FieldDecl>(member); };
    bool isPlain = !(cpp && (cpp->getTemplateInstantiationPattern() || cpp->getNumBases())) &&
                   llvm::all_of(record->getDefinition()->decls(), isField);
    return json::Object{{"record", json::Object{{"fields", std::move(members)},
                                                {"body", range(record->getDefinition()->getBraceRange())},
                                                {"is_plain", isPlain}}}};
  }

  json::Value array(QualType element, json::Value count, int pointers, int depth) {
    return json::Object{{"array", json::Object{{"count", std::move(count)}, {"of", type(element, pointers, depth)}}}};
  }

  // With those of its bases. False if its bytes are not simply its fields, one after another.
  bool addFields(const RecordDecl &record, uint64_t start, json::Array &members, int pointers, int depth) {
    if (record.isUnion() || record.isInvalidDecl())
      return false;
    const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
    if (const auto *cpp = dyn_cast<CXXRecordDecl>(&record)) {
      for (const CXXBaseSpecifier &base : cpp->bases()) {
        const CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl();
        if (base.isVirtual() || budget-- <= 0 ||
            !addFields(*inherited, start + layout.getBaseClassOffset(inherited).getQuantity(), members, pointers, depth))
          return false;
      }
    }
    for (const FieldDecl *field : record.fields()) {
      if (field->isBitField() || budget <= 0)
        return false;
      members.push_back(json::Object{
          {"name", describeText(field->getNameAsString())},
          {"offset", start + layout.getFieldOffset(field->getFieldIndex()) / 8},
          {"ty", type(field->getType(), pointers, depth)},
          {"name_range", range(field->getLocation())},
          {"specifier", specifier(*field)},
      });
    }
    return true;
  }

  // The `int` of `int sizes[2]`, or the `float` of `float *data`.
  json::Value specifier(const FieldDecl &field) const {
    if (!field.getTypeSourceInfo())
      return nullptr;
    TypeLoc innermost = field.getTypeSourceInfo()->getTypeLoc();
    while (innermost.getNextTypeLoc())
      innermost = innermost.getNextTypeLoc();
    return innermost.getAs<SubstTemplateTypeParmTypeLoc>() ? nullptr : range(innermost.getSourceRange());
  }
};

} // namespace

json::Value describeType(ASTContext &context, QualType type, int &budget) {
  return TypeDescriber{context, budget}.type(type, 0, 0);
}
