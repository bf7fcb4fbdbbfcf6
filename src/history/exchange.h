#pragma once

#include "vcs/git.h"

// Exchanges the history with origin. Both functions throw an Error if origin cannot be reached, or
// its history is damaged or was rewritten since the last exchange. The local one then stays as it
// is.
namespace grindgate {

// Adds origin's records to the local ones. Returns false if origin has no history.
bool fetch_history(const Repository& repository);

// Fetches, and then sends the local records. If another push came in between, it tries again.
// Returns false if origin had them all.
bool push_history(const Repository& repository);

}  // namespace grindgate
