#pragma once

#include <string>
#include <vector>

#include "model/history.h"
#include "model/verdict.h"

// What a change has to accept, and what its commits do accept.
namespace grindgate {

// With a baseline file, that file accepts everything but drift.
enum class TrailerScope { all, drift };

// Lets the tests and series that a trailer names pass, unless they break a ceiling or a rule's
// `growth`, and lists them in the review. `base` names the merge base, in case there is no review.
void apply_trailers(Verdict& verdict, const Results& results,
                    const std::vector<AcceptTrailer>& trailers, const std::string& base,
                    TrailerScope scope = TrailerScope::all);

// The patterns of the trailers that would make a difference to the verdict.
std::vector<std::string> trailers_needed(const Verdict& verdict,
                                         TrailerScope scope = TrailerScope::all);

// Fails the tests that improved, so that the baseline file has to take their gains.
void fail_improved(Verdict& verdict);

}  // namespace grindgate
