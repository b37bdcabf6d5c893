// Runs clang's driver to get an invocation, and its front end to get bitcode and diagnostics.

#include "glue.h"

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

using namespace clang;
namespace json = llvm::json;

json::Value describeRange(const SourceManager &sources, const LangOptions &language, CharSourceRange range) {
  range = Lexer::makeFileCharRange(range, sources, language);
  if (range.isInvalid() || !sources.isWrittenInMainFile(range.getBegin()))
    return nullptr;
  return json::Object{{"start", sources.getFileOffset(range.getBegin())},
                      {"end", sources.getFileOffset(range.getEnd())}};
}

json::Value describeLocation(const SourceManager &sources, SourceLocation location) {
  for (; location.isValid(); location = sources.getIncludeLoc(sources.getFileID(location))) {
    location = sources.getFileLoc(location);
    if (sources.isWrittenInMainFile(location))
      return sources.getFileOffset(location);
  }
  return nullptr;
}

namespace {

using Receive = void (*)(void *list, const char *bytes, size_t length);

struct File {
  const char *path, *text;
  size_t length;
};

// More are never shown.
constexpr size_t MOST_MESSAGES = 400;

class Messages : public DiagnosticConsumer {
public:
  json::Array all;

  void BeginSourceFile(const LangOptions &options, const Preprocessor *) override { language = &options; }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &said) override {
    DiagnosticConsumer::HandleDiagnostic(level, said);
    bool isError = level >= DiagnosticsEngine::Error;
    if (level == DiagnosticsEngine::Remark || (all.size() >= MOST_MESSAGES && !isError))
      return;
    SmallString<128> text;
    said.FormatDiagnostic(text);
    // Clang crashes after some errors, and the server then shows what it has printed last.
    if (isError && getNumErrors() == 1)
      llvm::errs() << text << "\n";
    json::Object message{{"severity", isError ? "error" : level == DiagnosticsEngine::Note ? "note" : "warning"},
                         {"text", describeText(text)}};
    json::Array edits;
    if (language && said.hasSourceManager() && said.getLocation().isValid()) {
      const SourceManager &sources = said.getSourceManager();
      message["at"] = describeLocation(sources, said.getLocation());
      message["is_in_header"] = !sources.isWrittenInMainFile(sources.getFileLoc(said.getLocation()));
      for (const FixItHint &hint : said.getFixItHints())
        edits.push_back(json::Array{
            hint.InsertFromRange.isValid() ? nullptr : describeRange(sources, *language, hint.RemoveRange),
            describeText(hint.CodeToInsert)});
    }
    message["edits"] = std::move(edits);
    all.push_back(std::move(message));
  }

private:
  const LangOptions *language = nullptr;
};

class Translate : public ASTFrontendAction {
public:
  json::Array functions;
  SmallVector<char, 0> bitcode;

private:
  // Comes before the generator, which stops answering questions once it has finished the module.
  struct Describe : ASTConsumer {
    Translate &action;
    explicit Describe(Translate &action) : action(action) {}

    void HandleTranslationUnit(ASTContext &context) override {
      if (!context.getDiagnostics().hasErrorOccurred())
        action.functions = describeFunctions(context, *action.generator);
    }
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &instance, StringRef file) override {
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<Describe>(*this));
    consumers.emplace_back(CreateLLVMCodeGen(instance.getDiagnostics(), file, instance.getVirtualFileSystemPtr(),
                                             instance.getHeaderSearchOpts(), instance.getPreprocessorOpts(),
                                             instance.getCodeGenOpts(), *llvmContext));
    generator = static_cast<CodeGenerator *>(consumers.back().get());
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    if (!generator || !generator->GetModule() || getCompilerInstance().getDiagnostics().hasErrorOccurred())
      return;
    // Without a table of symbols, for which LLVM would assemble any `__asm__` at file scope.
    llvm::BitcodeWriter writer(bitcode);
    writer.writeModule(*generator->GetModule());
    writer.writeStrtab();
  }

  // Like the syntax tree it is never freed, since the process ends after one caller.
  llvm::LLVMContext *llvmContext = new llvm::LLVMContext;
  CodeGenerator *generator = nullptr;
};

std::vector<std::string> foldersOf(const CompilerInvocation &invocation) {
  std::vector<std::string> folders;
  for (const HeaderSearchOptions::Entry &entry : invocation.getHeaderSearchOpts().UserEntries)
    folders.push_back(entry.Path);
  return folders;
}

} // namespace

extern "C" CompilerInvocation *mlirplay_clang_configure(const char *const *arguments, size_t count) {
  // The driver would print its warnings about the flags, which are not the user's.
  CreateInvocationOptions options;
  DiagnosticOptions quiet;
  options.Diags = CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), quiet, new IgnoringDiagConsumer);
  std::unique_ptr<CompilerInvocation> invocation = createInvocation({arguments, count}, options);
  if (!invocation)
    return nullptr;
  auto &entries = invocation->getHeaderSearchOpts().UserEntries;
  // That folder is the operator's, and no part of the toolchain.
  llvm::erase_if(entries, [](const auto &entry) { return StringRef(entry.Path).starts_with("/usr/local"); });
  for (HeaderSearchOptions::Entry &entry : entries)
    if (SmallString<256> real; !llvm::sys::fs::real_path(entry.Path, real))
      entry.Path = real.str();
  invocation->getFrontendOpts().DisableFree = true;
  invocation->getDiagnosticOpts().ShowCarets = false;
  return invocation.release();
}

extern "C" void mlirplay_clang_folders(const CompilerInvocation *invocation, Receive receive, void *list) {
  for (const std::string &folder : foldersOf(*invocation))
    receive(list, folder.data(), folder.size());
}

// Sends the description, and then the bitcode, which is empty after an error.
extern "C" void mlirplay_clang_compile(const CompilerInvocation *model, bool fillsVariables, const File *files,
                                       size_t count, Receive receive, void *list) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const File &file : ArrayRef(files, count))
    memory->addFile(file.path, 0, llvm::MemoryBuffer::getMemBufferCopy({file.text, file.length}));
  auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(headerFileSystem(foldersOf(*model)));
  both->pushOverlay(memory);

  auto *instance = new CompilerInstance(std::make_shared<CompilerInvocation>(*model));
  if (fillsVariables)
    instance->getLangOpts().setTrivialAutoVarInit(LangOptions::TrivialAutoVarInitKind::Pattern);
  auto *messages = new Messages;
  instance->setVirtualFileSystem(both);
  instance->createDiagnostics(messages);
  Translate action;
  instance->ExecuteAction(action);

  std::string description;
  llvm::raw_string_ostream(description) << json::Value(
      json::Object{{"messages", std::move(messages->all)}, {"functions", std::move(action.functions)}});
  receive(list, description.data(), description.size());
  receive(list, action.bitcode.data(), action.bitcode.size());
}
