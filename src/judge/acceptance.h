#pragma once

#include <string>
#include <vector>

#include "model/history.h"
#include "model/verdict.h"

// What a change has to accept, and what its commits do accept.
namespace grindgate {

// Lets the tests and series that a trailer names pass, unless they break a ceiling or a rule's
// `growth`, and lists them in the review. `base` names the merge base, in case there is no review.
void apply_trailers(Verdict& verdict, const Results& results,
                    const std::vector<AcceptTrailer>& trailers, const std::string& base);

// The patterns of the trailers that would make a difference to the verdict.
std::vector<std::string> trailers_needed(const Verdict& verdict);

// Fails the tests that improved, so that the baseline file has to take their gains.
void fail_improved(Verdict& verdict);

}  // namespace grindgate
