#pragma once

#include <string>
#include <vector>

#include "app/console.h"
#include "app/project.h"
#include "app/requests.h"
#include "store/output_folder.h"
#include "util/error.h"

namespace grindgate {

struct PublishRequest {
  ProjectPaths paths;
  ReportRequest report;
  std::vector<std::string> only;  // as for judge()
};

// Judges the results, writes them and the reports into `out`, and prints the console report.
ExitCode publish(const Project& project, const PublishRequest& request, const Results& measured,
                 OutputFolder& out, Console& console);

}  // namespace grindgate
