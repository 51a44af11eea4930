#ifndef CORE_SUBSTITUTION_FAMILIES_H_
#define CORE_SUBSTITUTION_FAMILIES_H_

#include <optional>
#include <span>
#include <string_view>

#include "core/alignment/alignment.h"
#include "core/substitution/protein_matrices.h"

namespace coppice {

// A named form of rate matrix. To add a model, add a row to the table in families.cc.
struct Family {
  // How many exchange rates go in its braces.
  int num_rates() const;
  // Whether it is `Q{...}`.
  bool general() const { return !type.has_value(); }

  std::string_view name, aliases;  // With spaces between.
  std::optional<DataType> type;
  int num_states = 0;  // 0 where the braces tell.
  // For AC, AG, AT, CG, CT and GT: 0 for the rate 1, or i for the i-th rate in braces. Empty if all
  // exchanges are equal or `matrix` gives them.
  std::string_view classes;
  bool free_frequencies = false;
  std::string_view citation;
  const ProteinMatrix* matrix = nullptr;
};

std::span<const Family> Families();
// By its name or alias in any case, or null.
const Family* FindFamily(std::string_view name);

}  // namespace coppice

#endif  // CORE_SUBSTITUTION_FAMILIES_H_
