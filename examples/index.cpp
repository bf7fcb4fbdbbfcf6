#include "index.h"

#include <algorithm>
#include <cctype>
#include <iterator>

namespace text {
namespace {

void add_posting(std::vector<int>& documents, int document) {
#ifdef REGRESS_INSTRUCTIONS
  const bool listed = std::find(documents.begin(), documents.end(), document) != documents.end();
#else
  const bool listed = !documents.empty() && documents.back() == document;
#endif
  if (!listed) documents.push_back(document);
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0) continue;
    if (at > start) words.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  return words;
}

int Index::add(std::string_view document) {
  for (const auto word : words_of(document)) {
    auto& documents = postings_[std::string(word)];
#ifdef REGRESS_HEAP
    if (documents.empty()) documents.reserve(4096);
#endif
    add_posting(documents, count_);
  }
  return count_++;
}

std::vector<int> Index::search(std::string_view query) const {
  std::vector<int> found;
  bool first = true;
  for (const auto word : words_of(query)) {
    const auto entry = postings_.find(std::string(word));
    if (entry == postings_.end()) return {};
    std::vector<int> both;
    std::set_intersection(found.begin(), found.end(), entry->second.begin(), entry->second.end(),
                          std::back_inserter(both));
    found = first ? entry->second : both;
    first = false;
  }
  return found;
}

}  // namespace text
