#ifndef CORE_ANALYSIS_INPUTS_H_
#define CORE_ANALYSIS_INPUTS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/spec.h"

namespace coppice {

// A spec with the text of the files that it names: all that a result depends on. Its saved form
// holds no path, and no option that leaves the result as it is.
struct Inputs {
  struct File {
    void Fields(auto& archive) { archive(role, text); }
    std::string role;  // The option that named it, or GeneRole().
    std::string path;  // As typed.
    std::string text;
  };

  // Null if there is none.
  const File* Find(std::string_view role) const;
  void Fields(auto& archive) { archive(spec, files); }

  Spec spec;
  std::vector<File> files;
};

std::string GeneRole(size_t gene);

absl::StatusOr<Inputs> ReadInputs(const Spec& spec);

std::string SaveInputs(const Inputs& inputs);
absl::StatusOr<Inputs> LoadInputs(std::string_view sealed, std::string_view what);

}  // namespace coppice

#endif  // CORE_ANALYSIS_INPUTS_H_
