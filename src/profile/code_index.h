#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "model/sites.h"
#include "profile/names.h"
#include "util/frame.h"

namespace grindgate {

// The project function to which the cost at one address is attributed. The views are valid as long
// as the CodeIndex.
struct Owner {
  std::string_view function;  // the innermost project function there; empty if there is none
  std::string_view file;
  int line = 0;
  // A test framework's function was inlined into `function` there, or there is only such a
  // function.
  bool through_framework = false;
  bool makes_fixture = false;  // the framework's function creates a test's object
  bool calls_test = false;     // the framework's function calls the test
  // `function` belongs to a library that frameworks also use, as does all that it was inlined into.
  // Only its callers can tell whom it works for.
  bool depends_on_caller = false;
  bool is_inlined = false;
  bool is_lambda = false;         // it is a lambda in `function`
  const Owner* caller = nullptr;  // the project function that it was inlined into, at the call

  const Owner& outermost() const { return caller != nullptr ? caller->outermost() : *this; }
};

// Tells the project's code from library code, even where one is inlined into the other. Several
// threads may use it at once.
class CodeIndex {
 public:
  // The frames at an address of an object, innermost first; none where that is unknown.
  using Lookup =
      std::function<std::vector<Frame>(const std::string& object, std::uint64_t address)>;
  // The address to which a direct call goes, given the address of its last byte; otherwise 0.
  using CallTarget = std::function<std::uint64_t(const std::string& object, std::uint64_t address)>;
  // The sorted addresses of an object at which an instruction would be a system call.
  using SystemCalls = std::function<std::vector<std::uint64_t>(const std::string& object)>;
  // Paths under `root` become relative to it.
  CodeIndex(Lookup lookup, std::string root, CallTarget call_target = {},
            SystemCalls find_system_calls = {})
      : lookup_(std::move(lookup)),
        call_target_(std::move(call_target)),
        find_system_calls_(std::move(find_system_calls)),
        root_(std::move(root)) {}

  // The owner according to the debug information; nothing if that does not describe the address.
  std::optional<Owner> owner_at(const std::string& object, std::uint64_t address);
  // The project function that the call which ends at an address calls directly, if there is one.
  std::optional<Owner> callee_at(const std::string& object, std::uint64_t address);
  // The owner according to the names in a profile.
  Owner owner_of(const std::string& object, const Frame& frame);
  // The same as SystemCalls, with a cache.
  const std::vector<std::uint64_t>& system_calls_in(const std::string& object);
  // The same as plain_name, with a cache.
  const std::string& name_of(const std::string& function);
  std::string_view shown_path(const std::string& file);
  const std::string& root() const { return root_; }

 private:
  // What a frame's function and file tell.
  struct Code {
    std::string_view function;
    std::string_view file;
    Origin origin;
    bool is_lambda;
  };
  const Code& code_at(const std::string& object, const Frame& frame);
  Owner owner_among(const std::string& object, const std::vector<Frame>& frames);
  const Owner* caller_among(const std::string& object, const std::vector<Frame>& frames,
                            std::size_t from);

  Lookup lookup_;
  CallTarget call_target_;
  SystemCalls find_system_calls_;
  std::string root_;
  std::recursive_mutex mutex_;
  std::unordered_map<std::string, std::string> names_;
  std::unordered_map<std::string, std::string> paths_;
  std::map<std::string, std::vector<std::uint64_t>> system_calls_;
  // Each inlined call has one entry, so that equal callers have equal pointers.
  std::map<std::tuple<const Owner*, std::string_view, std::string_view, int, bool, bool>, Owner>
      callers_;
  std::map<std::string, std::unordered_map<std::uint64_t, std::optional<Owner>>> owners_;
  std::unordered_map<std::string, Code> code_;  // by the object, the file and the function
  // The next instruction mostly has the same frames.
  std::vector<Frame> latest_frames_;
  Owner latest_owner_;
};

// Sums costs by site.
class SiteTotals {
 public:
  // `program` is the path of the test program, whose sites name no object.
  explicit SiteTotals(std::string program) : program_(std::move(program)) {}

  std::string object_of(const std::string& path) const {
    return path == program_ ? "" : object_name(path);
  }
  // An owner without a function stands for code that no project function called.
  Site& site(const std::string& object, const Owner& owner);
  // Adds to the owner's site, and to its line.
  void add_cost(const std::string& object, const Owner& owner, const Costs& costs);
  // Adds a call to the caller's line. The keys in `call` are ignored.
  void add_call(const std::string& caller_object, const Owner& caller,
                const std::string& callee_object, const Owner& callee, const Call& call);
  // Adds the sites of another tool or process. A site keeps the first line that it was given.
  void add(const std::vector<Site>& sites);
  std::vector<Site> sorted() const;

 private:
  std::string program_;
  std::map<std::pair<std::string, std::string>, Site> sites_;
};

}  // namespace grindgate
