// What the files of the glue share. The JSON that they write is read by mlirplay-protocol's `translation`.

#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <clang/Basic/SourceLocation.h>

namespace clang {
class ASTContext;
class CodeGenerator;
class LangOptions;
class QualType;
class SourceManager;
} // namespace clang

// headers.cpp: the files below `folders`, and no others.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> headerFileSystem(std::vector<std::string> folders);

// declarations.cpp: the functions that the caller itself declares or defines.
llvm::json::Array describeFunctions(clang::ASTContext &context, clang::CodeGenerator &generator);

// types.cpp. Each type that is described spends some of `budget`, and once that is gone they are opaque.
llvm::json::Value describeType(clang::ASTContext &context, clang::QualType type, int &budget);

// The bytes of the caller that `range` covers, or null if it lies in a header or within a macro.
llvm::json::Value describeRange(const clang::SourceManager &sources, const clang::LangOptions &language,
                                clang::CharSourceRange range);

// The byte of the caller that leads to `location`, by way of macros and includes, or null.
llvm::json::Value describeLocation(const clang::SourceManager &sources, clang::SourceLocation location);

inline llvm::json::Value describeText(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}
