#include "store/json_tree.h"

#include <algorithm>
#include <vector>

#include "util/error.h"
#include "util/text.h"

namespace grindgate {
namespace {

constexpr std::size_t max_json_depth = 32;

void check_format(const Json& root) {
  const auto format = root.find("format");
  if (format == root.end() || !format->is_number() || *format < 1) {
    throw bad_input("it has no \"format\" number, so grindgate did not write it");
  }
  if (*format != results_format) {
    throw bad_input(
        "it has format {}, from a newer grindgate; this one reads format {}, so upgrade it",
        format->dump(), results_format);
  }
}

Error syntax_error(std::string_view text, std::size_t position, std::string_view message) {
  if (trim(text).empty()) return bad_input("it is empty");
  const auto line_at = [&](std::size_t at) {
    return std::ranges::count(text.substr(0, at), '\n') + 1;
  };
  if (const auto mark = text.starts_with("<<<<<<<") ? 0 : text.find("\n<<<<<<<");
      mark != text.npos) {
    return bad_input(
        "line {} starts a merge conflict; take either side, then run grindgate and accept again",
        line_at(mark + 1));
  }
  if (position > text.size()) {
    return bad_input("it is cut off at line {}; restore it, or write it anew",
                     line_at(text.size()));
  }
  // The library's own prefix gives the position again.
  if (const auto dash = message.find(" - "); dash != message.npos) message.remove_prefix(dash + 3);
  return bad_input("line {} is not valid JSON: {}", line_at(position - 1),
                   abridge(clean_line(message), 200));
}

// Builds the tree from parser events, since the library's own builder accepts duplicate keys and
// any depth of nesting.
class JsonBuilder {
 public:
  JsonBuilder(std::string_view text, Json& root, const std::function<void(const Json&)>& take_test)
      : text_(text), root_(root), take_test_(take_test), slot_(&root) {}

  bool null() { return put(nullptr); }
  bool boolean(bool value) { return put(value); }
  bool number_integer(std::int64_t value) { return put(value); }
  bool number_unsigned(std::uint64_t value) { return put(value); }
  bool number_float(double value, const std::string& /*spelling*/) { return put(value); }
  bool string(std::string& value) { return put(value); }
  bool binary(Json::binary_t& /*value*/) { return put(nullptr); }
  bool start_object(std::size_t /*size*/) { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return open(Json::array()); }

  bool key(std::string& name) {
    const auto [entry, fresh] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
    if (!fresh) throw bad_input("duplicate key \"{}\"{}", abridge(clean_line(name), 60), in_test());
    slot_ = &entry->second;
    if (open_.size() == 1 && name == "tests") tests_ = slot_;
    return true;
  }

  bool end_array() {
    open_.pop_back();
    return true;
  }

  bool end_object() {
    open_.pop_back();
    if (!take_test_ || open_.empty() || open_.back() != tests_ || !tests_->is_array()) return true;
    if (root_.contains("format")) check_format(root_);
    take_test_(tests_->back());
    tests_->get_ref<Json::array_t&>().pop_back();
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) {
    throw syntax_error(text_, position, error.what());
  }

 private:
  bool put(Json value) {
    if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
    *slot_ = std::move(value);
    return true;
  }

  bool open(Json container) {
    if (open_.size() == max_json_depth)
      throw bad_input("it is nested more than {} levels deep", max_json_depth);
    put(std::move(container));
    open_.push_back(slot_);
    return true;
  }

  std::string in_test() const {
    if (open_.size() < 3 || !open_[2]->contains("id")) return "";
    return " in the test " + abridge(open_[2]->at("id").dump(), 200);
  }

  std::string_view text_;
  Json& root_;
  const std::function<void(const Json&)>& take_test_;
  Json* slot_;  // where the next value of an object goes
  Json* tests_ = nullptr;
  std::vector<Json*> open_;
};

}  // namespace

Json parse_stored(std::string_view text, const std::function<void(const Json&)>& take_test) {
  // The library takes a NUL for the end of the text.
  if (text.find('\0') != text.npos)
    throw bad_input("it holds a NUL byte, as UTF-16 does; save it as UTF-8");
  Json root;
  JsonBuilder builder(text, root, take_test);
  Json::sax_parse(text.data(), text.data() + text.size(), &builder, Json::input_format_t::json,
                  /*strict=*/true, /*ignore_comments=*/true);
  check_format(root);
  return root;
}

}  // namespace grindgate
