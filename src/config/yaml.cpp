#include "config/yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>  // or clang-tidy takes its forward declaration for our Node
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <sstream>

#include "config/values.h"
#include "util/text.h"

namespace grindgate::yaml {
namespace {

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_expanded_bytes = 16 << 20;

std::size_t footprint(const Node& node) {
  std::size_t bytes = sizeof(Node) + node.text.size() + node.key.size();
  for (const Node& item : node.items) bytes += footprint(item);
  return bytes;
}

// The map's own keys win over merged ones, and an earlier merged map over a later one.
void resolve_keys(Node& map) {
  std::map<std::string, int> lines;
  for (const Node& item : map.items) {
    if (item.kind == Kind::empty && whole_number(item.key.substr(0, 1))) {
      throw error_at(item, "a comma inside braces ends the value before {}; write 1.5 or 1_500",
                     quote(item.key));
    }
    if (const auto [first, is_new] = lines.emplace(item.key, item.line); !is_new) {
      throw error_at(item, "duplicate key {}; it is also on line {}", quote(item.key),
                     first->second);
    }
  }
  const auto found = std::ranges::find(map.items, "<<", &Node::key);
  if (found == map.items.end()) return;
  const Node merge = std::move(*found);
  map.items.erase(found);
  for (const Node& source : one_or_more(merge)) {
    if (source.kind != Kind::map) throw error_at(merge, "<< takes a map or a list of maps");
    for (const Node& item : source.items) {
      if (lines.emplace(item.key, item.line).second) map.items.push_back(item);
    }
  }
}

Error stray_text(const Node& at) {
  return error_at(at,
                  "a second YAML document starts here, but a config is one; remove the \"---\" or "
                  "the stray text, or fix the indentation");
}

// Builds the tree from parser events, since yaml-cpp's own tree silently accepts duplicate keys,
// cycles and unknown tags.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string_view file) : file_(file) { root_.file = file; }

