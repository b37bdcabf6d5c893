// The file system that clang sees: the toolchain's header folders. Everything else is missing.
//
// Landlock forbids reading any other file as well, but would still let `__has_include` tell whether it exists.

#include "glue.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace {

std::error_code missing() { return std::make_error_code(std::errc::no_such_file_or_directory); }

// It is opened only to be read, since a worker may have few descriptors.
class Header : public vfs::File {
public:
  Header(std::string path, vfs::Status known) : path(std::move(path)), known(std::move(known)) {}

  ErrorOr<vfs::Status> status() override { return known; }
  std::error_code close() override { return {}; }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool, bool) override {
    int descriptor = open(path.c_str(), O_RDONLY);
    if (descriptor < 0)
      return missing();
    // As volatile, it is read and not mapped.
    auto text = MemoryBuffer::getOpenFile(descriptor, name, known.getSize(), true, true);
    ::close(descriptor);
    return text;
  }

private:
  std::string path;
  vfs::Status known;
};

class Headers : public vfs::FileSystem {
public:
  explicit Headers(std::vector<std::string> folders) : folders(std::move(folders)) {}

  ErrorOr<vfs::Status> status(const Twine &path) override {
    std::optional<std::string> inside = resolve(path);
    struct stat found;
    // The sandbox allows this call only with the flag, which changes nothing when there is a path.
    if (!inside || fstatat(AT_FDCWD, inside->c_str(), &found, AT_EMPTY_PATH) != 0)
      return missing();
    auto type = S_ISDIR(found.st_mode) ? sys::fs::file_type::directory_file : sys::fs::file_type::regular_file;
    return vfs::Status(path, {found.st_dev, found.st_ino}, {}, 0, 0, found.st_size, type, sys::fs::all_read);
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    ErrorOr<vfs::Status> known = status(path);
    if (!known || !known->isRegularFile())
      return missing();
    return std::make_unique<Header>(*resolve(path), *known);
  }

  vfs::directory_iterator dir_begin(const Twine &, std::error_code &error) override {
    error = missing();
    return {};
  }

  ErrorOr<std::string> getCurrentWorkingDirectory() const override { return "/"; }
  std::error_code setCurrentWorkingDirectory(const Twine &) override { return {}; }

private:
  // The path without `..`, if that lies in one of the folders.
  std::optional<std::string> resolve(const Twine &path) const {
    SmallString<256> plain;
    path.toVector(plain);
    sys::path::remove_dots(plain, true);
    for (const std::string &folder : folders)
      if (plain == folder || plain.starts_with(folder + "/"))
        return plain.str().str();
    return std::nullopt;
  }

  std::vector<std::string> folders;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> headerFileSystem(std::vector<std::string> folders) {
  return makeIntrusiveRefCnt<Headers>(std::move(folders));
}
