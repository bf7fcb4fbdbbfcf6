#pragma once

#include "model/verdict.h"
#include "report/packer.h"

namespace grindgate {

// The verdict's series as `Series` in html/growth.js reads them. Only the first ones have curves.
Packer::Value pack_series(Packer& p, const Verdict& verdict);

}  // namespace grindgate
