// Runs lld inside the worker, which saves starting a process that the sandbox would have to allow.

#include <lld/Common/Driver.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

LLD_HAS_DRIVER(elf)
LLD_HAS_DRIVER(wasm)

// Takes a command line, whose first word selects the linker. Messages go to `complain`.
extern "C" bool mlirplay_lld(const char *const *arguments, size_t count,
                             void (*complain)(void *context, const char *text, size_t length), void *context) {
  std::string messages;
  llvm::raw_string_ostream errors(messages);
  lld::Result result = lld::lldMain({arguments, count}, llvm::outs(), errors,
                                    {{lld::Gnu, &lld::elf::link}, {lld::Wasm, &lld::wasm::link}});
  complain(context, messages.data(), messages.size());
  return result.retCode == 0;
}
