#include <cmath>

#include "core/analysis/sites_needed.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/cli/command.h"
#include "core/io/table.h"

namespace coppice {
namespace {

std::string Sites(double sites) {
  return std::isfinite(sites) ? ExactText(std::ceil(sites)) : NumberText(sites);
}

absl::StatusOr<Exit> RunSitesNeeded(const Invocation& invocation) {
  Spec spec;
  spec.options = invocation.options;
  ASSIGN_OR_RETURN(const SitesNeeded needed, EstimateSitesNeeded(spec, invocation.hooks));
  Print(Concat("# model: ", needed.model, "\n# prior: ", needed.prior, "\n# seed: ", needed.seed,
               "\n"));
  for (const SitesNeeded::Point& point : needed.curve) {
    Print(Concat("# ", point.sites, " sites: mean support ", NumberText(point.support, 3),
                 ", standard error ", NumberText(point.standard_error, 2), "\n"));
  }
  Print(Concat("support\tsites\tlower\tupper\n", ExactText(needed.target), "\t",
               Sites(needed.sites), "\t", Sites(needed.lower), "\t", Sites(needed.upper), "\n"));
  if (std::isinf(needed.sites) || std::isinf(needed.upper)) {
    invocation.hooks.notice(Concat("Inf means more than ", needed.curve.back().sites,
                                   " sites. Raise --max-sites to look further."));
  }
  return Exit::kDone;
}

}  // namespace

extern const Command kSitesNeededCommand = {
    .name = "sites-needed",
    .summary = "Find how many sites would give a tree like yours a stated support",
    .example = "coppice sites-needed --tree pilot.nwk --model 'K80{4}' --support 0.95",
    .options = SitesNeededOptions,
    .run = RunSitesNeeded,
};

}  // namespace coppice
