#include "os/gzip.h"

#include <zlib.h>

#include <array>
#include <memory>

#include "os/files.h"
#include "util/error.h"

namespace grindgate {
namespace {

using GzipFile = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

class GzipBuffer : public std::streambuf {
 public:
  explicit GzipBuffer(gzFile file) : file_(file) {}

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    return static_cast<std::streamsize>(gzfwrite(text, 1, size, file_));
  }
  int_type overflow(int_type c) override { return gzputc(file_, c); }

 private:
  gzFile file_;
};

}  // namespace

void write_gzip(const std::filesystem::path& path,
                const std::function<void(std::ostream&)>& write) {
  // Level 1 is the fastest.
  GzipFile file(gzopen(path.c_str(), "wb1e"), &gzclose);
  if (file) {
    GzipBuffer buffer(file.get());
    std::ostream out(&buffer);
    write(out);
    if (out && gzclose(file.release()) == Z_OK) return;
  }
  throw refusal("cannot write {}: {}", path.string(), last_error());
}

std::string read_gzip(const std::filesystem::path& path) {
  constexpr std::size_t limit = 1 << 30;
  const GzipFile file(gzopen(path.c_str(), "rbe"), &gzclose);
  if (!file) throw bad_input("cannot read {}: {}", path.string(), last_error());
  std::string text;
  std::array<char, 1 << 16> block;
  for (int size = 0; (size = gzread(file.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), size);
    if (text.size() > limit) throw bad_input("{} holds more than 1 GiB", path.string());
  }
  int error = Z_OK;
  const char* message = gzerror(file.get(), &error);
  if (error != Z_OK) throw bad_input("cannot read {}", message);
  return text;
}

}  // namespace grindgate