  Node take() { return std::move(root_); }
  int last_line() const { return last_line_; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override { ended_ = true; }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!ended_) add(start(Kind::empty, mark, ""), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = start(Kind::scalar, mark, tag);
    node.text = value;
    add(std::move(node), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Node here = start(Kind::empty, mark, "");
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw error_at(here, "this alias is inside its own anchor: a cycle");
    count_bytes(here, footprint(found->second));
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(Kind::list, mark, tag), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({start(Kind::map, mark, tag), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor;
    std::optional<Node> key;  // of a map that awaits its value
  };

  Node start(Kind kind, const YAML::Mark& mark, const std::string& tag) {
    last_line_ = std::max(mark.line, 0) + 1;
    Node node{.kind = kind, .file = file_, .line = last_line_, .offset = mark.pos};
    if (ended_) throw stray_text(node);
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:")) {
      throw error_at(node, "YAML reads {} as a tag; put the value in quotes", quote(tag));
    }
    if (open_.size() > max_depth)
      throw error_at(node, "nested more than {} levels deep", max_depth);
    count_bytes(node, sizeof(Node));
    return node;
  }

  void count_bytes(const Node& at, std::size_t bytes) {
    bytes_ += bytes;
    if (bytes_ > max_expanded_bytes) {
      throw error_at(at, "too large: with its aliases expanded, a config may take {} MiB",
                     max_expanded_bytes >> 20);
    }
  }

  void close() {
    Open last = std::move(open_.back());
    open_.pop_back();
    if (last.node.kind == Kind::map) resolve_keys(last.node);
    add(std::move(last.node), last.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count_bytes(node, footprint(node));
      anchors_[anchor] = node;
    }
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    auto& [parent, parent_anchor, key] = open_.back();
    if (key) {
      node.key = std::move(key->text);
      node.line = key->line;
      key.reset();
      if (node.kind == Kind::list) {
        for (Node& item : node.items) item.key = abridge(node.key, 60);
      }
    } else if (parent.kind == Kind::map) {
      if (node.kind != Kind::scalar) throw error_at(node, "a key is missing here, or is not text");
      key = std::move(node);
      return;
    }
    parent.items.push_back(std::move(node));
  }

  std::string_view file_;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t bytes_ = 0;
  int last_line_ = 1;
  bool ended_ = false;
};

// Text pasted from a web page often has no-break or invisible spaces, which YAML takes for letters.
// They are allowed only after a digit, as in "2 MiB", and in a comment.
bool has_unusual_space(std::string_view line) {
  if (trim(line).starts_with('#')) return false;
  line = line.substr(0, line.find(" #"));
  for (const std::string_view space : {"\u00a0", "\u202f", "\u200b", "\u3000", "\ufeff"}) {
    for (auto at = line.find(space); at != line.npos; at = line.find(space, at + 1)) {
      if (at == 0 || !whole_number(line.substr(at - 1, 1))) return true;
    }
  }
  return false;
}

// Checks each line for common mistakes, and returns the text with LF line ends. The final newline
// is removed, because with it yaml-cpp does not notice an unclosed quote.
std::string checked_text(std::string_view text, std::string_view file) {
  consume(text, "\xef\xbb\xbf");
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\r\n")) plain += text[i] == '\r' ? '\n' : text[i];
  }
  plain.erase(plain.find_last_not_of(" \t\n") + 1);

  const bool is_json = trim(plain).starts_with('{');
  Node at{.file = file, .line = 0};
  std::string checked;
  for (const std::string_view line : split(plain, '\n')) {
    if (++at.line > 1) checked += '\n';
    const auto indent = line.substr(0, line.find_first_not_of(" \t"));
    if (line.find('\0') != std::string_view::npos) {
      throw error_at(at, "holds a NUL byte, as UTF-16 does; save the file as UTF-8");
    }
    if (line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
      throw error_at(at, "holds a merge conflict; resolve it");
    }
    if (line.starts_with("```")) throw error_at(at, "is a markdown fence; remove it");
    if (has_unusual_space(line)) {
      throw error_at(at,
                     "holds a no-break or invisible space, as pasted text may; retype the line");
    }
    const bool says_nothing = trim(line).empty() || trim(line).starts_with('#');
    const bool tabbed = contains(indent, "\t");
    if (tabbed && !says_nothing && !is_json) {
      throw error_at(at, "is indented with a tab, which YAML forbids; use spaces");
    }
    checked += tabbed ? trim(line) : line;
  }
  return checked;
}

// yaml-cpp tells its errors apart only by these constants. Newer versions add the anchor's name.
bool is_about_an_alias(const YAML::Exception& error) {
  using namespace YAML::ErrorMsg;
  return std::ranges::any_of(
      std::array{ALIAS_NOT_FOUND, CHAR_IN_ALIAS, ALIAS_CONTENT, UNKNOWN_ANCHOR},
      [&](const char* message) { return error.msg.starts_with(message); });
}

Error explain(const YAML::Exception& error, std::string_view text, Node last_read) {
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
    const auto lines = split(text, '\n');
    const auto unclosed = [](std::string_view line) {
      return !trim(line).starts_with('#') &&
             (std::ranges::count(line, '"') % 2 == 1 || std::ranges::count(line, '\'') % 2 == 1);
    };
    while (last_read.line < std::ssize(lines) && !unclosed(lines[last_read.line - 1]))
      ++last_read.line;
    return error_at(last_read, "a quote is never closed");
  }
  last_read.line = std::max(error.mark.line, 0) + 1;
  if (is_about_an_alias(error)) {
    return error_at(
        last_read,
        "YAML reads an unquoted * as an alias, and there is no such anchor; put a pattern "
        "in quotes: \"*\"");
  }
  return error_at(last_read, "not valid YAML ({}); check the indentation, quotes and brackets",
                  clean_line(error.msg));
}

}  // namespace

Node parse(std::string_view text, std::string_view file) {
  const std::string checked = checked_text(text, file);
  std::istringstream stream(checked);
  TreeBuilder builder(file);
  try {
    YAML::Parser parser(stream);
    // A closing "---" is an empty second document. A stray comma gives empty ones without end.
    if (parser.HandleNextDocument(builder) && parser.HandleNextDocument(builder) &&
        parser.HandleNextDocument(builder)) {
      throw stray_text({.file = file, .line = builder.last_line()});
    }
  } catch (const YAML::Exception& error) {
    throw explain(error, checked, {.file = file, .line = builder.last_line()});
  }
  return builder.take();
}

}  // namespace grindgate::yaml
