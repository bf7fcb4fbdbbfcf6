#pragma once

#include <string>
#include <string_view>

#include "model/detail.h"
#include "model/results.h"

namespace grindgate {

// The text of results.json.
std::string results_to_json(const Results& results);
// The text of a baseline: the conditions and the measured tests, without what varies between runs
// and in at most 4 KB a test.
std::string baseline_to_json(const Results& results);
// Reads either of the two. Throws an Error that names `file` if the text is not valid.
Results results_from_json(std::string_view text, const std::string& file);

// Whether results_to_json wrote the text, judged by its layout.
bool looks_like_results(std::string_view text);

// The text of a test's detail.json, and the reverse.
std::string detail_to_json(const Detail& detail);
Detail detail_from_json(std::string_view text, const std::string& file);

}  // namespace grindgate
